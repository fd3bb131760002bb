package catalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// SeriesName is one way in which a Series is known.
//
// A title with a QID for its Series stands on that shelf. One with only a
// provider's key, or only a name, follows any title that has both that and
// something stronger. So a Series stays whole when only some of it is
// identified, and which shelf a title is on never depends on what came first.
type SeriesName struct {
	Key   string `json:"key"`
	Title string `json:"title"`
	// Outside is true of a QID or a provider's key, and false of a folded name.
	Outside bool `json:"outside,omitempty"`
}

// SeriesCalled is a Series known only by name. A year tells apart runs of a comic.
func SeriesCalled(title string, year int) SeriesName {
	key := fold.Key(title)
	if year != 0 {
		key += " " + strconv.Itoa(year)
	}
	return SeriesName{Key: key, Title: title}
}

var seriesFiller = []string{
	"the", "a", "and", "of", "series", "collection", "trilogy", "saga", "chronicles", "cycle", "sequence", "novels", "books", "films", "film",
}

// SameSeries compares two names, overlooking what is in brackets and the words by which catalogues call a thing a Series.
func SameSeries(a, b string) bool {
	plain := func(title string) string {
		title, _, _ = strings.Cut(title, " (")
		return strings.Join(slices.DeleteFunc(strings.Fields(fold.Text(title)), func(word string) bool { return slices.Contains(seriesFiller, word) }), "")
	}
	return a != "" && (fold.Key(a) == fold.Key(b) || (plain(a) != "" && plain(a) == plain(b)))
}

func (n SeriesName) isQID() bool { return n.Outside && strings.HasPrefix(n.Key, "Q") }

func outside(names []SeriesName) bool { return len(names) > 0 && names[0].Outside }

// strongestFor returns the name that others vouch to be the same Series as key,
// or the zero name: a QID before a provider's key, and then the lowest.
func strongestFor(read db.Reader, t Type, key string) (name SeriesName, err error) {
	// A name may lead to a provider's key, and that to a QID.
	for found := true; found && err == nil && !name.isQID(); key = name.Key {
		found, err = read.Query(`
			SELECT series_key, min(title), true FROM series_aliases WHERE media_type = ? AND alias_key = ?
			GROUP BY series_key ORDER BY series_key NOT GLOB 'Q*', length(series_key), series_key`, t.MediaType(), key).
			Find(&name.Key, &name.Title, &name.Outside)
	}
	return name, err
}

// ensureSeries returns the shelf that a Work's names lead to, if it has any. A book
// Series and an audiobook Series of one name are two shelves.
func (c *Catalog) ensureSeries(tx *db.Tx, e *Entry) (id db.ID, err error) {
	if len(e.SeriesNames) == 0 {
		return id, nil
	}
	name := e.SeriesNames[0]
	if !name.isQID() {
		stronger, err := strongestFor(tx, e.Type, name.Key)
		if err != nil {
			return id, err
		}
		name = cmp.Or(stronger, name)
	}
	if name.Outside {
		c.promote(tx, e, name)
	}
	return c.EnsureSeries(tx, e.Type, name)
}

// promote gives a stronger key to the shelf that a weaker one had made, if it has
// no shelf yet. The Series keeps its address, and those who were put there by hand.
func (c *Catalog) promote(tx *db.Tx, e *Entry, name SeriesName) {
	keys := []string{name.Key}
	for _, weaker := range e.SeriesNames {
		keys = append(keys, weaker.Key)
	}
	var searchKey int64
	changed, _ := tx.Query(`
		UPDATE collections SET match_key = ?3, title = ?4, sort_title = ?5, updated_at = ?6
		WHERE id = (
			SELECT c.id FROM json_each(?2) known CROSS JOIN collections c ON c.media_type = ?1 AND c.match_key = known.value
			ORDER BY known.key LIMIT 1)
		AND (match_key <> ?3 OR (?7 AND title <> ?4))
		RETURNING search_key`,
		e.Type.MediaType(), db.JSON(keys), name.Key, name.Title, fold.SortKey(name.Title), tx.Now, name == e.SeriesNames[0]).
		Find(&searchKey) // a failure sticks to tx
	if changed {
		c.hooks.CollectionNamed(tx, searchKey, name.Title)
	}
}

// EnsureSeries returns the shelf of exactly that key. A new one must be given a Work before tx ends.
func (c *Catalog) EnsureSeries(tx *db.Tx, t Type, name SeriesName) (id db.ID, err error) {
	if id, err = FindSeries(tx, t, name.Key); !id.IsZero() || err != nil {
		return id, err
	}
	id = db.NewID()
	tx.Exec(`
		INSERT INTO collections (id, collection_type, media_type, match_key, title, sort_title, created_at, updated_at)
		VALUES (?1, 'Series', ?2, ?3, ?4, ?5, ?6, ?6)`, id, t.MediaType(), name.Key, name.Title, fold.SortKey(name.Title), tx.Now)
	c.hooks.CollectionNamed(tx, tx.LastRowID(), name.Title)
	return id, nil
}

