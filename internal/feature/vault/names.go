package vault

import (
	"context"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// sort is one of the Vault's three sorts of name.
type sort string

const (
	performers sort = "performers"
	studios    sort = "studios"
	tags       sort = "tags"
)

func (s sort) table() string { return "vault_" + string(s) }
func (s sort) links() string { return "vault_asset_" + string(s) }

// owner is the column of vault_artwork for a name of this sort.
func (s sort) owner() string { return strings.TrimSuffix(string(s), "s") + "_id" }

// picture selects the id of the picture of the name n.
func (s sort) picture() string {
	if s == tags {
		return "NULL"
	}
	return `(SELECT id FROM main.vault_artwork WHERE ` + s.owner() + ` = n.id)`
}

// fields lists where a title's names of this sort come from. A server or a person states the first.
func (s sort) fields(t catalog.Type) []metadata.Field {
	switch {
	case s == studios:
		return []metadata.Field{metadata.Publisher}
	case s == tags:
		return []metadata.Field{metadata.Genre, metadata.Series}
	case t == catalog.Movie || t == catalog.Show:
		return []metadata.Field{metadata.Field(format.CastMember)}
	case t == catalog.Video:
		return []metadata.Field{metadata.Field(format.CastMember), metadata.Field(format.Artist), metadata.Field(format.Author)}
	}
	return []metadata.Field{metadata.Field(metadata.CreatorRole(t)), metadata.Field(format.Narrator), metadata.Field(format.Illustrator)}
}

// Describe brings a Vault title's names, and the text by which it is found, into line with its details.
func Describe(tx *db.Tx, work catalog.Entry) error {
	if !work.ParentID.IsZero() {
		return nil
	}
	values, err := metadata.Stored(tx, work.ID)
	if err != nil {
		return err
	}
	text := []string{work.Title}
	for _, s := range []sort{performers, studios, tags} {
		var names []string
		for _, field := range s.fields(work.Type) {
			names = append(names, values.All(field)...)
		}
		if err := s.link(tx, work.ID, names); err != nil {
			return err
		}
		text = append(text, names...)
	}
	// A sidecar that arrives later outranks an automatic match.
	for _, field := range []Field{titleField, descriptionField, dateField, studioField, performersField, tagsField} {
		if values.Of(field.claimed(work.Type)[0]).Source != stashBox {
			tx.Exec(`DELETE FROM vault_field_sources WHERE work_id = ? AND field = ? AND applied_via = 'automatic'`, work.ID, field)
		}
	}
	tx.Exec(`INSERT OR REPLACE INTO vault_search_texts VALUES (?, ?)`, work.ID, fold.Text(strings.Join(text, " ")))
	return nil
}

// link adds before it takes away, so that a name that stays keeps its id and its picture.
func (s sort) link(tx *db.Tx, work db.ID, names []string) error {
	var linked []db.ID
	for _, name := range names {
		var id db.ID
		err := tx.Query(`INSERT INTO `+s.table()+` VALUES (?, ?, ?) ON CONFLICT (match_key) DO UPDATE SET name = name RETURNING id`,
			db.NewID(), fold.Key(name), name).Scan(&id)
		if err != nil {
			return err
		}
		if !slices.Contains(linked, id) {
			tx.Exec(`INSERT INTO `+s.links()+` VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET ordinal = ?3`, work, id, len(linked))
			linked = append(linked, id)
		}
	}
	tx.Exec(`DELETE FROM `+s.links()+` WHERE work_id = ? AND name_id NOT IN (SELECT unhex(value) FROM json_each(?))`, work, db.IDs(linked))
	return nil
}

// VaultName is a performer, a studio or a tag.
type VaultName struct { //nolint:revive // its name in the API
	ID        db.ID  `json:"id"`
	Name      string `json:"name"`
	ArtworkID *db.ID `json:"artwork_id" nullable:"true"`
	Titles    int    `json:"title_count"`

	key string
}

// names runs a query whose remainder, after SELECT, calls the names n.
func (s sort) names(read db.Reader, remainder string, args ...any) ([]VaultName, error) {
	return db.Collect(read.Query(`
		SELECT n.id, n.name, `+s.picture()+`, (SELECT count(*) FROM `+s.links()+` WHERE name_id = n.id), n.match_key `+remainder, args...),
		func(n *VaultName) []any { return []any{&n.ID, &n.Name, &n.ArtworkID, &n.Titles, &n.key} })
}

func (s sort) of(read db.Reader, work db.ID) ([]VaultName, error) {
	return s.names(read, `FROM `+s.links()+` l CROSS JOIN main.`+s.table()+` n ON n.id = l.name_id WHERE l.work_id = ? ORDER BY l.ordinal`, work)
}

func listNames(ctx context.Context, inside *access.Viewer, in *struct {
	Of sort `query:"of" enum:"performers,studios,tags" default:"performers"`
	httpx.Paging
}) (page httpx.Page[VaultName], err error) {
	var after *string
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	names, err := in.Of.names(inside.Read(ctx), `FROM `+in.Of.table()+` n WHERE ?1 IS NULL OR n.match_key > ?1 ORDER BY n.match_key LIMIT ?2`, after, in.Limit+1)
	return httpx.NewPage(in.Paging, names, func(n VaultName) any { return n.key }), err
}
