package collections

import (
	"context"
	"errors"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// CollectionViewSource is photos and home videos in a Collection. It gives nobody anything that View does not.
type CollectionViewSource struct {
	ID        db.ID       `json:"id"`
	Name      string      `json:"name"`
	GalleryID *db.ID      `json:"gallery_id,omitempty" doc:"Without one, a rule picks from the caller's own space and their Shared Library."`
	Rule      *rules.Rule `json:"rule,omitempty" doc:"Given to curators alone."`
	Count     int         `json:"count"`
}

// NewCollectionViewSource is a Gallery that you have, or a rule with a name.
type NewCollectionViewSource struct {
	GalleryID *db.ID      `json:"gallery_id,omitempty"`
	Name      string      `json:"name,omitempty" maxLength:"200"`
	Rule      *rules.Rule `json:"rule,omitempty" doc:"Its fields are those of a Gallery."`
}

func pickedBy(rule rules.Rule) (view.Selection, error) {
	return view.Picked(view.Selection{}.Where(`i.space_id IN (SELECT id FROM open_spaces)`).WithoutDocuments(), rule)
}

// viewSourcesOf leaves out, for anyone but a curator, those that hold nothing of the caller's.
func viewSourcesOf(ctx context.Context, call *access.Call, collection db.ID) ([]CollectionViewSource, error) {
	all, err := db.Collect(call.Read(ctx).Query(`
		SELECT s.id, coalesce(s.name, g.name), s.gallery_id, s.smart_rule_json
		FROM collection_view_sources s LEFT JOIN main.view_galleries g ON g.id = s.gallery_id WHERE s.collection_id = ? ORDER BY s.id`, collection),
		func(s *CollectionViewSource) []any { return []any{&s.ID, &s.Name, &s.GalleryID, db.JSON(&s.Rule)} })
	seen := []CollectionViewSource{}
	for _, s := range all {
		if s.Count, err = s.count(ctx, call.Viewer); err != nil && !errors.Is(err, problem.ErrNotFound) {
			return nil, err
		}
		if !call.Curates() {
			s.Rule = nil
		}
		if err = nil; s.Count > 0 || call.Curates() {
			seen = append(seen, s)
		}
	}
	return seen, err
}

func (s CollectionViewSource) count(ctx context.Context, viewer *access.Viewer) (count int, err error) {
	var selection view.Selection
	if s.Rule != nil {
		selection, err = pickedBy(*s.Rule)
	} else {
		var visit access.Visit
		visit, err = view.VisitGallery(ctx, viewer, *s.GalleryID)
		viewer, selection = visit.Viewer, view.InGallery(visit)
	}
	if err == nil {
		err = selection.Query(viewer.Read(ctx), `count(*)`, "").Scan(&count)
	}
	return count, err
}

// checkViewSources refuses a change that names what read does not see.
func checkViewSources(read db.Reader, to CollectionChange) (err error) {
	for _, s := range to.AddViewSources {
		switch {
		case (s.GalleryID == nil) == (s.Rule == nil):
			err = problem.Invalid("Photos come from either a Gallery or a rule.")
		case s.Rule == nil:
			err = read.Query(`SELECT id FROM view_galleries WHERE id = ?`, *s.GalleryID).Scan(new(db.ID))
		case strings.TrimSpace(s.Name) == "":
			err = problem.Invalid("A rule for photos needs a name.")
		default:
			_, err = pickedBy(*s.Rule)
		}
		if err != nil {
			return err
		}
	}
	for _, id := range to.RemoveViewSources {
		if err := read.Query(`SELECT id FROM collection_view_sources WHERE id = ?`, id).Scan(&id); err != nil {
			return err
		}
	}
	return nil
}

func changeViewSources(tx *db.Tx, collection db.ID, to CollectionChange) {
	tx.Exec(`DELETE FROM collection_view_sources WHERE collection_id = ? AND id IN (SELECT unhex(value) FROM json_each(?))`, collection, db.IDs(to.RemoveViewSources))
	for _, s := range to.AddViewSources {
		if s.Rule == nil {
			tx.Exec(`INSERT OR IGNORE INTO collection_view_sources VALUES (?, ?, ?, NULL, NULL)`, db.NewID(), collection, *s.GalleryID)
		} else {
			tx.Exec(`INSERT INTO collection_view_sources VALUES (?, ?, NULL, ?, ?)`, db.NewID(), collection, strings.TrimSpace(s.Name), db.JSON(s.Rule))
		}
	}
}

func savedRule(read db.Reader, id db.ID) (view.Selection, error) {
	var rule rules.Rule
	if err := read.Query(`SELECT smart_rule_json FROM collection_view_sources WHERE id = ? AND gallery_id IS NULL`, id).Scan(db.JSON(&rule)); err != nil {
		return view.Selection{}, err
	}
	return pickedBy(rule)
}

func listRuleMonths(ctx context.Context, call *access.Call, in *access.ByID) (page httpx.Page[view.Month], err error) {
	selection, err := savedRule(call.Read(ctx), in.ID)
	if err == nil {
		page.Items, err = view.Months(call.Read(ctx), selection)
	}
	return page, err
}

func listRuleItems(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	view.MonthPaging
}) (httpx.Page[view.ViewItem], error) {
	selection, err := savedRule(call.Read(ctx), in.ID)
	if err != nil {
		return httpx.Page[view.ViewItem]{}, err
	}
	return in.List(call.Read(ctx), selection)
}