// FindSeries returns the shelf of that key, or zero.
func FindSeries(read db.Reader, t Type, key string) (id db.ID, err error) {
	_, err = read.Query(`SELECT id FROM collections WHERE media_type = ? AND match_key = ?`, t.MediaType(), key).Find(&id)
	return id, err
}

// vouch records that a Work's weaker names mean its strongest, and moves those who follow them.
func (c *Catalog) vouch(tx *db.Tx, e *Entry) error {
	keys, err := db.Column[string](tx.Query(`SELECT alias_key FROM series_aliases WHERE work_id = ?`, e.ID))
	if err != nil {
		return err
	}
	var weaker []SeriesName
	if outside(e.SeriesNames) && !e.SeriesLocked {
		weaker = e.SeriesNames[1:]
	}
	for _, name := range weaker {
		keys = append(keys, name.Key)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	before := make([]SeriesName, len(keys))
	for i, key := range keys {
		if before[i], err = strongestFor(tx, e.Type, key); err != nil {
			return err
		}
	}
	tx.Exec(`DELETE FROM series_aliases WHERE work_id = ?`, e.ID)
	for _, name := range weaker {
		tx.Exec(`INSERT INTO series_aliases VALUES (?, ?, ?, ?, ?)`, e.Type.MediaType(), name.Key, e.SeriesNames[0].Key, e.SeriesNames[0].Title, e.ID)
	}
	var disturbed []string
	for i, key := range keys {
		after, err := strongestFor(tx, e.Type, key)
		if err != nil {
			return err
		}
		if after.Key != before[i].Key {
			disturbed = append(disturbed, key, before[i].Key, after.Key)
		}
	}
	return c.reshelve(tx, e, disturbed)
}

// reshelve finds a shelf again for each Work on the shelves of these keys.
func (c *Catalog) reshelve(tx *db.Tx, cause *Entry, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	standing, err := db.Collect(tx.Query(selectEntry+`
		WHERE NOT series_placement_locked AND collection_id IN (
			SELECT id FROM collections WHERE media_type = ? AND match_key IN (SELECT value FROM json_each(?)))`,
		cause.Type.MediaType(), db.JSON(keys)), (*Entry).fields)
	for _, work := range standing {
		series, err := c.ensureSeries(tx, &work)
		if err != nil {
			return err
		}
		if series != work.SeriesID {
			moveToSeries(tx, &work, series)
		}
		if work.ID == cause.ID {
			cause.SeriesID = series
		}
	}
	return err
}

func moveToSeries(tx *db.Tx, e *Entry, series db.ID) {
	former := e.SeriesID
	e.SeriesID = series
	var ordinal float64
	_ = tx.Query(`UPDATE works SET collection_id = ? WHERE id = ? RETURNING ordinal_sort`, series, e.ID).Scan(&ordinal) // a failure sticks to tx
	shelve(tx, e, former, ordinal)
	NoteChange(tx, e)
}

// LockSeries puts a Work on a shelf, or on none, where nothing automatic moves it.
// Like UnlockSeries, it is followed by an update of the Work.
func LockSeries(tx *db.Tx, e *Entry, series db.ID) {
	e.SeriesLocked = true
	tx.Exec(`UPDATE works SET series_placement_locked = 1 WHERE id = ?`, e.ID)
	moveToSeries(tx, e, series)
}

// UnlockSeries lets a Work's sources place it again.
func UnlockSeries(tx *db.Tx, e *Entry) {
	e.SeriesLocked = false
	tx.Exec(`UPDATE works SET series_placement_locked = 0 WHERE id = ?`, e.ID)
}

// shelve moves a Work from its former Series to its present one. Either may be none.
func shelve(tx *db.Tx, e *Entry, former db.ID, ordinal float64) {
	if !former.IsZero() {
		tx.Exec(`DELETE FROM collection_items WHERE work_id = ? AND +collection_id = ?`, e.ID, former)
		dropSeriesIfEmpty(tx, former)
	}
	if !e.SeriesID.IsZero() {
		tx.Exec(`INSERT INTO collection_items (collection_id, work_id, sort_order) VALUES (?, ?, ?)`,
			e.SeriesID, e.ID, ordinal)
	}
}

func dropSeriesIfEmpty(tx *db.Tx, series db.ID) {
	tx.Exec(`DELETE FROM collections WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM works WHERE collection_id = ?1)`, series)
}
