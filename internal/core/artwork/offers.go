// Package artwork gives every title a picture: the one that a person chose, else
// one from its folder, one embedded in its file, a provider's, a frame of its video
// or a generated cover. A scan only records where each comes from; the sized
// copies are made when first asked for.
package artwork

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Slot is what a picture is for.
type Slot string

// The slots.
const (
	Cover    Slot = "CoverArt"
	Backdrop Slot = "Background"
	Portrait Slot = "Headshot"
)

// Source is where a picture comes from.
type Source string

// The sources.
const (
	Folder    Source = "folder"
	Embedded  Source = "embedded"
	Provider  Source = "provider"
	Upload    Source = "upload"
	Frame     Source = "frame"
	Generated Source = "generated"
	// vaulted is a row of vault_artwork, which holds the picture itself.
	vaulted Source = "vault"
)

func (s Source) rank() int {
	return slices.Index([]Source{Folder, Embedded, Provider, Upload, Frame, Generated}, s)
}

// kept is true of a picture whose original is in the data folder.
func (s Source) kept() bool { return s == Provider || s == Upload }

// Offer is a picture that could be used for a Work.
type Offer struct {
	Slot   Slot
	Source Source
	// Origin is the file or directory that makes the offer, as for a claim.
	Origin   db.ID
	FolderID db.ID
	// Path is the picture, or the file that holds it, within the folder; or the name that Keep gave.
	Path string
	// Stamp changes when that file does. A new stamp makes a new id, which is why
	// a browser may keep a picture for ever.
	Stamp int64
	// ProviderID and URL say where a provider's picture was fetched from.
	ProviderID, URL string
}

type stored struct {
	id db.ID
	Offer
	// chosen is true of the picture that a person picked for its slot.
	chosen bool
}

// Choice is the pictures by which a Work is shown. Zero means its parent's, or none.
type Choice struct{ Cover, Backdrop db.ID }

// Origins lists the files and directories that have offered a Work a picture.
func Origins(read db.Reader, work db.ID) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`SELECT DISTINCT origin_id FROM entity_assets WHERE entity_id = ? AND origin_id IS NOT NULL`, work))
}

// Choose replaces what the origins offered a Work before with offers, and picks
// the best. A Work that has no parent to fall back on always gets a cover.
func Choose(tx *db.Tx, work *catalog.Entry, origins []db.ID, offers []Offer) (choice Choice, err error) {
	var held []stored
	if work.Stored() {
		if held, err = load(tx, work.ID); err != nil {
			return choice, err
		}
	}
	isCover := func(offer Offer) bool { return offer.Slot == Cover }
	wanted := slices.Clone(offers)
	for _, old := range held {
		if old.Source != Generated && !slices.Contains(origins, old.Origin) {
			wanted = append(wanted, old.Offer)
		}
	}
	if work.ParentID.IsZero() && !slices.ContainsFunc(wanted, isCover) {
		wanted = append(wanted, Offer{Slot: Cover, Source: Generated})
	}

	var kept []stored
	for _, old := range held {
		if slices.Contains(wanted, old.Offer) {
			kept = append(kept, old)
		} else {
			tx.Exec(`DELETE FROM entity_assets WHERE id = ?`, old.id)
		}
	}
	for _, offer := range wanted {
		if slices.ContainsFunc(kept, func(s stored) bool { return s.Offer == offer }) {
			continue
		}
		// A chosen file that has been touched is still the chosen one.
		added := stored{db.NewID(), offer, slices.ContainsFunc(held, func(old stored) bool {
			return old.chosen && old.Slot == offer.Slot && old.Source == offer.Source && old.Path == offer.Path
		})}
		tx.Exec(`
			INSERT INTO entity_assets (id, entity_id, asset_type, source, origin_id, folder_id, source_path, source_stamp,
				provider_id, source_url, is_user_override)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			added.id, work.ID, offer.Slot, offer.Source, offer.Origin, offer.FolderID, db.OrNull(offer.Path), db.OrNull(offer.Stamp),
			db.OrNull(offer.ProviderID), db.OrNull(offer.URL), added.chosen)
		kept = append(kept, added)
	}

	// Worst first, so that the best of each slot is assigned last.
	slices.SortFunc(kept, func(a, b stored) int { return better(b, a) })
	for _, picture := range kept {
		if picture.Slot == Cover {
			choice.Cover = picture.id
		} else {
			choice.Backdrop = picture.id
		}
	}
	return choice, nil
}

func better(a, b stored) int {
	switch {
	case a.chosen && !b.chosen:
		return -1
	case b.chosen && !a.chosen:
		return 1
	case a.Source == b.Source && a.Source.kept():
		return a.id.Compare(b.id) // a later one is only an alternative
	}
	return cmp.Or(cmp.Compare(a.Source.rank(), b.Source.rank()), cmp.Compare(a.Path, b.Path), a.id.Compare(b.id))
}

func load(read db.Reader, work db.ID) ([]stored, error) {
	return db.Collect(read.Query(`
		SELECT id, asset_type, source, origin_id, folder_id, source_path, source_stamp, provider_id, source_url, is_user_override
		FROM entity_assets WHERE entity_id = ?`, work),
		func(s *stored) []any {
			return []any{&s.id, &s.Slot, &s.Source, &s.Origin, &s.FolderID, &s.Path, &s.Stamp, &s.ProviderID, &s.URL, &s.chosen}
		})
}
