package photo

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format/mediafile"
)

// Sort is what a file's name says that it is.
type Sort int

// The sorts of file. Where files of one stem differ, the earlier sort leads.
const (
	NotAPhoto Sort = iota
	HEIF
	JPEG
	RawPicture
	OtherPicture
	Video
	XMPSidecar
	JSONSidecar
)

// SortByName returns what a file's extension says that it is.
func SortByName(name string) Sort {
	switch mediafile.Extension(name) {
	case "heic", "heif", "hif":
		return HEIF
	case "jpg", "jpeg", "jpe", "jfif":
		return JPEG
	case "dng", "cr2", "cr3", "nef", "nrw", "arw", "raf", "rw2", "pef":
		return RawPicture
	case "png", "webp", "gif", "tif", "tiff", "avif":
		return OtherPicture
	case "xmp":
		return XMPSidecar
	case "json":
		return JSONSidecar
	}
	if mediafile.FamilyByName(name) == mediafile.Video {
		return Video
	}
	return NotAPhoto
}

// Role is the part that a file plays in an item. The values are fit to store.
type Role string

// The roles.
const (
	// Primary is the file that is shown. An item has exactly one.
	Primary   Role = "primary"
	LiveVideo Role = "live_photo_video"
	// Raw is the undeveloped picture behind a JPEG. A RAW file by itself is Primary.
	Raw     Role = "raw"
	Sidecar Role = "sidecar"
)

// Member is one file of an item.
type Member struct {
	Name string
	Role Role
}

// Item is the files that a person sees as one photo or video.
type Item struct {
	// Files starts with the primary one. No file is in two items.
	Files []Member
	// Borrowed names a sidecar that describes this item, but is moved and deleted with another: an
	// edited copy's original, most often.
	Borrowed string
}

// Group sorts the names of one folder's files into items, in the order of their
// stems, whatever order they come in. It leaves out what is no photo or video, and
// a sidecar that describes none.
func Group(names []string) []Item {
	type file struct {
		name, lower, stem string
		sort              Sort
	}
	var media []file
	var xmps []string
	sidecars := takeoutSidecars{}
	for _, name := range names {
		lower := strings.ToLower(name)
		switch sort := SortByName(name); sort {
		case NotAPhoto:
		case XMPSidecar:
			xmps = append(xmps, name)
		case JSONSidecar:
			sidecars[lower] = max(sidecars[lower], name)
		default:
			media = append(media, file{name, lower, withoutExtension(lower), sort})
		}
	}
	slices.SortFunc(media, func(a, b file) int {
		if a.stem != b.stem {
			return cmp.Compare(a.stem, b.stem)
		}
		return cmp.Or(cmp.Compare(a.sort, b.sort), cmp.Compare(a.name, b.name))
	})

	items := make([]Item, 0, len(media))
	itemOf := map[string]int{} // by whole name and by stem, in lower case
	// Of this stem: the still that awaits a video, and the JPEG that takes RAW files.
	still, jpeg := -1, -1
	for i, f := range media {
		if i > 0 && f.stem != media[i-1].stem {
			still, jpeg = -1, -1
		}
		at, role := len(items), Primary
		switch {
		case f.sort == RawPicture && jpeg >= 0:
			at, role = jpeg, Raw
		case strings.HasSuffix(f.lower, ".mov") && still >= 0:
			at, role, still = still, LiveVideo, -1
		default:
			items = append(items, Item{})
		}
		if still < 0 && (f.sort == HEIF || f.sort == JPEG) {
			still = at
		}
		if jpeg < 0 && f.sort == JPEG {
			jpeg = at
		}
		items[at].Files = append(items[at].Files, Member{f.name, role})
		if len(xmps) > 0 {
			// An XMP file that names no extension is a RAW file's, if there is one.
			if _, taken := itemOf[f.stem]; !taken || f.sort == RawPicture {
				itemOf[f.stem] = at
			}
			itemOf[f.lower] = at
		}
	}
	attachTakeout(items, sidecars)
	slices.Sort(xmps)
	for _, name := range xmps {
		if at, found := itemOf[withoutExtension(strings.ToLower(name))]; found {
			items[at].Files = append(items[at].Files, Member{name, Sidecar})
		}
	}
	return items
}

// attachTakeout gives each sidecar to one item, originals before edited copies.
func attachTakeout(items []Item, sidecars takeoutSidecars) {
	if len(sidecars) == 0 {
		return
	}
	owner := map[string]*Item{}
	for _, editedCopies := range []bool{false, true} {
		for i := range items {
			item := &items[i]
			for _, member := range item.Files {
				if member.Role == Sidecar {
					continue
				}
				switch sidecar, ofOriginal := sidecars.find(strings.ToLower(member.Name)); {
				case sidecar == "" || ofOriginal != editedCopies || owner[sidecar] == item:
				case owner[sidecar] != nil:
					item.Borrowed = cmp.Or(item.Borrowed, sidecar)
				default:
					owner[sidecar], item.Files = item, append(item.Files, Member{sidecar, Sidecar})
				}
			}
		}
	}
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
