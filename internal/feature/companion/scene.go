package companion

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/companion/textindex"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Scene is a title up to one place. Nothing from beyond that place is in it, but for the titles of chapters.
type Scene struct {
	Work            shelf.Work `json:"work"`
	StartSeconds    float64    `json:"start_seconds" doc:"Where the title starts, in a file that holds several."`
	DurationSeconds float64    `json:"duration_seconds" doc:"Of this edition; 0 for a book."`
	Chapters        []string   `json:"chapters" doc:"The titles of a book's or an audiobook's. One may be empty, and those to come have an ellipsis for a name that has not been said."`
	ChapterIndex    *int       `json:"chapter_index,omitempty" doc:"The one that the place is in."`
	Basis           string     `json:"basis" enum:"subtitles,text,universe,indexing,unreadable,no_cast" doc:"What says who has been met: the first mention in the subtitles or in a book's text; or, with neither or with one that is unreadable, only the Universe. Nobody new is listed while it is being indexed."`
	Cast            []Met      `json:"cast" doc:"Those named last come first."`
	Ties            []Tie      `json:"ties"`
	Previous        *Recap     `json:"previous,omitempty" doc:"The episode before."`

	Universe *shelf.Universe `json:"universe,omitempty"`
}

// Recap is an earlier episode, and what happened in it.
type Recap struct {
	Work        shelf.Work `json:"work"`
	Description string     `json:"description"`
}

func tellsAStory(t catalog.Type) bool {
	return isVideo(t) || t == catalog.Book || t == catalog.Comic || t == catalog.Audiobook
}

// point is a place as a device or a person gave it.
type point struct {
	PlayerPlace
	chapter *int
}

