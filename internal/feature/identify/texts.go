package identify

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/subtitle"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/lrclib"
	"github.com/alcove-library/alcove/internal/provider/opensubtitles"
)

// TextSearch asks for a song's lyrics, or subtitles for a film or an episode.
type TextSearch struct {
	Language string `json:"language,omitempty" pattern:"^[a-z]{2,3}$" doc:"Of the subtitles. The lookup language, when absent."`
	FileID   *db.ID `json:"file_id,omitempty" doc:"Its first file, when absent."`
}

// foundText is lyrics or subtitles that are ready to store.
type foundText struct {
	catalog.TextTrack
	id       string
	contents []byte
}

// textSearch is a search for one file.
type textSearch struct {
	work  shelf.Work
	file  shelf.File
	lines provider.Lines
	// passed lists the results that the file has, or that were rejected for it, each as provider:id.
	passed []string
}

func (i *Identifier) findText(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body TextSearch
}) (track catalog.TextTrack, err error) {
	var s textSearch
	if _, s.lines, err = i.open(ctx, call, in.ID); err != nil {
		return track, err
	}
	read := call.ListingUnmatched().Read(ctx)
	if s.work, err = shelf.Get(read, in.ID); err != nil {
		return track, err
	}
	contents, err := shelf.ContentsOf(read, in.ID)
	if err == nil {
		s.file, err = contents.File(in.Body.FileID)
	}
	if err == nil {
		s.passed, err = db.Column[string](read.Query(`
			SELECT provider || ':' || source_id FROM text_tracks WHERE asset_id = ?1
			UNION SELECT provider || ':' || source_id FROM text_track_rejections WHERE asset_id = ?1`, s.file.ID))
	}
	var found foundText
	switch {
	case err != nil:
	case s.file.WorkStartSeconds != nil && s.work.Type == catalog.Track:
		err = problem.Invalid("This song shares its file with the rest of its album, so it cannot have lyrics of its own.")
	case s.work.Type == catalog.Track:
		found, err = s.lyrics(ctx)
	case s.work.Type == catalog.Movie || s.work.Type == catalog.Episode:
		found, err = s.subtitles(ctx, call.ListingUnmatched(), in.Body.Language)
	default:
		err = problem.Invalid("Lyrics can be found for a song, and subtitles for a film or an episode.")
	}
	if err != nil {
		return track, explain(err)
	}
	found.ID = db.NewID()
	return found.TextTrack, call.Curate(ctx, []db.ID{in.ID}, func(tx *db.Tx) error {
		catalog.AddFoundText(tx, s.file.ID, found.TextTrack, found.id, found.contents)
		return i.learned(ctx, tx)
	})
}

func (s textSearch) line(id string) (*provider.Line, error) {
	if line := s.lines.To(id); line != nil {
		return line, nil
	}
	return nil, problem.Conflict("That needs %s, which is off, has no key or is limited to other libraries. An administrator can change that in Settings.", Names()[id])
}

func (s textSearch) nothingMore(what string) error {
	if len(s.passed) > 0 {
		what = "other " + what
	}
	return problem.New(http.StatusNotFound, "No %s were found for %s.", what, s.work.Title)
}

func (s textSearch) lyrics(ctx context.Context) (foundText, error) {
	line, err := s.line(lrclib.ID)
	if err != nil {
		return foundText{}, err
	}
	var album string
	if s.work.Parent != nil {
		album = s.work.Parent.Title
	}
	all, err := lrclib.Client{Line: line}.Find(ctx, s.work.Title, cmp.Or(s.work.Creators...), album, number(s.work.DurationSeconds))
	for _, lyrics := range all {
		if !slices.Contains(s.passed, line.ID+":"+lyrics.ID) {
			return foundText{catalog.TextTrack{Kind: catalog.Lyrics, Provider: line.ID}, lyrics.ID, []byte(lyrics.Text)}, nil
		}
	}
	return foundText{}, cmp.Or(err, s.nothingMore("lyrics"))
}

func (s textSearch) subtitles(ctx context.Context, viewer *access.Viewer, language string) (none foundText, err error) {
	line, err := s.line(opensubtitles.ID)
	if err != nil {
		return none, err
	}
	query, err := s.subtitleQuery(ctx, viewer)
	if err != nil {
		return none, err
	}
	client := opensubtitles.Client{Line: line}
	query.Language = cmp.Or(language, line.Language)
	all, err := client.Search(ctx, query)
	n := slices.IndexFunc(all, func(hit opensubtitles.Subtitle) bool { return !slices.Contains(s.passed, line.ID+":"+hit.ID) })
	if n < 0 {
		return none, cmp.Or(err, s.nothingMore("subtitles in that language"))
	}
	// Only one is fetched, since each counts against a small daily allowance.
	contents, err := client.Download(ctx, all[n].ID)
	if err == nil {
		_, err = subtitle.Read(contents)
	}
	if unusable(err) || errors.Is(err, format.ErrUnknownFormat) {
		return none, problem.New(http.StatusBadGateway, "What %s sent cannot be read as subtitles. Nothing has changed.", line.Name)
	}
	track := catalog.TextTrack{Kind: catalog.Subtitles, Provider: line.ID, Language: query.Language, Title: line.Name, HearingImpaired: all[n].HearingImpaired}
	return foundText{track, all[n].ID, contents}, err
}

func (s textSearch) subtitleQuery(ctx context.Context, viewer *access.Viewer) (query opensubtitles.Query, err error) {
	top := s.work.ID
	if query.Title, query.Year = s.work.Title, *cmp.Or(s.work.Year, new(0)); s.work.Show != nil {
		if s.work.Position == nil {
			return query, problem.Invalid("Subtitles are found by an episode's number, and this one has none.")
		}
		top, query.Title, query.Year = s.work.Show.ID, s.work.Show.Title, 0
		query.Season, query.Episode = new(int(number(s.work.Parent.Position))), new(int(*s.work.Position))
	}
	values, err := metadata.Stored(viewer.Read(ctx), top)
	if err != nil {
		return query, err
	}
	query.IMDbID = values.One(metadata.Field(format.IMDbID))
	handle, err := viewer.File(ctx, s.file.ID)
	if err != nil {
		return query, err
	}
	file, info, err := handle.Open()
	if err != nil {
		return query, err
	}
	defer file.Close()
	query.Hash, err = opensubtitles.Hash(file, info.Size())
	return query, err
}
