package photo

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestFilesAreGroupedIntoItems(t *testing.T) {
	const long = "a_very_long_name_that_takeout_cuts_short_at_46"
	// Items are parted by "|". A mark before a name gives its role: + video, * RAW, ~ sidecar, ^ borrowed.
	marks := map[Role]string{LiveVideo: "+", Raw: "*", Sidecar: "~"}
	for want, others := range map[string]string{
		"IMG_1.HEIC +img_1.mov":                                                            "IMG_1.AAE notes.txt lone.xmp metadata.json",
		"a.heic +a.mov | a.jpg":                                                            "",
		"a.jpg | a.mp4 | b.png | b.mov":                                                    "",
		"A.jpg | a.jpg":                                                                    "",
		"a.JPG *a.CR2 *a.dng ~a.CR2.xmp ~a.xmp":                                            "",
		"a.nef ~a.xmp | a.tif ~a.tif.xmp":                                                  "",
		"a.jpg ~a.jpg.json | b.mp4 ~b.json":                                                "",
		"a.jpg ~a.jpg.supplemental-metadata.json":                                          "",
		"a.heic +a.mov ~a.heic.suppl.json ~a.mov.supplemental-me.json":                     "",
		"a.jpg ~a.jpg.json | a(1).jpg ~a.jpg(1).json | a(2).jpg":                           "",
		"a(1).jpg ~a.jpg.supplemental-metadata(1).json | b(1).jpg ~b(1).jpg.json":          "",
		"a.jpg ~a.jpg.json | a-edited.jpg ^a.jpg.json | b-bearbeitet.jpg ~b.jpg.json":      "",
		"a(1).jpg ~a.jpg(1).json | a-edited(1).jpg ^a.jpg(1).json":                         "",
		long + "x.jpg ~" + long + ".json | " + long + "x(1).jpg ~" + long + "(1).json":     "",
		long[:44] + ".jpg ~" + long[:44] + ".j.json | img_1.jpg | img_10.jpg ~img_10.json": "",
	} {
		names := strings.Fields(others + " " + strings.NewReplacer("|", "", "+", "", "*", "", "~", "", "^", "").Replace(want))
		slices.Sort(names)
		var got []string
		for _, item := range Group(slices.Compact(names)) {
			var words []string
			for _, member := range item.Files {
				words = append(words, marks[member.Role]+member.Name)
			}
			if item.Borrowed != "" {
				words = append(words, "^"+item.Borrowed)
			}
			got = append(got, strings.Join(words, " "))
		}
		testenv.Equal(t, "items", strings.Join(got, " | "), want)
	}
}

func TestEveryPictureIsInExactlyOneItemInAnyOrder(t *testing.T) {
	name := rapid.StringMatching(`[aAb](-edited)?(\(1\))?\.(jpg|JPG|heic|mov|cr2|png|xmp|json|jpg\.json|jpg\(1\)\.json|cr2\.xmp)`)
	rapid.Check(t, func(r *rapid.T) {
		names := rapid.SliceOfDistinct(name, rapid.ID).Draw(r, "names")
		items, times := Group(names), map[string]int{}
		testenv.Equal(t, "shuffled", Group(rapid.Permutation(names).Draw(r, "order")), items)
		for _, item := range items {
			for i, member := range item.Files {
				if times[member.Name]++; (i == 0) != (member.Role == Primary) {
					r.Fatalf("%v", item)
				}
			}
		}
		for _, name := range names {
			if times[name] > 1 || (times[name] == 0 && SortByName(name) <= Video) {
				r.Fatalf("%s is in %d items", name, times[name])
			}
		}
	})
}
