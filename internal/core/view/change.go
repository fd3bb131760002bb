package view

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxNameLength = 100

// ItemChange makes the changes that it names. None of them touches a file.
type ItemChange struct {
	Favorite     *bool    `json:"favorite,omitempty"`
	Hidden       *bool    `json:"hidden,omitempty" doc:"A hidden item leaves every list, Gallery and link."`
	Archived     *bool    `json:"archived,omitempty" doc:"An archived item leaves the timeline alone."`
	Trashed      *bool    `json:"trashed,omitempty"`
	Title        *string  `json:"title,omitempty" maxLength:"200"`
	Description  *string  `json:"description,omitempty" maxLength:"4000"`
	AddTags      []string `json:"add_tags,omitempty" maxItems:"20"`
	RemoveTags   []string `json:"remove_tags,omitempty" maxItems:"20"`
	AddPeople    []string `json:"add_people,omitempty" maxItems:"20"`
	RemovePeople []string `json:"remove_people,omitempty" maxItems:"20"`

	CapturedAt    *time.Time `json:"captured_at,omitempty" doc:"With its offset."`
	ShiftSeconds  int64      `json:"shift_seconds,omitempty" minimum:"-6400000000" maximum:"6400000000" doc:"Moves each one's time, for a camera whose clock was wrong."`
	OffsetMinutes *int       `json:"offset_minutes,omitempty" minimum:"-840" maximum:"840" doc:"Says which time zone the clock was in, and keeps its reading."`
}

// Changeable returns the spaces of some items, if the Viewer may change every one of them.
func Changeable(read db.Reader, viewer *access.Viewer, ids []db.ID) (spaces []Space, err error) {
	all, err := db.Collect(read.Query(`
		SELECT i.space_id, s.household_id IS NOT NULL FROM json_each(?) wanted CROSS JOIN local_items i ON i.id = unhex(wanted.value)
		CROSS JOIN main.view_spaces s ON s.id = i.space_id WHERE i.space_id IN (SELECT id FROM open_spaces)`, db.IDs(ids)),
		func(s *Space) []any { return []any{&s.ID, &s.Shared} })
	if err != nil || len(all) < len(ids) {
		return nil, cmp.Or(err, problem.ErrNotFound)
	}
	for _, space := range all {
		if !space.ChangeableBy(viewer) {
			return nil, cmp.Or(viewer.Meets(access.HouseholdAdministrators), problem.ErrNotFound)
		} else if !slices.Contains(spaces, space) {
			spaces = append(spaces, space)
		}
	}
	return spaces, nil
}

// Change makes a person's change to all of some items, or to none.
func Change(tx *db.Tx, viewer *access.Viewer, ids []db.ID, c ItemChange) error {
	ids = slices.Compact(slices.SortedFunc(slices.Values(ids), db.ID.Compare))
	spaces, err := Changeable(tx, viewer, ids)
	items, failure := Items(tx, ids)
	if err = cmp.Or(err, failure, c.tidyNames()); err != nil {
		return err
	}
	for _, space := range spaces {
		Announce(tx, space.ID)
	}
	tx.Exec(`
		UPDATE local_items SET favorite = coalesce(?2, favorite), hidden = coalesce(?3, hidden),
			archived_at = iif(coalesce(?4, archived_at IS NOT NULL), coalesce(archived_at, ?8), NULL),
			trashed_at = iif(coalesce(?5, trashed_at IS NOT NULL), coalesce(trashed_at, ?8), NULL),
			title = coalesce(trim(?6), title), description = coalesce(trim(?7), description), updated_at = ?8
		WHERE id IN (SELECT unhex(value) FROM json_each(?1))`, db.IDs(ids), c.Favorite, c.Hidden, c.Archived, c.Trashed, c.Title, c.Description, tx.Now)
	redated := c.CapturedAt != nil || c.ShiftSeconds != 0 || c.OffsetMinutes != nil
	if !redated && c.Title == nil && c.Description == nil && len(c.AddTags)+len(c.RemoveTags)+len(c.AddPeople)+len(c.RemovePeople) == 0 {
		return nil
	}
	for _, item := range items {
		c.rename(tx, item.ID)
		if redated {
			err = c.redate(tx, item)
		}
		if err = cmp.Or(err, Reindex(tx, item.ID)); err != nil {
			return err
		}
	}
	return nil
}

func (c ItemChange) tidyNames() error {
	for _, names := range [][]string{c.AddTags, c.RemoveTags, c.AddPeople, c.RemovePeople} {
		for i, name := range names {
			names[i] = strings.Join(strings.Fields(name), " ")
		}
	}
	if slices.ContainsFunc(slices.Concat(c.AddTags, c.AddPeople), func(name string) bool { return name == "" || utf8.RuneCountInString(name) > maxNameLength }) {
		return problem.Invalid("A tag or a name needs 1 to %d characters.", maxNameLength)
	}
	return nil
}

func (c ItemChange) rename(tx *db.Tx, item db.ID) {
	for _, step := range []struct {
		put    func(*db.Tx, db.ID, string, Origin)
		names  []string
		origin Origin
	}{{Tag, c.RemoveTags, Removed}, {Tag, c.AddTags, FromPerson}, {NamePerson, c.RemovePeople, Removed}, {NamePerson, c.AddPeople, FromPerson}} {
		for _, name := range step.names {
			step.put(tx, item, name, step.origin)
		}
	}
}

func (c ItemChange) redate(tx *db.Tx, item ViewItem) error {
	at := cmp.Or(c.CapturedAt, &item.CapturedAt).Add(time.Duration(c.ShiftSeconds) * time.Second)
	if c.OffsetMinutes != nil {
		at = time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), time.FixedZone("", *c.OffsetMinutes*60))
	}
	if at.Year() < 1800 || at.Year() > 2200 {
		return problem.Invalid("That would date %s to the year %d. Nothing was changed.", item.FileName, at.Year())
	}
	_, offset := at.Zone()
	tx.Exec(`
		UPDATE local_items SET captured_at = ?, captured_offset = ?, captured_day = ?, captured_source = 'person', offset_assumed = offset_assumed AND ? WHERE id = ?`,
		at, offset/60, at.Format(time.DateOnly), c.CapturedAt == nil && c.OffsetMinutes == nil, item.ID)
	return nil
}
