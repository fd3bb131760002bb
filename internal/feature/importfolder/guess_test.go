package importfolder

import (
	"path"
	"testing"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

func TestWhatAFileIsTakenFor(t *testing.T) {
	const accepted, offered, unknown = "accepted", "offered", "unknown"
	for _, c := range []struct {
		path    string
		kbps    int64
		minutes []int64 // of it and of the others in its folder
		kind    library.Kind
		verdict string
	}{
		{"a.mp3", 256, []int64{4}, library.Music, accepted},
		{"a.mp3", 256, []int64{20}, library.Music, accepted},
		{"a.mp3", 128, []int64{61}, library.Audiobooks, accepted},
		{"a.mp3", 64, []int64{20}, library.Audiobooks, accepted},
		{"a.mp3", 64, []int64{4}, library.Music, offered},
		{"a.m4b", 256, []int64{4}, library.Audiobooks, accepted},
		{"Album/a.flac", 900, []int64{65, 4, 5}, library.Music, accepted},
		{"Book/a.mp3", 64, []int64{1, 30, 40}, library.Audiobooks, accepted},
		{"Music/a.mp3", 64, []int64{90}, library.Music, accepted},
		{"Audiobooks/a.mp3", 256, []int64{3}, library.Audiobooks, accepted},
		{"Tides S01E02.mkv", 0, []int64{40}, library.TV, accepted},
		{"Tides 1x02.mkv", 0, []int64{40}, library.TV, accepted},
		{"Salt Road (2010).mkv", 0, []int64{5}, library.Movies, accepted},
		{"Salt Road.mkv", 0, []int64{95}, library.Movies, accepted},
		{"Salt Road.mkv", 0, []int64{5}, library.Movies, offered},
		{"title_t00.mkv", 0, []int64{95}, library.Movies, unknown},
		{"TV/Salt Road (2010).mkv", 0, []int64{95}, library.TV, accepted},
		{"Ebb [aB3dEfgH1jk].mp4", 0, []int64{5}, library.YouTube, accepted},
		{"a.pdf", 0, []int64{0}, library.Books, offered},
		{"Comics/a.pdf", 0, []int64{0}, library.Comics, accepted},
		{"Music/Album/booklet.pdf", 0, []int64{0}, library.Books, offered},
		{"Books/a.cbz", 0, []int64{0}, library.Comics, accepted},
		{"Movies/a.epub", 0, []int64{0}, library.Books, accepted},
	} {
		_, suggested, rest := subFolderOf(c.path)
		d := &titles.Directory{Path: path.Dir(rest)}
		if d.Path != "." {
			d.Parent = &titles.Directory{}
		}
		var files []*titles.File
		for _, minutes := range c.minutes {
			files = append(files, &titles.File{Family: mediafile.FamilyByName(rest), File: catalog.File{
				Name: path.Base(rest), Size: c.kbps * 125 * 60 * minutes, Facts: &format.Facts{DurationSeconds: float64(60 * minutes)},
			}})
		}
		got, verdict := guessAll(d, files, suggested, false)[0], unknown
		if got.confidence >= acceptFrom {
			verdict = accepted
		} else if got.confidence >= offerFrom {
			verdict = offered
		}
		if got.kind != c.kind || verdict != c.verdict || (verdict != accepted) != (got.doubt != "") {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
