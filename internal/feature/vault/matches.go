package vault

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/provider/stashbox"
)

const (
	stashBox metadata.Source = "stash_box"
	// automaticConfidence outranks a file's tags and its name. A sidecar or a person still wins.
	automaticConfidence = 0.95
	// portraitsAtOnce bounds the pictures of names that one match fetches.
	portraitsAtOnce = 12
)

// offer is what a scene has to give, with its pictures fetched.
type offer struct {
	record    string
	values    map[Field][]string
	cover     []byte
	portraits []portrait
}

type portrait struct {
	sort
	key   string
	image []byte
}

func valuesOf(scene stashbox.Scene) map[Field][]string {
	values := map[Field][]string{
		titleField: lines(scene.Title), dateField: lines(scene.Date), studioField: lines(scene.Studio.Name), tagsField: scene.Tags,
	}
	if scene.Details != "" {
		values[descriptionField] = []string{scene.Details}
	}
	for _, performer := range scene.Performers {
		values[performersField] = append(values[performersField], performer.Name)
	}
	return values
}

// picture gives nothing for one that cannot be had, or whose address is not the server's own.
func (q *inquiry) picture(ctx context.Context, address string, size artwork.Size) []byte {
	encoded, err := q.client.Download(ctx, address)
	if err != nil {
		return nil
	}
	image, _ := q.Pictures.Resized(ctx, encoded, size)
	return image
}

// gather takes those of the wanted fields that a scene has.
func (q *inquiry) gather(ctx context.Context, scene stashbox.Scene, wanted ...Field) (o offer, err error) {
	o = offer{record: scene.ID, values: map[Field][]string{}}
	all := valuesOf(scene)
	for _, field := range wanted {
		if len(all[field]) > 0 {
			o.values[field] = all[field]
		}
	}
	if slices.Contains(wanted, coverField) {
		o.cover = q.picture(ctx, scene.CoverURL, artwork.Medium)
	}
	if o.values[studioField] != nil {
		err = q.portray(ctx, &o, studios, scene.Studio)
	}
	for _, performer := range scene.Performers[:min(len(o.values[performersField]), portraitsAtOnce)] {
		err = cmp.Or(err, q.portray(ctx, &o, performers, performer))
	}
	return o, err
}

func (q *inquiry) portray(ctx context.Context, o *offer, s sort, name stashbox.Name) error {
	key := fold.Key(name.Name)
	has, err := q.Store.Read(ctx).Query(`SELECT 1 FROM `+s.table()+` n WHERE match_key = ? AND `+s.picture()+` IS NOT NULL`, key).Exists()
	if has || err != nil {
		return err
	}
	if image := q.picture(ctx, name.PictureURL, artwork.Small); image != nil {
		o.portraits = append(o.portraits, portrait{s, key, image})
	}
	return nil
}

// record notes a match whose fields have just been applied.
func (q *inquiry) record(tx *db.Tx, o offer, how matchedBy, applied []Field) {
	via := "automatic"
	if how == byPerson {
		via = "identify"
	}
	if o.cover != nil {
		setCover(tx, q.work.ID, o.cover)
		applied = append(applied, coverField)
	}
	const server = `(SELECT id FROM vault_lookup_servers WHERE id = ?)`
	for _, field := range applied {
		tx.Exec(`INSERT OR REPLACE INTO vault_field_sources VALUES (?, ?, `+server+`, ?, ?, ?, ?)`, q.work.ID, field, q.server.ID, o.record, how, via, tx.Now)
	}
	tx.Exec(`INSERT OR REPLACE INTO vault_matches VALUES (?, `+server+`, ?, ?, ?, ?)`, q.work.ID, q.server.ID, o.record, how, via, tx.Now)
	tx.Exec(`DELETE FROM vault_lookup_waits WHERE work_id = ?`, q.work.ID)
	for _, p := range o.portraits {
		tx.Exec(`INSERT OR IGNORE INTO vault_artwork (id, `+p.owner()+`, image) SELECT ?, id, ? FROM `+p.table()+` WHERE match_key = ?`, db.NewID(), p.image, p.key)
	}
}

// adopt applies a match that nobody chose, as claims, so that it never replaces what a person or a sidecar says.
func (q *inquiry) adopt(tx *db.Tx, work *catalog.Entry, o offer, how matchedBy) error {
	said := metadata.Statement{Replacing: []metadata.Source{stashBox}}
	for field, values := range o.values {
		for _, claim := range field.locks(work.Type, values) {
			if claim.Value != "" {
				said.Claims = append(said.Claims, metadata.Claim{Field: claim.Field, Value: claim.Value, Source: stashBox, Confidence: automaticConfidence})
			}
		}
	}
	if err := q.Resolver.Hear(tx, work, said); err != nil {
		return err
	}
	winners, err := metadata.Stored(tx, work.ID)
	var applied []Field
	for field := range o.values {
		if winners.Of(field.claimed(work.Type)[0]).Source == stashBox {
			applied = append(applied, field)
		}
	}
	hasCover, failure := tx.Query(`
		SELECT 1 FROM vault_artwork WHERE work_id = ?1
		UNION ALL SELECT 1 FROM entity_assets WHERE entity_id = ?1 AND asset_type = 'CoverArt' AND source = 'folder'`, work.ID).Exists()
	if hasCover {
		o.cover = nil
	}
	q.record(tx, o, how, applied)
	if err = cmp.Or(err, failure); err != nil || work.Ready {
		return err
	}
	return q.Keeper.Accept(tx, work)
}

// unmatch takes back all that came from a server, and leaves the title alone until someone identifies it.
func (v *Vault) unmatch(ctx context.Context, inside *access.Viewer, in *access.ByID) error {
	return change(ctx, inside, in.ID, func(tx *db.Tx, work *catalog.Entry) error {
		taken, err := db.Column[Field](tx.Query(`DELETE FROM vault_field_sources WHERE work_id = ? RETURNING field`, work.ID))
		var unlocking metadata.Statement
		for _, field := range taken {
			unlocking.Claims = append(unlocking.Claims, metadata.Unlock(field.claimed(work.Type)...)...)
		}
		if slices.Contains(taken, coverField) {
			setCover(tx, work.ID, nil)
		}
		tx.Exec(`DELETE FROM vault_matches WHERE work_id = ?`, work.ID)
		tx.Exec(`INSERT OR REPLACE INTO vault_lookup_waits VALUES (?, NULL)`, work.ID)
		return cmp.Or(err, v.Resolver.Hear(tx, work, unlocking, metadata.Statement{Replacing: []metadata.Source{stashBox}}))
	})
}
