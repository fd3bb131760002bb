// Package shelf is how titles, Series and people are listed and shown. Every
// function takes a Viewer's Reader, and so can return only what that Viewer sees.
package shelf

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Work is a title as it appears in any list.
type Work struct {
	ID              db.ID               `json:"id"`
	Type            catalog.Type        `json:"type"`
	Title           string              `json:"title"`
	Creators        []string            `json:"creators" doc:"Authors, artists or directors."`
	Year            *int                `json:"year"`
	Position        *float64            `json:"position" doc:"The track, episode or season number, or the place in its Series."`
	Disc            *int                `json:"disc"`
	Edition         *string             `json:"edition" doc:"Tells apart two albums of one name."`
	ParentID        *db.ID              `json:"parent_id" nullable:"true"`
	Parent          *WorkRef            `json:"parent,omitempty"`
	Show            *WorkRef            `json:"show,omitempty" doc:"An episode's show."`
	Series          *SeriesRef          `json:"series,omitempty"`
	LibraryID       db.ID               `json:"library_id"`
	InVault         bool                `json:"in_vault,omitempty"`
	ArtworkID       db.ID               `json:"artwork_id"`
	BackdropID      *db.ID              `json:"backdrop_id" nullable:"true"`
	DurationSeconds *float64            `json:"duration_seconds"`
	AddedAt         time.Time           `json:"added_at"`
	Progress        *progress.Progress  `json:"progress,omitempty"`
	Marks           Marks               `json:"marks"`
	PlayCount       int                 `json:"play_count" doc:"How often you have played a song."`
	Badge           *PluginContribution `json:"badge,omitempty" doc:"For its cover."`
}

// Marks is what one person thinks of a title.
type Marks struct {
	Listed   bool `json:"listed" doc:"On My list."`
	Liked    bool `json:"liked"`
	Disliked bool `json:"disliked" doc:"Marked Not for me."`
	Rating   int  `json:"rating" doc:"1 to 5 stars, or 0 for none."`
}

// EpisodeCode gives "S2 E5", or as much of that as is known.
func (w Work) EpisodeCode() string {
	var code []string
	if w.Parent != nil && w.Parent.Type == catalog.Season && w.Parent.Position != nil {
		code = append(code, fmt.Sprint("S", *w.Parent.Position))
	}
	if w.Type == catalog.Episode && w.Position != nil {
		code = append(code, fmt.Sprint("E", *w.Position))
	}
	return strings.Join(code, " ")
}

// WorkRef names a Work above another.
type WorkRef struct {
	ID       db.ID        `json:"id"`
	Type     catalog.Type `json:"type"`
	Title    string       `json:"title"`
	Position *float64     `json:"position"`
}

// SeriesRef names the Series that a Work stands in.
type SeriesRef struct {
	ID    db.ID  `json:"id"`
	Title string `json:"title"`
}

// Works returns the Works with these ids, in that order, in one query. Any that
// is hidden or absent is left out.
func Works(read db.Reader, ids []db.ID) ([]Work, error) {
	works := make([]Work, 0, len(ids))
	if len(ids) == 0 {
		return works, nil
	}
	// The Series is read unscoped: a visible Work is what makes it visible.
	err := read.Query(`
		SELECT w.id, w.work_type, w.title, w.creators, nullif(w.year, 0), w.position, w.disc, w.edition_label,
			w.library_id, EXISTS (SELECT 1 FROM vault_libraries v WHERE v.library_id = w.library_id), coalesce(w.artwork_id, p.artwork_id, g.artwork_id),
			coalesce(w.backdrop_id, p.backdrop_id, g.backdrop_id), w.duration_sec, w.added_at,
			p.id, p.work_type, p.title, p.position, g.id, g.work_type, g.title, c.id, c.title,
			m.listed_at IS NOT NULL, m.liked_at IS NOT NULL, m.disliked_at IS NOT NULL, m.rating, plays.play_count, `+badge+`, `+progress.Columns+`
		FROM json_each(?) wanted
		CROSS JOIN works w ON w.id = unhex(wanted.value)
		LEFT JOIN works p ON p.id = w.parent_id
		LEFT JOIN works g ON g.id = p.parent_id
		LEFT JOIN main.collections c ON c.id = w.collection_id
		LEFT JOIN user_states s ON s.work_id = w.id
		LEFT JOIN user_marks m ON m.work_id = w.id
		LEFT JOIN music_play_stats plays ON plays.work_id = w.id
		ORDER BY wanted.rowid`, db.IDs(ids)).Each(func(row db.Row) error {
		w := Work{Parent: &WorkRef{}, Show: &WorkRef{}, Series: &SeriesRef{}, Progress: &progress.Progress{}}
		err := row.Scan(append([]any{
			&w.ID, &w.Type, &w.Title, db.JSON(&w.Creators), &w.Year, &w.Position, &w.Disc, &w.Edition,
			&w.LibraryID, &w.InVault, &w.ArtworkID, &w.BackdropID, &w.DurationSeconds, &w.AddedAt,
			&w.Parent.ID, &w.Parent.Type, &w.Parent.Title, &w.Parent.Position, &w.Show.ID, &w.Show.Type, &w.Show.Title,
			&w.Series.ID, &w.Series.Title, &w.Marks.Listed, &w.Marks.Liked, &w.Marks.Disliked, &w.Marks.Rating, &w.PlayCount, db.JSON(&w.Badge),
		}, w.Progress.Fields()...)...)
		w.dropAbsent()
		works = append(works, w)
		return err
	})
	return works, err
}

func (w *Work) dropAbsent() {
	if w.ParentID = &w.Parent.ID; w.ParentID.IsZero() {
		w.ParentID, w.Parent = nil, nil
	}
	if w.Show.ID.IsZero() {
		w.Show = nil
	}
	if w.Series.ID.IsZero() {
		w.Series = nil
	}
	if w.Progress.UpdatedAt == nil {
		w.Progress = nil
	}
}

// One returns the Work with that id, or nil.
func One(read db.Reader, id db.ID) (*Work, error) {
	works, err := Works(read, []db.ID{id})
	if err != nil || len(works) == 0 {
		return nil, err
	}
	return &works[0], nil
}

// Get returns the Work with that id, which must be there.
func Get(read db.Reader, id db.ID) (Work, error) {
	work, err := One(read, id)
	if work == nil {
		return Work{}, cmp.Or(err, problem.ErrNotFound)
	}
	return *work, nil
}

// Fill completes the Work, of which only the id is set, in each of items.
func Fill[T any](read db.Reader, items []T, workOf func(*T) *Work) error {
	ids := make([]db.ID, len(items))
	for i := range items {
		ids[i] = workOf(&items[i]).ID
	}
	works, err := Works(read, ids)
	byID := make(map[db.ID]Work, len(works))
	for _, work := range works {
		byID[work.ID] = work
	}
	for i, id := range ids {
		*workOf(&items[i]) = byID[id]
	}
	return err
}
