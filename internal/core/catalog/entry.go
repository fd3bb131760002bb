package catalog

import (
	"cmp"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Entry is a Work's identity and place, with what its children inherit.
type Entry struct {
	ID        db.ID
	LibraryID db.ID
	ParentID  db.ID
	Type      Type
	MatchKey  string
	Title     string
	Year      int
	RatingAge int
	Ready     bool
	// SearchKey is zero until the Work has been stored.
	SearchKey int64
	// SeriesID follows from SeriesNames, unless a person has locked it.
	SeriesID     db.ID
	SeriesNames  []SeriesName
	SeriesLocked bool
}

// Stored reports whether the Work has a row yet.
func (e *Entry) Stored() bool { return e.SearchKey != 0 }

const selectEntry = `
	SELECT id, library_id, parent_id, work_type, match_key, title, year, rating_age, ready_at IS NOT NULL,
		search_key, collection_id, series_names, series_placement_locked
	FROM works `

func (e *Entry) fields() []any {
	return []any{
		&e.ID, &e.LibraryID, &e.ParentID, &e.Type, &e.MatchKey, &e.Title, &e.Year, &e.RatingAge, &e.Ready,
		&e.SearchKey, &e.SeriesID, db.JSON(&e.SeriesNames), &e.SeriesLocked,
	}
}

// Get finds a Work by its id.
func Get(read db.Reader, id db.ID) (e Entry, found bool, err error) {
	found, err = read.Query(selectEntry+`WHERE id = ?`, id).Find(e.fields()...)
	return e, found, err
}

// Find finds the Work that goes by key under a parent, or at the top of a library,
// where it may be the one into which the key's own was merged.
func Find(read db.Reader, library, parent db.ID, key string) (e Entry, found bool, err error) {
	rows := read.Query(selectEntry+`WHERE parent_id = ? AND match_key = ?`, parent, key)
	if parent.IsZero() {
		rows = read.Query(selectEntry+`WHERE id = coalesce(
			(SELECT id FROM works WHERE parent_id IS NULL AND library_id = ?1 AND match_key = ?2),
			(SELECT work_id FROM merged_work_keys JOIN works w ON w.id = work_id
				WHERE merged_work_keys.library_id = ?1 AND merged_work_keys.match_key = ?2 AND w.library_id = ?1 AND w.parent_id IS NULL))`, library, key)
	}
	found, err = rows.Find(e.fields()...)
	return e, found, err
}

// KeyVariant separates the two halves of a top-level Work's key: what it is, and
// which of several it is, such as an album's folder or a show's year.
const KeyVariant = "\x1f"

// Variants returns the top-level Works of a library whose keys differ from key
// only after KeyVariant, and the one that has key itself.
func Variants(read db.Reader, library db.ID, key string) ([]Entry, error) {
	stem, _, varies := strings.Cut(key, KeyVariant)
	if !varies {
		return nil, nil
	}
	return db.Collect(read.Query(selectEntry+`
		WHERE parent_id IS NULL AND library_id = ?1 AND match_key >= ?2 || char(31) AND match_key < ?2 || char(32)`,
		library, stem), (*Entry).fields)
}

// Children returns the Works directly under one, in no particular order.
func Children(read db.Reader, parent db.ID) ([]Entry, error) {
	return db.Collect(read.Query(selectEntry+`WHERE parent_id = ?`, parent), (*Entry).fields)
}

// Details is what the cascade has resolved about a Work.
type Details struct {
	Title           string
	SortTitle       string
	OriginalTitle   string
	Description     string
	Edition         string
	Creators        []string
	Credits         []Credit
	AlternateTitles []string
	Genres, Moods   []string
	QID             string
	Series          []SeriesName
	Position        *float64
	Volume          *float64
	Disc            int
	Year            int
	RatingAge       int
}

// unnumbered sorts after every numbered sibling.
const unnumbered = 1e9

// ordinal orders a Work among its siblings or in its Series: by disc or volume,
// then by number, with a show's specials after its seasons.
func (d *Details) ordinal(t Type) float64 {
	const perVolume = 100_000
	if (d.Position == nil && d.Volume == nil) || (t == Season && *cmp.Or(d.Position, d.Volume) == 0) {
		return unnumbered
	}
	ordinal := float64(max(d.Disc, 1)-1) * perVolume
	if d.Volume != nil {
		ordinal += *d.Volume * perVolume
	}
	if d.Position != nil {
		ordinal += *d.Position
	}
	return ordinal
}

// Debut is what is known of a new Work besides its details, so that it can be
// stored whole in one statement.
type Debut struct {
	Ready           bool
	DurationSeconds float64
	Cover, Backdrop db.ID
}

// Create stores a new Work.
func (c *Catalog) Create(tx *db.Tx, e *Entry, d Details, debut Debut) error {
	return c.save(tx, e, d, func(columns []any) bool {
		var readyAt any
		if e.Ready = debut.Ready; e.Ready {
			readyAt = tx.Now
		}
		tx.Exec(`
			INSERT INTO works (id, library_id, parent_id, work_type, media_type, match_key, collection_id, title,
				sort_title, original_title, creators, edition_label, year, position, disc, ordinal_sort, rating_age,
				updated_at, alternate_titles, wikidata_qid, series_names, sort_creator, created_at, added_at, ready_at, first_ready_at, duration_sec, artwork_id, backdrop_id)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17,
				?18, ?19, ?20, ?21, ?22, ?18, ?18, ?23, ?23, ?24, ?25, ?26)`,
			append(columns, readyAt, db.OrNull(debut.DurationSeconds), debut.Cover, debut.Backdrop)...)
		e.SearchKey = tx.LastRowID()
		if e.Ready {
			announce(tx, itemAdded, e)
		}
		return true
	})
}

// Update stores a known Work's place and details.
func (c *Catalog) Update(tx *db.Tx, e *Entry, d Details) error {
	return c.save(tx, e, d, func(columns []any) bool {
		tx.Exec(`
			UPDATE works SET library_id = ?2, parent_id = ?3, work_type = ?4, media_type = ?5, match_key = ?6,
				collection_id = ?7, title = ?8, sort_title = ?9, original_title = ?10, creators = ?11,
				edition_label = ?12, year = ?13, position = ?14, disc = ?15, ordinal_sort = ?16, rating_age = ?17,
				updated_at = ?18, alternate_titles = ?19, wikidata_qid = ?20, series_names = ?21, sort_creator = ?22
			WHERE id = ?1`, columns...)
		NoteChange(tx, e)
		return false
	})
}

// save puts the Work's Series and credits around writeRow, which reports whether the row is new.
func (c *Catalog) save(tx *db.Tx, e *Entry, d Details, writeRow func(columns []any) bool) (err error) {
	inVault, err := library.InVault(tx, e.LibraryID)
	if err != nil {
		return err
	} else if inVault {
		d.Credits, d.Series, d.QID = nil, nil, ""
	}
	formerSeries, formerNames := e.SeriesID, e.SeriesNames
	if e.SeriesNames = d.Series; !e.SeriesLocked {
		if e.SeriesID, err = c.ensureSeries(tx, e); err != nil {
			return err
		}
	}
	e.Title, e.Year, e.RatingAge = d.Title, d.Year, d.RatingAge
	ordinal := d.ordinal(e.Type)
	isNew := writeRow([]any{
		e.ID, e.LibraryID, e.ParentID, e.Type, e.Type.MediaType(), e.MatchKey, e.SeriesID, d.Title,
		fold.SortKey(cmp.Or(d.SortTitle, d.Title)), db.OrNull(d.OriginalTitle), db.JSON(append([]string{}, d.Creators...)),
		db.OrNull(d.Edition), d.Year, cmp.Or(d.Position, d.Volume), db.OrNull(d.Disc), ordinal, d.RatingAge, tx.Now,
		jsonOrNull(d.AlternateTitles), db.OrNull(d.QID), jsonOrNull(d.Series), sortCreator(e.Type, d.Creators),
	})
	shelve(tx, e, formerSeries, ordinal)
	if outside(formerNames) || outside(d.Series) {
		if err := c.vouch(tx, e); err != nil {
			return err
		}
	}
	if err := c.credit(tx, e.ID, isNew, d.Credits); err != nil {
		return err
	}
	if c.hooks.Described(tx, *e, d); inVault {
		return c.hooks.DescribedInVault(tx, *e)
	}
	return nil
}

// sortCreator is nil for the types that are never listed by creator, which keeps them out of that index.
func sortCreator(t Type, creators []string) any {
	if t != Album && t != Audiobook {
		return nil
	}
	return fold.SortKey(strings.Join(creators, " "))
}

func jsonOrNull[T any](list []T) any {
	if len(list) == 0 {
		return nil
	}
	return db.JSON(list)
}

// SetArtwork names the pictures by which a known Work is shown, and reports whether they are others than before.
func SetArtwork(tx *db.Tx, work, cover, backdrop db.ID) bool {
	return 0 < tx.Exec(`
		UPDATE works SET artwork_id = ?2, backdrop_id = ?3
		WHERE id = ?1 AND (artwork_id IS NOT ?2 OR backdrop_id IS NOT ?3)`, work, cover, backdrop)
}

// NoteArrival brings the show of a new episode back to Recently Added, unless
// the episode is hidden from some who see the show.
func NoteArrival(tx *db.Tx, episode *Entry) {
	tx.Exec(`
		UPDATE works SET added_at = ?1
		WHERE id = (SELECT parent_id FROM works WHERE id = ?2) AND rating_age = ?3 AND added_at <> ?1`,
		tx.Now, episode.ParentID, episode.RatingAge)
}
