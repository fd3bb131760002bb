package view

import (
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Origin says who put a tag or a person's name on an item.
type Origin string

// The origins. What a file says never replaces either of the others.
const (
	FromFile   Origin = "file"
	FromPerson Origin = "person"
	// Removed keeps a name off, though the file has it.
	Removed Origin = "removed"
)

// NameKey is the same for a tag or a person's name in any letter case, in any script.
func NameKey(name string) string {
	return cases.Fold().String(norm.NFC.String(strings.Join(strings.Fields(name), " ")))
}

// Tag puts a tag on an item, or takes it off. Call Reindex afterwards.
func Tag(tx *db.Tx, item db.ID, name string, origin Origin) {
	tx.Exec(`INSERT OR IGNORE INTO tags VALUES (?, ?, ?, ?)`, db.NewID(), name, NameKey(name), tx.Now)
	tx.Exec(`
		INSERT INTO local_item_tag_links SELECT ?1, id, ?3, ?4 FROM main.tags WHERE match_key = ?2
		ON CONFLICT DO UPDATE SET name = ?3, source = ?4 WHERE ?4 <> 'file'`, item, NameKey(name), name, origin)
}

// Untag takes a tag off an item that has it, so that neither its file nor a rule puts it back.
func Untag(tx *db.Tx, item db.ID, name string) {
	tx.Exec(`UPDATE local_item_tag_links SET source = 'removed' WHERE item_id = ? AND tag_id = (SELECT id FROM main.tags WHERE match_key = ?)`, item, NameKey(name))
}

// RenameTag gives a tag another name on all of a space's items. Where a person took it off, it stays off under that name too.
func RenameTag(tx *db.Tx, space db.ID, from, to string) {
	tx.Exec(`INSERT OR IGNORE INTO tags VALUES (?, ?, ?, ?)`, db.NewID(), to, NameKey(to), tx.Now)
	tx.Exec(`
		INSERT INTO local_item_tag_links
		SELECT l.item_id, (SELECT id FROM main.tags WHERE match_key = ?3), ?4, iif(l.source = 'removed', 'removed', 'person')
		FROM main.tags g CROSS JOIN main.local_item_tag_links l ON l.tag_id = g.id CROSS JOIN main.local_items i ON i.id = l.item_id
		WHERE g.match_key = ?2 AND +i.space_id = ?1
		ON CONFLICT DO UPDATE SET name = excluded.name, source = excluded.source WHERE excluded.source <> 'removed'`, space, NameKey(from), NameKey(to), to)
	if NameKey(from) != NameKey(to) {
		ForgetTag(tx, space, from)
	}
}

// ForgetTag takes a tag off all of a space's items. A rule may put it on a document again, but no photo's file can.
func ForgetTag(tx *db.Tx, space db.ID, name string) {
	const inSpace = ` WHERE tag_id = (SELECT id FROM main.tags WHERE match_key = ?) AND EXISTS (SELECT 1 FROM main.local_items WHERE id = item_id AND +space_id = ?`
	tx.Exec(`DELETE FROM local_item_tag_links`+inSpace+` AND +content_kind = 'documents')`, NameKey(name), space)
	tx.Exec(`UPDATE local_item_tag_links SET source = 'removed'`+inSpace+`)`, NameKey(name), space)
}

// NamePerson is Tag for someone who is in the picture.
func NamePerson(tx *db.Tx, item db.ID, name string, origin Origin) {
	tx.Exec(`
		INSERT INTO local_item_annotations VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET name = ?3, source = ?4 WHERE ?4 <> 'file'`, item, NameKey(name), name, origin)
}

// Reindex makes an item findable by all that is now known of it.
func Reindex(tx *db.Tx, item db.ID) error {
	if isDocument, err := reindexDocument(tx, item); isDocument || err != nil {
		return err
	}
	var key int64
	var text, day string
	found, err := tx.Query(`
		SELECT i.search_key, i.captured_day, concat_ws(' ', i.primary_file_name, coalesce(i.title, m.title), coalesce(i.description, m.description),
			m.camera, m.lens, m.town, m.region, m.country,
			(SELECT group_concat(name, ' ') FROM main.local_item_tag_links WHERE item_id = i.id AND source <> 'removed'),
			(SELECT group_concat(name, ' ') FROM main.local_item_annotations WHERE item_id = i.id AND source <> 'removed'))
		FROM main.local_items i CROSS JOIN main.local_item_metadata m ON m.item_id = i.id WHERE i.id = ?`, item).Find(&key, &day, &text)
	if found {
		taken, _ := time.Parse(time.DateOnly, day) // it was written so
		words := strings.Join(wordsOf(text+taken.Format(" 2 January 2006")), " ")
		// Rows that are written one after another make one segment of the index, rather than one each.
		tx.BeforeCommit(func() {
			tx.Exec(`INSERT OR REPLACE INTO local_item_search (rowid, words) SELECT search_key, ? FROM main.local_items WHERE search_key = ?`, words, key)
		})
	}
	return err
}

// wordsOf folds a text. In a script without spaces, each character is a word.
func wordsOf(text string) []string {
	var spaced strings.Builder
	for _, r := range fold.Text(text) {
		if fold.Unspaced(r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return strings.Fields(spaced.String())
}

// PruneTags forgets the tags that no item has.
func PruneTags(tx *db.Tx) {
	tx.Exec(`DELETE FROM tags WHERE NOT EXISTS (SELECT 1 FROM local_item_tag_links WHERE tag_id = tags.id)`)
}