// reach is how far into a story a point is, and what its text has named by then.
type reach struct {
	percent float64
	// season and episode are zero outside a show, and in its specials.
	season, episode float64
	status          textindex.Status
	mentions        []textindex.Mention
	// subtitled is the episodes of the show whose subtitles name anyone.
	subtitled []textindex.Episode
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

func (c Config) sceneAt(read db.Reader, work shelf.Work, at point) (*Scene, error) {
	s, top := &Scene{Work: work, Basis: "no_cast", Chapters: []string{}, Cast: []Met{}, Ties: []Tie{}}, work.ID
	if above := cmp.Or(work.Show, work.Parent); above != nil {
		top = above.ID
	}
	contents, err := shelf.ContentsOf(read, work.ID)
	if err != nil || len(contents.Files) == 0 {
		return s, err
	}
	if at.FileID == nil && work.Type == catalog.Book { // of a book's formats, only an EPUB has chapters here
		if i := slices.IndexFunc(contents.Files, isEPUB); i >= 0 {
			at.FileID = &contents.Files[i].ID
		}
	}
	file, err := contents.File(at.FileID)
	if err != nil { // it has gone since the device said so
		file = contents.Files[0]
	}
	edition := contents.Editions[slices.IndexFunc(contents.Editions, func(e shelf.Edition) bool { return e.ID == file.EditionID })]
	files := slices.DeleteFunc(contents.Files, func(f shelf.File) bool { return f.EditionID != edition.ID })
	s.measure(files)
	cast, err := textindex.CastOf(read, top)
	if err != nil {
		return nil, err
	}
	if s.Universe, err = shelf.UniverseOf(read, top); err != nil {
		return nil, err
	}
	r := reach{percent: orZero(at.Percent)}
	switch {
	case edition.IsExtra: // a trailer is at no point of the story
		r.percent = 0
	case isVideo(work.Type):
		err = s.watched(read, &r, files, s.secondOf(at, nil))
	case work.Type == catalog.Audiobook:
		err = c.heard(read, s, &r, edition.Chapters, at)
	case isEPUB(file) && len(cast) > 0:
		err = s.read(read, &r, file.ID, at)
	}
	if err != nil || len(cast) == 0 {
		return s, err
	}
	s.Basis = map[textindex.Status]string{textindex.NoText: "universe", textindex.Waiting: "indexing", textindex.Unreadable: "unreadable", textindex.Ready: "text"}[r.status]
	if r.status == textindex.Ready && isVideo(work.Type) {
		s.Basis = "subtitles"
	}
	return s, c.introduce(read, s, top, cast, r)
}

func isEPUB(f shelf.File) bool { return f.Container == "epub" }

func (s *Scene) measure(files []shelf.File) {
	last := files[len(files)-1]
	s.StartSeconds = orZero(files[0].WorkStartSeconds)
	s.DurationSeconds = max(0, last.StartSeconds+orZero(cmp.Or(last.WorkEndSeconds, last.DurationSeconds))-s.StartSeconds)
}

// secondOf keeps a point within the title, so that it cannot reach the next episode of the same file.
func (s *Scene) secondOf(at point, chapters []shelf.Chapter) float64 {
	second, end := s.StartSeconds+s.DurationSeconds*orZero(at.Percent)/100, s.StartSeconds+s.DurationSeconds
	switch {
	case at.PositionSeconds != nil:
		second = *at.PositionSeconds
	case at.chapter != nil && *at.chapter+1 < len(chapters):
		second = chapters[*at.chapter+1].StartSeconds
	case at.chapter != nil && len(chapters) > 0:
		second = end
	}
	if s.DurationSeconds > 0 {
		second = min(second, end)
	}
	return max(second, s.StartSeconds)
}

func (s *Scene) percentAt(second float64) float64 {
	if s.DurationSeconds == 0 {
		return 0
	}
	return 100 * (second - s.StartSeconds) / s.DurationSeconds
}

func (s *Scene) watched(read db.Reader, r *reach, files []shelf.File, second float64) (err error) {
	r.percent = s.percentAt(second)
	if r.mentions, r.status, err = textindex.Spoken(read, files, second); err != nil || s.Work.Show == nil {
		return err
	}
	// How far into an episode says nothing of how far into its show.
	r.percent, r.season, r.episode = 0, orZero(s.Work.Parent.Position), orZero(s.Work.Position)
	earlier, err := textindex.SpokenBefore(read, s.Work.Show.ID, r.season, r.episode)
	if r.mentions = append(r.mentions, earlier...); err != nil {
		return err
	}
	if r.subtitled, err = textindex.Subtitled(read, s.Work.Show.ID); err != nil {
		return err
	}
	previous, err := shelf.Next(read, shelf.Query{Parent: s.Work.Show.ID, Types: []catalog.Type{catalog.Episode}, Reverse: true}, s.Work.ID)
	if previous == nil || (orZero(previous.Parent.Position) == 0) != (r.season == 0) {
		return err
	}
	s.Previous = &Recap{Work: *previous}
	_, err = read.Query(`SELECT value FROM canonical_values WHERE entity_id = ? AND field_key = 'description'`, previous.ID).Find(&s.Previous.Description)
	return err
}

// endOf returns where a chapter ends.
func endOf(chapters []textindex.Chapter, index int) (textindex.Place, float64) {
	if index+1 < len(chapters) {
		return chapters[index+1].Place, chapters[index+1].Percent
	}
	return textindex.End, 100
}

// read goes to the foot of the page where that is known, and otherwise by whole chapters.
func (s *Scene) read(read db.Reader, r *reach, file db.ID, at point) error {
	chapters, status, err := textindex.ChaptersOf(read, file)
	if r.status = status; err != nil || len(chapters) == 0 {
		return err
	}
	for _, chapter := range chapters {
		s.Chapters = append(s.Chapters, chapter.Title)
	}
	since, before, malformed := textindex.Span(orZero(at.CFI))
	index := 0
	switch {
	case malformed == nil:
		for index+1 < len(chapters) && chapters[index+1].Place < before {
			index++
		}
		if since == before {
			since = chapters[index].Place
		}
	case at.chapter != nil:
		index = min(*at.chapter, len(chapters)-1)
		since = chapters[index].Place
		before, r.percent = endOf(chapters, index)
	default:
		for index+1 < len(chapters) && chapters[index+1].Percent <= r.percent {
			index++
		}
		if since, before = textindex.End, chapters[index].Place; r.percent == 100 {
			before = textindex.End
		}
	}
	s.ChapterIndex = &index
	r.mentions, err = textindex.Written(read, file, since, before)
	return err
}

// heard goes by the text of the same story's EPUB: to the sentence where the two are aligned, and otherwise by chapters.
func (c Config) heard(read db.Reader, s *Scene, r *reach, chapters []shelf.Chapter, at point) error {
	second, finished := s.secondOf(at, chapters), 0
	r.percent = s.percentAt(second)
	for i, chapter := range chapters {
		if s.Chapters = append(s.Chapters, chapter.Title); chapter.StartSeconds <= second {
			s.ChapterIndex, finished = &i, i
		}
	}
	if r.percent == 100 {
		finished = len(chapters)
	}
	if at.chapter != nil && len(chapters) > 0 {
		s.ChapterIndex = new(min(*at.chapter, len(chapters)-1))
	}
	if err := c.heardBySentence(read, r, s.Work.ID, second); err != nil || r.status == textindex.Ready {
		return err
	}
	return heardByChapter(read, r, s.Work.ID, chapters, finished)
}

// heardBySentence leaves out the sentence that is being read, as its names may be yet to come.
func (c Config) heardBySentence(read db.Reader, r *reach, audiobook db.ID, second float64) error {
	file, sentence, found, err := c.PlaceInText(read, audiobook, second)
	if !found {
		return err
	}
	_, status, err := textindex.ChaptersOf(read, file)
	if status != textindex.Ready {
		return err
	}
	before, _, err := textindex.Span(sentence)
	_, earlier, found, failure := c.PlaceInText(read, audiobook, second-textindex.Lately)
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	since, _, malformed := textindex.Span(earlier)
	if !found || malformed != nil {
		if since = textindex.End; second < 2*textindex.Lately { // the reading has only just begun
			since = ""
		}
	}
	r.status = textindex.Ready
	r.mentions, err = textindex.Written(read, file, since, before)
	return err
}

// heardByChapter goes to the end of the last finished chapter whose title the book has too, if most are there.
func heardByChapter(read db.Reader, r *reach, audiobook db.ID, chapters []shelf.Chapter, finished int) error {
	var file db.ID
	found, err := read.Query(`
		SELECT x.asset_id FROM (
			SELECT other_work_id AS id FROM work_links WHERE work_id = ?1 AND link_type = 'same_story'
			UNION SELECT work_id FROM work_links WHERE other_work_id = ?1 AND link_type = 'same_story') book
		CROSS JOIN editions e ON e.work_id = book.id CROSS JOIN media_assets a ON a.edition_id = e.id
		CROSS JOIN book_index_assets x ON x.asset_id = a.id AND x.state = 'Done' ORDER BY e.sort_order, a.id`, audiobook).Find(&file)
	if !found {
		return err
	}
	written, _, err := textindex.ChaptersOf(read, file)
	var before textindex.Place
	matched, next := 0, 0
	for i, chapter := range chapters {
		key := fold.Key(chapter.Title)
		if ahead := slices.IndexFunc(written[next:], func(w textindex.Chapter) bool { return fold.Key(w.Title) == key }); ahead >= 0 {
			if matched, next = matched+1, next+ahead+1; i < finished {
				before, _ = endOf(written, next-1)
			}
		}
	}
	if err != nil || 2*matched <= len(chapters) {
		return err
	}
	r.status = textindex.Ready
	r.mentions, err = textindex.Written(read, file, textindex.End, before)
	return err
}
