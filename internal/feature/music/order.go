package music

import (
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// maxMerged bounds the size of a statement. With more runs than this, one sort serves.
const maxMerged = 24

// order is one of the list indexes, and a way through it.
type order struct {
	listed     string
	keys       []string
	descending bool
	// condition may narrow the first key.
	condition string
	args      []any
}

// inOrder returns a Window of the Works of some types. An index holds a sorted run for each library,
// rating and type. SQLite would sort all that lies before the Window; merging the runs only steps over it.
func (s *Shelf) inOrder(o order, types []catalog.Type, w Window) ([]db.ID, error) {
	ages, _ := s.viewer.RatingAges()
	wanted := []any{db.IDs(s.Libraries()), db.JSON(ages), db.JSON(types)}
	type run struct {
		library  db.ID
		age      int
		workType string
	}
	runs, err := db.Collect(s.read.Query(`
		SELECT unhex(l.value), a.value, t.value FROM json_each(?1) l CROSS JOIN json_each(?2) a CROSS JOIN json_each(?3) t
		WHERE EXISTS (SELECT 1 FROM main.works INDEXED BY works_by_title
			WHERE library_id = unhex(l.value) AND rating_age = a.value AND work_type = t.value AND ready_at IS NOT NULL)`, wanted...),
		func(r *run) []any { return []any{&r.library, &r.age, &r.workType} })
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	keys := strings.Join(o.keys, ", ") + ", id"
	selected := `SELECT ` + keys + ` FROM ` + o.listed + ` WHERE `
	var selects []string
	var args []any
	for _, r := range runs {
		selects = append(selects, selected+`library_id = ? AND rating_age = ? AND work_type = ?`+o.condition)
		args = append(append(args, r.library, r.age, r.workType), o.args...)
	}
	if len(runs) > maxMerged {
		selects = []string{selected + `library_id IN (SELECT unhex(value) FROM json_each(?)) AND work_type IN (SELECT value FROM json_each(?))` + o.condition}
		args = append([]any{wanted[0], wanted[2]}, o.args...)
	}
	if o.descending {
		keys = strings.ReplaceAll(keys, ",", " DESC,") + " DESC"
	}
	return db.Column[db.ID](s.read.Query(`SELECT id FROM (`+strings.Join(selects, ` UNION ALL `)+` ORDER BY `+keys+inWindow+`)`, append(args, w.Count, w.Offset)...))
}
