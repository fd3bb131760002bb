package artwork

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Add offers a known Work more pictures, and shows it by the best that it now has.
func Add(tx *db.Tx, work *catalog.Entry, offers ...Offer) error {
	choice, err := Choose(tx, work, nil, offers)
	if err == nil && catalog.SetArtwork(tx, work.ID, choice.Cover, choice.Backdrop) {
		catalog.NoteChange(tx, work)
	}
	return err
}

// Wants reports whether a provider's picture would be shown in that slot: the Work has none better, and none from a provider.
func Wants(read db.Reader, work db.ID, slot Slot) (bool, error) {
	held, err := load(read, work)
	return !slices.ContainsFunc(held, func(s stored) bool { return s.Slot == slot && s.Source.rank() <= Upload.rank() }), err
}

// Addresses lists where a Work's pictures from providers were fetched from.
func Addresses(read db.Reader, work db.ID) ([]string, error) {
	return db.Column[string](read.Query(`SELECT source_url FROM entity_assets WHERE entity_id = ? AND source = 'provider'`, work))
}

// DropProviders takes away a Work's pictures from providers, but for one that a person picked.
func DropProviders(tx *db.Tx, work *catalog.Entry) error {
	if tx.Exec(`DELETE FROM entity_assets WHERE entity_id = ? AND source = 'provider' AND NOT is_user_override`, work.ID) == 0 {
		return nil
	}
	return Add(tx, work)
}

// Prefer makes one of a Work's pictures the one for its slot. Zero leaves the
// choice to Alcove again.
func Prefer(tx *db.Tx, work *catalog.Entry, slot Slot, picture db.ID) error {
	tx.Exec(`UPDATE entity_assets SET is_user_override = id IS ? WHERE entity_id = ? AND asset_type = ?`, picture, work.ID, slot)
	return Add(tx, work)
}

// AddUpload makes a picture that Keep has named the one for its slot.
func AddUpload(tx *db.Tx, work *catalog.Entry, slot Slot, name string) error {
	var id db.ID
	err := Add(tx, work, Offer{Slot: slot, Source: Upload, Path: name})
	if err == nil {
		err = tx.Query(`SELECT id FROM entity_assets WHERE entity_id = ? AND asset_type = ? AND source = 'upload' AND source_path = ?`, work.ID, slot, name).Scan(&id)
	}
	if err != nil {
		return err
	}
	return Prefer(tx, work, slot, id)
}

// Remove forgets one of a Work's uploaded or fetched pictures.
func Remove(tx *db.Tx, work *catalog.Entry, picture db.ID) error {
	tx.Exec(`DELETE FROM entity_assets WHERE id = ? AND entity_id = ? AND source IN ('upload', 'provider')`, picture, work.ID)
	return Add(tx, work)
}

// HandOver gives a Work the uploaded and the chosen pictures of another that it replaces. Its own choice stands.
func HandOver(tx *db.Tx, from db.ID, into *catalog.Entry) error {
	moved := tx.Exec(`
		UPDATE entity_assets SET entity_id = ?2, is_user_override = is_user_override AND NOT EXISTS (
			SELECT 1 FROM entity_assets own WHERE own.entity_id = ?2 AND own.asset_type = entity_assets.asset_type AND own.is_user_override)
		WHERE entity_id = ?1 AND (source = 'upload' OR (source = 'provider' AND is_user_override))`, from, into.ID)
	if moved == 0 {
		return nil
	}
	// One that is only lost may return, and must not name a picture that it no longer has.
	former, _, err := catalog.Get(tx, from)
	return cmp.Or(err, Add(tx, &former), Add(tx, into))
}

// SetPortrait replaces a person's portrait with a provider's, under the credit that its licence asks for.
func SetPortrait(tx *db.Tx, person db.ID, offer Offer, credit, creditURL string) {
	id := db.NewID()
	tx.Exec(`DELETE FROM entity_assets WHERE entity_id = ?`, person)
	tx.Exec(`
		INSERT INTO entity_assets (id, entity_id, asset_type, source, source_path, provider_id, source_url, credit, credit_url)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, id, person, Portrait, Provider, offer.Path, offer.ProviderID, offer.URL, credit, creditURL)
	catalog.SetPortrait(tx, person, id)
}
