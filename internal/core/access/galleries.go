package access

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// galleryScope says which Galleries are known of. It opens no item: that takes a Visit.
const galleryScope = `,
view_galleries AS {view} main.view_galleries t WHERE t.owner_profile_id = {own_space} OR (
	t.id IN (SELECT gallery_id FROM main.view_gallery_shares WHERE profile_id = {own_space}) AND EXISTS (
		SELECT 1 FROM main.profiles o CROSS JOIN main.view_policies p ON p.profile_id = o.id
		WHERE o.id = t.owner_profile_id AND o.household_id = {household} AND p.share_galleries))),
view_gallery_items AS {view} main.view_gallery_items t WHERE {item} t.item_id) AND EXISTS (SELECT 1 FROM view_galleries g WHERE g.id = t.gallery_id)),
view_gallery_shares AS {view} main.view_gallery_shares t
	WHERE EXISTS (SELECT 1 FROM view_galleries g WHERE g.id = t.gallery_id AND {own_space} IN (g.owner_profile_id, t.profile_id))),
view_public_links AS {view} main.view_public_links t
	WHERE t.gallery_id IN (SELECT id FROM main.view_galleries WHERE owner_profile_id = {own_space})),
collection_view_sources AS {view} main.collection_view_sources t
	WHERE iif(t.gallery_id IS NULL, EXISTS (SELECT 1 FROM open_spaces), EXISTS (SELECT 1 FROM view_galleries g WHERE g.id = t.gallery_id)))`

// Visit is one person's, or one public link's, way into a Gallery.
type Visit struct {
	// Viewer sees the Gallery's items and nothing else.
	Viewer         *Viewer
	Gallery, Owner db.ID
	// Guest is who is looking, who may be the owner. It is zero for a link.
	Guest db.ID
	Smart bool
	// Arranged means that its items are shown in its owner's order.
	Arranged bool
	// Contributes means that the guest was given leave to add their own.
	Contributes bool
	// Details is whether places, file names and the like of the owner's items may be told.
	Details   bool
	Downloads bool
	// Link and Expires are set for a link.
	Link    db.ID
	Expires time.Time
}

// RuleCompiler turns a smart Gallery's stored rule into a condition on the item t that takes no arguments.
type RuleCompiler func(rule string) (string, error)

// VisitGallery opens a Gallery that is the Viewer's own, or is shared with them.
func (v *Viewer) VisitGallery(ctx context.Context, id db.ID, compile RuleCompiler) (Visit, error) {
	visit := Visit{Gallery: id, Guest: v.sight.ownSpace, Downloads: true}
	var rule string
	err := v.Read(ctx).Query(`
		SELECT g.owner_profile_id, g.smart_rule_json, g.is_arranged, s.permission IS NOT 'view', coalesce(s.show_details, true)
		FROM view_galleries g LEFT JOIN main.view_gallery_shares s ON s.gallery_id = g.id AND s.profile_id = ? WHERE g.id = ?`, visit.Guest, id).
		Scan(&visit.Owner, &rule, &visit.Arranged, &visit.Contributes, &visit.Details)
	if err != nil {
		return Visit{}, err
	}
	return visit.opened(v.store, rule, compile)
}

// VisitLink opens the Gallery of a public link, whoever asks. A link works only while its maker could make it again.
func (v *Viewer) VisitLink(ctx context.Context, token string, compile RuleCompiler) (visit Visit, err error) {
	if v.store == nil {
		return visit, problem.ErrNotFound
	}
	var rule string
	read := v.store.Read(ctx)
	err = read.Query(`
		SELECT l.id, l.expires_at, l.show_details, l.allow_downloads, g.id, g.owner_profile_id, g.smart_rule_json, g.is_arranged
		FROM view_public_links l CROSS JOIN view_galleries g ON g.id = l.gallery_id CROSS JOIN view_policies p ON p.profile_id = g.owner_profile_id
		WHERE l.token_hash = ? AND l.expires_at > ? AND p.share_galleries
			AND NOT EXISTS (SELECT 1 FROM accounts a WHERE a.profile_id = g.owner_profile_id AND NOT a.is_enabled)`, secrets.Digest(token), time.Now()).
		Scan(&visit.Link, &visit.Expires, &visit.Details, &visit.Downloads, &visit.Gallery, &visit.Owner, &rule, &visit.Arranged)
	if err != nil {
		return Visit{}, err
	}
	makers, err := household.Members(read, "profiles", `p.id = ?`, visit.Owner)
	if len(makers) == 0 || makers[0].Rights.Kids || !slices.Contains(makers[0].Rights.Areas, household.View) {
		return Visit{}, cmp.Or(err, problem.ErrNotFound)
	}
	return visit.opened(v.store, rule, compile)
}

// opened is the one definition of what a Gallery shows.
func (visit Visit) opened(store *db.Store, rule string, compile RuleCompiler) (_ Visit, err error) {
	member, spaces := `EXISTS (SELECT 1 FROM main.view_gallery_items m WHERE m.gallery_id = {gallery} AND m.item_id = t.id)`, `{owner}`
	picked := "true"
	if visit.Smart = rule != ""; visit.Smart {
		member, visit.Contributes = "true", false
		if picked, err = compile(rule); err != nil {
			return Visit{}, err
		}
	} else if visit.Link.IsZero() { // a guest added their own for housemates, and not for the world
		spaces = `SELECT {owner} UNION ALL SELECT s.profile_id FROM main.view_gallery_shares s CROSS JOIN main.view_policies p ON p.profile_id = s.profile_id
			WHERE s.gallery_id = {gallery} AND p.share_galleries`
	}
	shown := fill(`+t.state IN ('timeline', 'folders', 'archived') AND +t.space_id IN (`+spaces+`) AND `+member+` AND CASE t.content_kind
		WHEN 'photos' THEN (SELECT min(photos_enabled) FROM main.view_policies WHERE profile_id IN ({owner}, {guest}))
		WHEN 'personal_videos' THEN (SELECT min(personal_videos_enabled) FROM main.view_policies WHERE profile_id IN ({owner}, {guest})) END`,
		map[string]string{"gallery": blob(visit.Gallery), "owner": blob(visit.Owner), "guest": blob(visit.Guest)})
	visit.Viewer = (&Viewer{store: store}).seeing(func(s *sight) { s.orInGallery = "(" + shown + " AND " + picked + ") OR " })
	return visit, nil
}
