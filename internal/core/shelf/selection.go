package shelf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// selection is a query being put together. The Works go by the name w.
type selection struct {
	from       string
	conditions []string
	args       []any
}

func (s *selection) where(condition string, args ...any) {
	s.conditions, s.args = append(s.conditions, condition), append(s.args, args...)
}

func (q Query) selection(st stage) *selection {
	s := &selection{}
	narrowed := q.narrow(s)
	// Without a narrower way in, the list indexes are used, and they need the types.
	plus, types := "+", q.Types
	switch {
	case st.byUse:
		s.from = "user_states s CROSS JOIN works w ON w.id = s.work_id"
	case narrowed:
		s.from = "works w"
	default:
		s.from, plus = cmp.Or(st.listed, "listed_by_title")+" w", ""
	}
	if len(types) == 0 && q.Parent.IsZero() && q.Person.IsZero() && q.Folder == "" && q.Marked == "" && !q.Unmatched {
		types = catalog.TopLevelTypes()
	}
	if len(types) > 0 {
		s.where(plus+"w.work_type IN (SELECT value FROM json_each(?))", db.JSON(types))
	}
	if !q.Library.IsZero() {
		s.where(plus+"w.library_id = ?", q.Library)
	}
	if q.Decade != 0 {
		if q.Sort != ByYear {
			plus = "+"
		}
		s.where(plus+"w.year BETWEEN ? AND ?", q.Decade, q.Decade+9)
	}
	if q.Genre != "" && !q.rareGenre {
		s.where(`EXISTS (SELECT 1 FROM canonical_value_arrays g
			WHERE g.entity_id = w.id AND g.key = 'genre' AND +g.value = ? COLLATE NOCASE)`, q.Genre)
	}
	if q.Rule.SQL != "" {
		s.where(q.Rule.SQL, q.Rule.Args...)
	}
	if q.Illustrated {
		s.where(`EXISTS (SELECT 1 FROM entity_assets a WHERE a.id = w.artwork_id AND a.source <> 'generated')`)
	}
	if q.State == Unstarted || st.unusedOnly {
		s.where(`NOT EXISTS (SELECT 1 FROM user_states WHERE work_id = w.id)`)
	}
	return s
}

// UnmatchedWorks selects the ids for Query.Unmatched. One may come twice.
const UnmatchedWorks = `
	SELECT e.work_id FROM unmatched_assets u CROSS JOIN media_assets a ON a.id = u.asset_id CROSS JOIN editions e ON e.id = a.edition_id
	UNION ALL SELECT work_id FROM main.identity_jobs INDEXED BY identity_jobs_unmatched WHERE outcome = 'no_match'`

const titlesOfGenre = `SELECT entity_id FROM main.canonical_value_arrays WHERE key = 'genre' AND value = ? COLLATE NOCASE`

// narrow adds the conditions that pick out few Works, and reports whether there were any.
func (q Query) narrow(s *selection) bool {
	switch {
	case q.Parent.IsZero():
	case slices.Equal(q.Types, []catalog.Type{catalog.Episode}):
		s.where(`w.parent_id IN (SELECT ? UNION ALL SELECT id FROM works WHERE parent_id = ?)`, q.Parent, q.Parent)
	default:
		s.where(`w.parent_id = ?`, q.Parent)
	}
	if !q.Series.IsZero() {
		s.where(`w.id IN (SELECT work_id FROM collection_items WHERE collection_id = ?)`, q.Series)
	}
	if !q.Person.IsZero() {
		s.where(`w.id IN (SELECT work_id FROM person_roles WHERE person_id = ?)`, q.Person)
	}
	if q.rareGenre {
		s.where(`w.id IN (`+titlesOfGenre+`)`, q.Genre)
	}
	if q.State == InProgress || q.State == Finished {
		s.where(`w.id IN (SELECT work_id FROM user_states WHERE finished = ?)`, q.State == Finished)
	}
	if q.Marked != "" {
		s.where(`w.id IN (SELECT work_id FROM user_marks WHERE ` + q.Marked.column() + ` IS NOT NULL)`)
	}
	if q.Folder != "" {
		s.where(`w.id IN (SELECT e.work_id FROM main.library_folders f
			CROSS JOIN main.library_directories d ON d.folder_id = f.id AND d.path = ?
			CROSS JOIN media_assets a ON a.directory_id = d.id CROSS JOIN editions e ON e.id = a.edition_id)`, q.Folder)
	}
	if q.Unmatched {
		s.where(`w.id IN (` + UnmatchedWorks + `)`)
	}
	if q.Whole {
		s.where(`w.library_id IN (SELECT id FROM libraries) AND w.parent_id IS NULL`)
	}
	return len(s.conditions) > 0
}

func (s *selection) after(st stage, p place) {
	comparison := ">"
	if st.descending {
		comparison = "<"
	}
	s.where("("+strings.Join(st.keys, ", ")+", w.id) "+comparison+" ("+strings.Repeat("?, ", len(st.keys))+"?)",
		append(slices.Clone(p.Keys), p.ID)...)
}

func (s *selection) run(read db.Reader, st stage, limit int) db.Rows {
	direction := ", "
	if st.descending {
		direction = " DESC, "
	}
	order := strings.TrimSuffix(strings.Join(st.keys, direction)+direction+"w.id"+direction, ", ")
	// Given a bare parameter as its limit, SQLite compiles a statement again for every run.
	return read.Query("SELECT w.id, json_array("+strings.Join(st.keys, ", ")+") FROM "+s.from+
		" WHERE "+strings.Join(s.conditions, " AND ")+" ORDER BY "+order+" LIMIT CAST(? AS INTEGER)", append(s.args, limit)...)
}
