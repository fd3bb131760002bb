package shelf

import "slices"

// Sort is an order of Works.
type Sort string

// The orders: A to Z, newest first, newest first, latest first, and by number.
const (
	ByTitle    Sort = "title"
	ByAdded    Sort = "added"
	ByYear     Sort = "year"
	ByPlayed   Sort = "played"
	ByPosition Sort = "position"
)

// stage is one run of a list, in the order of keys and then of the id.
type stage struct {
	keys []string
	// listed is the Works through the index that is in that order, if there is one.
	listed     string
	descending bool
	// byUse lists what the person has played; unusedOnly lists the rest.
	byUse, unusedOnly bool
}

func (q Query) sort() Sort {
	switch {
	case q.Sort != "":
		return q.Sort
	case !q.Parent.IsZero() || !q.Series.IsZero() || q.Folder != "":
		return ByPosition
	default:
		return ByTitle
	}
}

func (q Query) stages() []stage {
	byTitle := stage{keys: []string{"w.sort_title"}, listed: "listed_by_title"}
	var stages []stage
	switch q.sort() {
	case ByAdded:
		stages = []stage{{keys: []string{"w.added_at"}, listed: "listed_by_added", descending: true}}
		if q.Marked != "" {
			stages[0].keys = []string{"(SELECT " + q.Marked.column() + " FROM user_marks WHERE work_id = w.id)"}
		}
	case ByYear:
		stages = []stage{{keys: []string{"w.year"}, listed: "listed_by_year", descending: true}}
	case ByPlayed:
		byTitle.unusedOnly = true
		stages = []stage{{keys: []string{"s.updated_at"}, descending: true, byUse: true}, byTitle}
	case ByPosition:
		stages = []stage{{keys: []string{
			"coalesce((SELECT ordinal_sort FROM works WHERE id = w.parent_id), 0)", "w.ordinal_sort", "w.year", "w.sort_title",
		}}}
	default:
		stages = []stage{byTitle}
	}
	if q.Reverse {
		slices.Reverse(stages)
		for i := range stages {
			stages[i].descending = !stages[i].descending
		}
	}
	return stages
}
