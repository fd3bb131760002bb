package shelf

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// Query selects and orders Works. A zero field does not narrow it.
type Query struct {
	Types []catalog.Type
	// Parent lists children or, if Types names episodes alone, a show's episodes.
	Parent  db.ID
	Library db.ID
	// Series is any shelf that lists its titles: a Universe or a Collection too.
	Series db.ID
	Person db.ID
	// Folder lists the titles with a file directly in that folder of a library.
	// "." is the top.
	Folder string
	Genre  string
	Decade int
	State  State
	// Marked lists My list, the likes or the dislikes, of any type. By date added, they go by when they were marked.
	Marked Mark
	// Rule narrows it by a condition on the Work w.
	Rule rules.Condition
	// Unmatched lists the titles with a file that needs attention, and those that no provider knows.
	Unmatched bool
	// Whole walks the top of the reader's libraries rather than the list indexes, which hold only what is Ready. It suits a few small ones.
	Whole bool
	// Illustrated leaves out the titles whose cover is generated.
	Illustrated bool

	Sort    Sort
	Reverse bool

	// rareGenre says that gathering the genre's titles is quicker than walking the shelf for them.
	rareGenre bool
}

// commonGenre is how many titles make a genre likely to fill a page early in a walk.
const commonGenre = 1000

// State is how far the person has got.
type State string

// The states.
const (
	Unstarted  State = "unstarted"
	InProgress State = "in_progress"
	Finished   State = "finished"
)

// Mark is one of a person's own lists.
type Mark string

// The lists.
const (
	Listed   Mark = "listed"
	Liked    Mark = "liked"
	Disliked Mark = "disliked"
)

func (m Mark) column() string {
	if m == Liked || m == Disliked {
		return string(m) + "_at"
	}
	return "listed_at"
}

// place is what a cursor holds: where in which stage of a sort a page ended.
type place struct {
	Sort    Sort  `json:"o"`
	Reverse bool  `json:"r,omitempty"`
	Stage   int   `json:"s"`
	Keys    []any `json:"k"`
	ID      db.ID `json:"id"`
}

// List returns one page. It chooses the ids by keyset from an index, and only
// then loads them, so a page costs the same at any depth of any library.
func List(read db.Reader, q Query, paging httpx.Paging) (page httpx.Page[Work], err error) {
	var after place
	resuming, err := paging.After(&after)
	stages := q.stages()
	if err != nil || (resuming && !after.fits(q)) {
		return page, httpx.ErrBadCursor
	}
	if q.Genre != "" {
		// Hidden titles count too: the answer chooses a plan, and changes no result.
		err := read.Query(`SELECT NOT EXISTS (`+titlesOfGenre+` LIMIT 1 OFFSET CAST(? AS INTEGER))`, q.Genre, commonGenre-1).Scan(&q.rareGenre)
		if err != nil {
			return page, err
		}
	}
	var places []place
	for stage := after.Stage; stage < len(stages) && len(places) <= paging.Limit; stage++ {
		selection := q.selection(stages[stage])
		if resuming && stage == after.Stage {
			selection.after(stages[stage], after)
		}
		more, err := db.Collect(selection.run(read, stages[stage], paging.Limit+1-len(places)),
			func(p *place) []any {
				p.Sort, p.Reverse, p.Stage = q.sort(), q.Reverse, stage
				return []any{&p.ID, db.JSON(&p.Keys)}
			})
		if err != nil {
			return page, err
		}
		places = append(places, more...)
	}
	chosen := httpx.NewPage(paging, places, func(p place) any { return p })
	ids := make([]db.ID, len(chosen.Items))
	for i, p := range chosen.Items {
		ids[i] = p.ID
	}
	page.NextCursor = chosen.NextCursor
	page.Items, err = Works(read, ids)
	return page, err
}

// First returns the first few Works of a list.
func First(read db.Reader, q Query, count int) ([]Work, error) {
	page, err := List(read, q, httpx.Paging{Limit: count})
	return page.Items, err
}

// Next returns the Work that follows one in a list of a single stage, or nil.
func Next(read db.Reader, q Query, id db.ID) (*Work, error) {
	st, current, following := q.stages()[0], place{}, place{}
	selection := q.selection(st)
	selection.where(`w.id = ?`, id)
	if found, err := selection.run(read, st, 1).Find(&current.ID, db.JSON(&current.Keys)); !found {
		return nil, err
	}
	selection = q.selection(st)
	selection.after(st, current)
	if found, err := selection.run(read, st, 1).Find(&following.ID, db.JSON(&following.Keys)); !found {
		return nil, err
	}
	return One(read, following.ID)
}

func (p place) fits(q Query) bool {
	stages := q.stages()
	return p.Sort == q.sort() && p.Reverse == q.Reverse &&
		p.Stage >= 0 && p.Stage < len(stages) && len(p.Keys) == len(stages[p.Stage].keys) &&
		!slices.ContainsFunc(p.Keys, func(key any) bool {
			_, text := key.(string)
			_, number := key.(float64)
			return !text && !number
		})
}
