package view

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// RuleFields lists what a rule can test of the item i.
func RuleFields() []rules.RuleField { return fieldsOf("i") }

func fieldsOf(item string) []rules.RuleField {
	field := func(name, label string, kind rules.Kind, values string, choices ...rules.RuleChoice) rules.RuleField {
		if !strings.HasPrefix(values, "SELECT ") {
			values = `SELECT ` + values + ` AS value`
		}
		return rules.NewField(name, label, kind, strings.ReplaceAll(values, "@", item), choices...)
	}
	choice := func(value, label string) rules.RuleChoice { return rules.RuleChoice{Value: value, Label: label} }
	const metadata = ` AS value FROM main.local_item_metadata WHERE item_id = @.id`
	return []rules.RuleField{
		field("captured_date", "Date taken", rules.Date, `@.captured_day`),
		field("people", "People", rules.Text, `SELECT name AS value FROM main.local_item_annotations WHERE item_id = @.id AND source <> 'removed'`),
		field("place", "Place", rules.Text, `SELECT town`+metadata+` UNION ALL SELECT region`+metadata+` UNION ALL SELECT country`+metadata),
		field("tags", "Tags", rules.Text, `SELECT name AS value FROM main.local_item_tag_links WHERE item_id = @.id AND source <> 'removed'`),
		field("favorite", "Favourite", rules.Flag, `@.favorite`),
		field("media_type", "Type", rules.Choice, `@.media_kind`, choice("image", "Photo"), choice("video", "Video")),
		field("orientation", "Shape", rules.Choice,
			`CASE WHEN @.width_px > @.height_px THEN 'landscape' WHEN @.width_px < @.height_px THEN 'portrait' WHEN @.width_px > 0 THEN 'square' END`,
			choice("landscape", "Landscape"), choice("portrait", "Portrait"), choice("square", "Square")),
		field("duration", "Length in seconds", rules.Number, `round(@.duration_sec)`),
		field("device", "Camera", rules.Text, `SELECT camera`+metadata),
		// Trimming a name of all but dots leaves what comes before its extension.
		field("file_type", "File extension", rules.Text,
			`substr(@.primary_file_name, 1 + length(rtrim(@.primary_file_name, replace(@.primary_file_name, '.', ''))))`),
		field("source", "Source folder", rules.Text, `SELECT s.name AS value FROM main.local_files f
			CROSS JOIN main.view_directories d ON d.id = f.directory_id CROSS JOIN main.view_sources s ON s.id = d.source_id
			WHERE f.item_id = @.id AND f.missing_since IS NULL`),
		field("owner", "Added by", rules.Text, `SELECT display_name AS value FROM main.profiles WHERE id = @.added_by_profile_id`),
	}
}

// Picked narrows a Selection to what a rule picks and a Gallery would show, or refuses the rule.
func Picked(s Selection, rule rules.Rule) (Selection, error) {
	condition, err := rule.Compile(RuleFields(), time.Now())
	return s.Where(`i.state IN ('timeline', 'folders', 'archived')`).Where(condition.SQL, condition.Args...), err
}

func compileStored(stored string) (string, error) {
	var rule rules.Rule
	if err := json.Unmarshal([]byte(stored), &rule); err != nil {
		return "", err
	}
	condition, err := rule.Compile(fieldsOf("t"), time.Now())
	return condition.Inline(), err
}

// VisitGallery opens one that is the Viewer's own, or is shared with them.
func VisitGallery(ctx context.Context, viewer *access.Viewer, id db.ID) (access.Visit, error) {
	return viewer.VisitGallery(ctx, id, compileStored)
}

// VisitLink opens the Gallery of a public link.
func VisitLink(ctx context.Context, viewer *access.Viewer, token string) (access.Visit, error) {
	return viewer.VisitLink(ctx, token, compileStored)
}

// InGallery is the quick way to all that a Visit's Viewer sees.
func InGallery(visit access.Visit) Selection {
	if visit.Smart {
		return In(visit.Owner, Timeline, InFolders, Archived)
	}
	return Selection{}.Where(`i.id IN (SELECT item_id FROM main.view_gallery_items WHERE gallery_id = ?)`, visit.Gallery)
}

// Glance is how much a Selection holds, and the item that stands for it.
type Glance struct {
	Count int       `json:"count"`
	Cover *ViewItem `json:"cover,omitempty" doc:"The one that was chosen, if it may be seen, and else the latest."`
}

// GlanceAt counts a Selection, and takes the preferred item for its cover if that is in it.
func GlanceAt(read db.Reader, s Selection, preferred db.ID) (g Glance, err error) {
	var cover db.ID
	found, err := s.Query(read, `i.id, count(*) OVER ()`,
		`ORDER BY i.id IS NOT ?, i.problem IS NOT NULL, i.captured_day DESC, i.captured_at DESC, i.id DESC LIMIT 1`, preferred).Find(&cover, &g.Count)
	if !found {
		return g, err
	}
	items, err := Items(read, []db.ID{cover})
	if len(items) > 0 {
		g.Cover = &items[0]
	}
	return g, err
}

// MonthPaging is the input of a list that is laid out by month and cannot be searched.
type MonthPaging struct {
	Month string `query:"month" pattern:"^\\d{4}-\\d\\d$" doc:"Dates are those on the spot."`
	httpx.Paging
}

// List returns that page of a Selection.
func (p MonthPaging) List(read db.Reader, s Selection) (httpx.Page[ViewItem], error) {
	return List(read, Narrowing{Month: p.Month}.Narrow(s), p.Paging)
}
