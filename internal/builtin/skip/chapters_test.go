package skip

import (
	"fmt"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/sdk"
)

func TestChaptersAreBelievedWhereTheirPlaceAndLengthFit(t *testing.T) {
	for _, c := range []struct{ of, chapters, want string }{
		{"episode", "0 Previously on Harbour|40 Cold open|200 Intro|260 Act 1|1400 End Credits", "recap 0-40 intro 200-260 credits 1400-1500"},
		{"episode", "0 Intro|70 OP|160 Part A|1350 ED 2|1440 Preview", "intro 70-160 credits 1350-1440"},
		{"episode", "0 01 - Opening (TV size)|90 Chapter 2|1400 Chapter 9: Ending - Song", "intro 0-90 credits 1400-1500"},
		{"episode", "0 Générique|50 Suite|1440 Générique", "intro 0-50 credits 1440-1500"},
		{"episode", "0 Opening|600 The Opening Night|800 Intro|860 Ending", ""},
		{"episode", "0 Introduction to Bees|60 Operation|120 Credits|180 Edward|1499 Credits", ""},
		{"movie", "0 Opening Credits|100 Recap|200 Story|1100 Ending|1200 Credits", "credits 1200-1500"},
	} {
		var chapters []sdk.Chapter
		for written := range strings.SplitSeq(c.chapters, "|") {
			start, title, _ := strings.Cut(written, " ")
			chapter := sdk.Chapter{Title: title, Stretch: sdk.Stretch{End: 1500}}
			_, err := fmt.Sscan(start, &chapter.Start)
			testenv.Must(t, err)
			if len(chapters) > 0 {
				chapters[len(chapters)-1].End = chapter.Start
			}
			chapters = append(chapters, chapter)
		}
		var got []string
		for _, s := range named(chapters, sdk.VideoFile{Type: c.of, DurationSeconds: 1500}) {
			got = append(got, fmt.Sprintf("%s %v-%v", s.Kind, s.Start, s.End))
		}
		testenv.Equal(t, c.chapters, strings.Join(got, " "), c.want)
	}
}
