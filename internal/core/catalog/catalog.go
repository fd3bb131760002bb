package catalog

import "github.com/alcove-library/alcove/internal/platform/db"

// Hooks lets the packages above keep in step, inside the catalogue's own
// transactions. All must be set.
type Hooks struct {
	// Described is told of a Work that is new or whose details have changed.
	Described func(tx *db.Tx, work Entry, details Details)
	// DescribedInVault is told of such a Work too, if it is in the Vault, where it has no people and no Series.
	DescribedInVault func(tx *db.Tx, work Entry) error
	// PersonNamed and CollectionNamed are given the row's search_key, and all that it goes by.
	PersonNamed     func(tx *db.Tx, searchKey int64, names ...string)
	CollectionNamed func(tx *db.Tx, searchKey int64, names ...string)
	// MergingPeople is called when two people turn out to be one.
	MergingPeople func(tx *db.Tx, from, into db.ID)
	// Merging is called when one Work takes the place of another.
	Merging func(tx *db.Tx, from, into db.ID) error
}

// Catalog writes the catalogue's tables.
type Catalog struct{ hooks Hooks }

// HandOver passes what people did with one Work to another that has taken its place.
func (c *Catalog) HandOver(tx *db.Tx, from, into db.ID) error {
	tx.Exec(`
		UPDATE OR IGNORE collection_items SET work_id = ?2
		WHERE work_id = ?1 AND collection_id IN (SELECT id FROM collections WHERE collection_type IN ('Playlist', 'Custom'))`, from, into)
	return c.hooks.Merging(tx, from, into)
}

// New returns a Catalog that calls hooks.
func New(hooks Hooks) *Catalog { return &Catalog{hooks} }
