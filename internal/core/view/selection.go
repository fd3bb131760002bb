package view

import (
	"regexp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Selection is some of the items that a Reader sees, as conditions on the item i.
type Selection struct {
	conditions []string
	args       []any
}

// In selects the items of a space that are in any of some states.
func In(space db.ID, states ...State) Selection {
	if len(states) == 1 { // the index is then in order throughout
		return Selection{}.Where(`i.space_id = ? AND i.state = ?`, space, states[0])
	}
	return Selection{}.Where(`i.space_id = ? AND i.state IN (SELECT value FROM json_each(?))`, space, db.JSON(states))
}

// Where narrows it.
func (s Selection) Where(condition string, args ...any) Selection {
	return Selection{append(slices.Clip(s.conditions), condition), append(slices.Clip(s.args), args...)}
}

// Condition returns it as one condition on the item i.
func (s Selection) Condition() (sql string, args []any) {
	return strings.Join(s.conditions, " AND "), s.args
}

// Query selects columns of the items, and goes on with rest.
func (s Selection) Query(read db.Reader, columns, rest string, args ...any) db.Rows {
	return s.Joined(read, columns, "", rest, args...)
}

// Joined is Query with more tables, whose joins take no arguments.
func (s Selection) Joined(read db.Reader, columns, joins, rest string, args ...any) db.Rows {
	return read.Query(`SELECT `+columns+` FROM local_items i `+joins+` WHERE `+strings.Join(s.conditions, " AND ")+` `+rest, append(slices.Clip(s.args), args...)...)
}

// Filter is the input of every route that lists or counts a space's items.
type Filter struct {
	Space SpaceName `query:"space" enum:"mine,shared" default:"mine"`
	// States is every state but hidden and trashed when the filter looks for something, and else the timeline.
	States []State `query:"state" enum:"timeline,folders,archived,hidden,trashed" doc:"When absent: timeline or, with a filter other than kind and dates, folders and archived too."`
	Narrowing
}

// Narrowing is the part of a Filter that serves for a Gallery too.
type Narrowing struct {
	Kind     library.Kind `query:"kind" enum:"photos,personal_videos,documents" doc:"Documents are listed only when asked for, by source, and in the Trash."`
	Month    string       `query:"month" pattern:"^\\d{4}-\\d\\d$" doc:"Dates are those on the spot."`
	From     string       `query:"from" pattern:"^\\d{4}-\\d\\d-\\d\\d$" doc:"The first day."`
	To       string       `query:"to" pattern:"^\\d{4}-\\d\\d-\\d\\d$" doc:"The last day."`
	OnDay    string       `query:"on_day" pattern:"^\\d\\d-\\d\\d$" doc:"A month and day, in any year."`
	Text     string       `query:"q" maxLength:"500" doc:"The starts of words in a name, caption, place, camera, person, tag or date."`
	Favorite bool         `query:"favorite"`
	Problem  bool         `query:"problem" doc:"Only what cannot be shown."`
	Place    string       `query:"place" doc:"A town, region or country."`
	Camera   string       `query:"camera"`
	Person   string       `query:"person"`
	Tag      string       `query:"tag"`
	Bounds   []float64    `query:"bounds" minItems:"4" maxItems:"4" doc:"West, south, east and north, in degrees."`
	Source   db.ID        `query:"source"`
	Folder   string       `query:"folder" doc:"With source: only what lies directly in that folder of it. Its top is a dot."`
}

// Select returns what the Filter asks for, or problem.ErrNotFound if its space is not open to the Viewer.
func (f Filter) Select(read db.Reader, viewer *access.Viewer) (Selection, error) {
	space, err := SpaceOf(read, viewer, f.Space)
	states := f.States
	if states == nil {
		if states = []State{Timeline}; f.Kind == library.Documents || len(f.searching(Selection{}).conditions) > 0 {
			states = append(states, InFolders, Archived)
		}
	}
	s := In(space.ID, states...)
	// Emptying the Trash takes documents too, so they show in it, as they do in their own source.
	if f.Kind == "" && f.Source.IsZero() && !slices.Equal(states, []State{Trashed}) {
		s = s.WithoutDocuments()
	}
	return f.Narrow(s), err
}

// Narrow applies every filter.
func (n Narrowing) Narrow(s Selection) Selection {
	if n.Kind != "" {
		s = s.Where(`+i.content_kind = ?`, n.Kind)
	}
	if n.Month != "" {
		s = s.during(n.Month)
	}
	if n.From != "" {
		s = s.Where(`i.captured_day >= ?`, n.From)
	}
	if n.To != "" {
		s = s.Where(`i.captured_day <= ?`, n.To)
	}
	if n.OnDay != "" {
		s = s.Where(`substr(i.captured_day, 6) = ?`, n.OnDay)
	}
	return n.searching(s)
}

// during takes the start of a date: a month, or a whole day.
func (s Selection) during(date string) Selection {
	return s.Where(`i.captured_day >= ? AND i.captured_day < ?`, date, date+"~")
}

var isoDate = regexp.MustCompile(`\b\d{4}-\d\d(-\d\d)?\b`)

const (
	described = `EXISTS (SELECT 1 FROM main.local_item_metadata m WHERE m.item_id = i.id AND `
	maxWords  = 16
)

func (n Narrowing) searching(s Selection) Selection {
	if n.Favorite {
		s = s.Where(`i.favorite`)
	}
	if n.Problem {
		s = s.Where(`i.problem IS NOT NULL`)
	}
	if n.Place != "" {
		s = s.Where(described+`? IN (m.town, m.region, m.country))`, n.Place)
	}
	if n.Camera != "" {
		s = s.Where(described+`m.camera = ?)`, n.Camera)
	}
	if b := n.Bounds; len(b) == 4 {
		across := ` AND m.longitude >= ? AND m.longitude <= ?)`
		if b[0] > b[2] { // over the 180th meridian
			across = ` AND (m.longitude >= ? OR m.longitude <= ?))`
		}
		s = s.Where(described+`m.latitude BETWEEN ? AND ?`+across, b[1], b[3], b[0], b[2])
	}
	if n.Person != "" {
		s = s.Where(`+i.id IN (SELECT item_id FROM main.local_item_annotations WHERE match_key = ? AND source <> 'removed')`, NameKey(n.Person))
	}
	if n.Tag != "" {
		s = s.Where(`+i.id IN (SELECT l.item_id FROM main.tags t CROSS JOIN main.local_item_tag_links l ON l.tag_id = t.id
			WHERE t.match_key = ? AND l.source <> 'removed')`, NameKey(n.Tag))
	}
	if !n.Source.IsZero() {
		s = s.Where(`+i.id IN (SELECT f.item_id FROM main.view_directories d CROSS JOIN main.local_files f ON f.directory_id = d.id
			WHERE d.source_id = ? AND ? IN ('', d.path) AND f.missing_since IS NULL)`, n.Source, n.Folder)
	}
	if n.Kind == library.Documents {
		return s.Containing(ParseQuery(n.Text))
	}
	return s.matching(n.Text)
}

func (s Selection) matching(text string) Selection {
	if strings.TrimSpace(text) == "" {
		return s
	}
	date := isoDate.FindString(text)
	if date != "" {
		s = s.during(date)
	}
	words := wordsOf(strings.Replace(text, date, "", 1))
	if len(words) == 0 {
		return s.Where(`?`, date != "")
	}
	var terms []string
	for _, word := range words[:min(len(words), maxWords)] { // folding leaves nothing that could close the quotes
		// "3 June" is not the thirtieth.
		terms = append(terms, `"`+word+iif(len(word) <= 2 && strings.Trim(word, "0123456789") == "", `"`, `"*`))
	}
	return s.Where(`+i.search_key IN (SELECT rowid FROM local_item_search WHERE local_item_search MATCH ?)`, strings.Join(terms, " "))
}
