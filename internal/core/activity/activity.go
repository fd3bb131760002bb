// Package activity keeps the Activity log: what Alcove did, for administrators to read. It never
// tells of the Vault, of what a Personal Space holds, or of what anyone watched, heard or read.
package activity

import (
	"cmp"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// Category is what the log is filtered by.
type Category string

// The categories.
const (
	Added Category = "added"
	// Changed is for what was moved, retagged or removed.
	Changed Category = "changed"
	Review  Category = "review"
	Problem Category = "problem"
	System  Category = "system"
)

// The kinds of entity that decide who sees an entry.
const (
	// Work and Folder give an entry its library. A Work's entry links to it.
	Work   = "Work"
	Folder = "Folder"
	// Titles has no id. It is for a count of titles, some of which a content limit may hide.
	Titles = "Titles"
	// SharedLibrary has the id of a household's space.
	SharedLibrary = "PersonalMedia"
)

// The log keeps no more entries than entriesKept, and none older than keptFor.
const (
	entriesKept = 500_000
	keptFor     = 90 * 24 * time.Hour
)

// Entry is one thing that Alcove did.
type Entry struct {
	// Action names it for programs, and for ever, such as MediaAdded.
	Action   string
	Category Category
	// Headline is a title, a file's name or a count. Detail is the sentence under it.
	Headline, Detail string
	EntityType       string
	EntityID         db.ID
	// LibraryID must be given for anything in a library, unless the entity is a Work or a Folder that still exists.
	LibraryID db.ID
	// ProfileID is who caused it, if a person did.
	ProfileID db.ID
	// Facts are stored as a JSON object.
	Facts any
	// At is when it happened, if that was not now.
	At time.Time
}

// Record adds an entry to the log, unless it is of a library in the Vault.
func Record(tx *db.Tx, e Entry) {
	var facts any
	if e.Facts != nil {
		facts = db.JSON(e.Facts)
	}
	tx.Exec(`
		INSERT INTO main.system_activity
			(occurred_at, action_type, category, collection_name, detail, entity_type, entity_id, profile_id, changes_json, library_id)
		SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, its.library FROM (SELECT coalesce(?10,
			(SELECT library_id FROM main.works WHERE id = ?7), (SELECT library_id FROM main.library_folders WHERE id = ?7)) AS library) its
		WHERE NOT EXISTS (SELECT 1 FROM main.vault_libraries WHERE library_id = its.library)`,
		cmp.Or(e.At, tx.Now), e.Action, e.Category, e.Headline, db.OrNull(e.Detail), db.OrNull(e.EntityType), e.EntityID, e.ProfileID, facts, e.LibraryID)
}

// Count gives "1 film" or "1,204 films".
func Count(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return message.NewPrinter(language.BritishEnglish).Sprintf("%d %s", count, noun)
}

// Prune forgets the oldest entries.
func Prune(tx *db.Tx) {
	tx.Exec(`DELETE FROM system_activity WHERE occurred_at < ?`, tx.Now.Add(-keptFor))
	tx.Exec(`DELETE FROM system_activity WHERE id <= (SELECT id FROM system_activity ORDER BY id DESC LIMIT 1 OFFSET ?)`, entriesKept)
}

// Forget removes the entries about some entities, as for a title that is deleted.
func Forget(tx *db.Tx, entities []db.ID) {
	tx.Exec(`DELETE FROM main.system_activity WHERE entity_id IN (SELECT unhex(value) FROM json_each(?))`, db.IDs(entities))
}
