package bookmarks

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/bookmarkpack"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// cut is the edition of a title that bookmarks are made on. The Cut's times count
// from the title's start, which in a file of several episodes is at offset.
type cut struct {
	bookmarkpack.Cut
	work   shelf.Work
	file   shelf.File
	offset float64
}

func cutOf(read db.Reader, work db.ID, file *db.ID) (c cut, err error) {
	if c.work, err = shelf.Get(read, work); err != nil {
		return c, err
	}
	if c.work.Type.Container() || c.work.Type.Area() == household.Read {
		return c, problem.Invalid("A bookmark with a time goes in something that plays, such as a film, an episode or an audiobook.")
	}
	contents, err := shelf.ContentsOf(read, work)
	if err != nil {
		return c, err
	}
	if c.file, err = contents.File(file); err != nil {
		return c, err
	}
	none := new(0.0)
	c.offset = *cmp.Or(c.file.WorkStartSeconds, none)
	for _, part := range contents.Files {
		if part.EditionID == c.file.EditionID {
			c.Seconds = max(part.StartSeconds+*cmp.Or(part.WorkEndSeconds, part.DurationSeconds, none)-c.offset, 0)
		}
	}
	edition := contents.Editions[slices.IndexFunc(contents.Editions, func(e shelf.Edition) bool { return e.ID == c.file.EditionID })]
	c.Edition = *cmp.Or(edition.Title, new(""))
	for _, chapter := range edition.Chapters {
		if start := chapter.StartSeconds - c.offset; start >= 0 && (c.Seconds == 0 || start < c.Seconds) {
			c.Chapters = append(c.Chapters, bookmarkpack.Chapter{Name: chapter.Title, Start: start})
		}
	}
	return c, nil
}

// title says what the cut is of, in terms that hold on another server.
func (c cut) title(read db.Reader) (bookmarkpack.Title, error) {
	title := bookmarkpack.Title{Name: c.work.Title, Year: *cmp.Or(c.work.Year, new(0)), IDs: map[string]string{}}
	if code := c.work.EpisodeCode(); code != "" && c.work.Show != nil {
		title.Name, title.Year = c.work.Show.Title+" "+code, 0
	}
	values, err := metadata.Stored(read, c.work.ID)
	for catalogue, kind := range map[string]format.IDType{
		"imdb": format.IMDbID, "tmdb": format.TMDBID, "tvdb": format.TVDBID, "youtube": format.YouTubeID, "asin": format.ASIN,
		"wikidata": format.WikidataID,
	} {
		if id := values.One(metadata.Field(kind)); id != "" {
			title.IDs[catalogue] = id
		}
	}
	return title, err
}
