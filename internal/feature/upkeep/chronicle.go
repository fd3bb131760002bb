package upkeep

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

const (
	chronicledKey = "chronicled_through"
	// namedUpTo is how many of a kind get an entry each. More get one between them, with their count.
	namedUpTo     = 10
	waitsForScans = 10 * time.Minute
)

// bookmark is a place in the event list, among the problem files and among View's items.
type bookmark struct {
	Event   int64  `json:"event"`
	Problem *db.ID `json:"problem"`
	Item    *db.ID `json:"item"`
}

// chronicleBetweenScans waits a while for a scan to end, so that what it found is told together.
func (u *Upkeep) chronicleBetweenScans() func(context.Context) error {
	last := time.Now()
	return func(ctx context.Context) error {
		for _, lane := range []jobs.Lane{jobs.Scanning, jobs.View} {
			if busy, err := jobs.Busy(u.Store.Read(ctx), lane); err != nil || (busy && time.Since(last) < waitsForScans) {
				return err
			}
		}
		last = time.Now()
		return u.Chronicle(ctx)
	}
}

// Chronicle writes the entries for what scans and lookups have done since it last ran. Those
// write none themselves, so that a first scan is neither slowed nor told of title by title.
func (u *Upkeep) Chronicle(ctx context.Context) error {
	u.chronicling.Lock()
	defer u.chronicling.Unlock()
	if newest, err := events.Newest(u.Store.Read(ctx)); err != nil || newest == u.lookedThrough.Event {
		return err
	}
	var from, to bookmark
	var entries []activity.Entry
	err := u.Store.ReadTogether(ctx, "", func(read db.Reader) error {
		kept, err := db.Recall(read, chronicledKey)
		err = cmp.Or(err, json.Unmarshal([]byte(cmp.Or(kept, "{}")), &from), read.Query(`
			SELECT (SELECT max(sequence) FROM application_events), (SELECT max(id) FROM ingestion_log), (SELECT max(id) FROM local_items)`).
			Scan(&to.Event, &to.Problem, &to.Item))
		from = from.orLater(u.lookedThrough)
		to = to.orLater(from)
		for _, gather := range []func(db.Reader, bookmark) ([]activity.Entry, error){titleEntries, problemEntries, folderEntries, sharedEntries} {
			more, failure := gather(read, from)
			entries, err = append(entries, more...), cmp.Or(err, failure)
		}
		return err
	})
	if err == nil && len(entries) > 0 {
		err = u.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			for _, entry := range entries {
				activity.Record(tx, entry)
			}
			encoded, err := json.Marshal(to)
			db.Revise(tx, chronicledKey, string(encoded))
			return err
		})
	}
	if err == nil {
		u.lookedThrough = to
	}
	return err
}

// orLater keeps a bookmark from going back, as when the newest row is deleted.
func (b bookmark) orLater(other bookmark) bookmark {
	return bookmark{max(b.Event, other.Event), later(b.Problem, other.Problem), later(b.Item, other.Item)}
}

func later(a, b *db.ID) *db.ID {
	if a == nil || (b != nil && b.Compare(*a) > 0) {
		return b
	}
	return a
}

func titleEntries(read db.Reader, from bookmark) (entries []activity.Entry, err error) {
	tellings := map[string]activity.Entry{
		"library.item_added":       {Action: "MediaAdded", Category: activity.Added, Detail: "Added to %s."},
		"library.item_removed":     {Action: "MediaRemoved", Category: activity.Changed, Detail: "No longer in %s."},
		"metadata.review_required": {Action: "ReviewNeeded", Category: activity.Review, Detail: "Waiting for a review, in %s."},
	}
	err = read.Query(`
		SELECT e.event_type, e.occurred_at, e.library_id, coalesce(l.name, 'a library that has been removed'), e.kind, e.alike, e.subject_id,
			concat_ws(': ', (SELECT coalesce(show.title, parent.title) FROM works w JOIN works parent ON parent.id = w.parent_id
				LEFT JOIN works show ON show.id = parent.parent_id WHERE w.id = e.subject_id), e.payload ->> 'title')
		FROM (
			SELECT *, count(*) OVER alike AS alike, max(sequence) OVER alike AS last
			FROM (SELECT *, coalesce(payload ->> 'type', 'title') AS kind FROM application_events
				WHERE sequence > ?1 AND event_type IN (SELECT key FROM json_each(?2)))
			WINDOW alike AS (PARTITION BY event_type, library_id, kind)) e
		LEFT JOIN libraries l ON l.id = e.library_id
		WHERE e.alike <= ?3 OR e.sequence = e.last ORDER BY e.sequence`, from.Event, db.JSON(tellings), namedUpTo).Each(func(row db.Row) error {
		e := activity.Entry{EntityType: activity.Work}
		var eventType, library, kind string
		var alike int
		err := row.Scan(&eventType, &e.At, &e.LibraryID, &library, &kind, &alike, &e.EntityID, &e.Headline)
		told, count := tellings[eventType], 1
		if alike > namedUpTo {
			count, e.EntityType, e.EntityID, e.Headline = alike, activity.Titles, db.ID{}, activity.Count(alike, strings.Replace(kind, "movie", "film", 1))
		}
		e.Action, e.Category, e.Detail, e.Facts = told.Action, told.Category, fmt.Sprintf(told.Detail, library), map[string]any{"type": kind, "count": count}
		entries = append(entries, e)
		return err
	})
	return entries, err
}

func problemEntries(read db.Reader, from bookmark) (entries []activity.Entry, err error) {
	err = read.Query(`
		SELECT created_at, folder_id, library_id, path, alike, name, outcome_reason FROM (
			SELECT l.id, l.created_at, d.folder_id, f.library_id, f.path, coalesce(nullif(l.file_name, ''), d.path) AS name, l.outcome_reason,
				count(*) OVER alike AS alike, max(l.id) OVER alike AS last
			FROM ingestion_log l CROSS JOIN library_directories d ON d.id = l.directory_id CROSS JOIN library_folders f ON f.id = d.folder_id
			WHERE l.id > coalesce(?1, x'') WINDOW alike AS (PARTITION BY d.folder_id))
		WHERE alike <= ?2 OR id = last ORDER BY id`, from.Problem, namedUpTo).Each(func(row db.Row) error {
		e := activity.Entry{Action: "MediaFailed", Category: activity.Problem, EntityType: activity.Folder}
		var folder string
		var alike int
		err := row.Scan(&e.At, &e.EntityID, &e.LibraryID, &folder, &alike, &e.Headline, &e.Detail)
		if alike > namedUpTo {
			e.Headline, e.Detail = activity.Count(alike, "file"), "Could not be read, in "+folder+". Problems lists each, with the reason."
		}
		entries = append(entries, e)
		return err
	})
	return entries, err
}

// folderEntries tells of drives that went away, scans that failed, and files that a scan found changed or moved.
func folderEntries(read db.Reader, from bookmark) (entries []activity.Entry, err error) {
	err = read.Query(`
		SELECT max(e.occurred_at), f.id, f.path, e.payload ->> 'reason' AS reason, sum(e.payload ->> 'changed'), sum(e.payload ->> 'moved')
		FROM application_events e CROSS JOIN library_folders f ON f.id = e.subject_id
		WHERE e.sequence > ? AND e.subject_type = 'folder' AND e.event_type IN ('ingestion.completed', 'ingestion.failed')
		GROUP BY f.id, reason`, from.Event).Each(func(row db.Row) error {
		about := activity.Entry{EntityType: activity.Folder}
		var path, reason string
		var changed, moved int
		err := row.Scan(&about.At, &about.EntityID, &path, &reason, &changed, &moved)
		tell := func(happened bool, action string, category activity.Category, headline, detail string) {
			if e := about; happened {
				e.Action, e.Category, e.Headline, e.Detail = action, category, headline, detail
				entries = append(entries, e)
			}
		}
		tell(reason == "offline", "FolderOffline", activity.Problem, "Drive offline", path+" cannot be reached. Nothing in it has been forgotten.")
		tell(reason == "error", "ScanFailed", activity.Problem, "A scan failed", path+" was not scanned to the end. The server’s log says why.")
		tell(changed > 0, "MediaChanged", activity.Changed, activity.Count(changed, "file"), "Changed, and read again, in "+path+".")
		tell(moved > 0, "MediaMoved", activity.Changed, activity.Count(moved, "file"), "Found under another name, or in another place, in "+path+".")
		return err
	})
	return entries, err
}

// sharedEntries counts what has come into each Shared Library. A Personal Space's are not even counted.
func sharedEntries(read db.Reader, from bookmark) (entries []activity.Entry, err error) {
	err = read.Query(`
		SELECT max(created_at), space_id, media_kind, count(*) FROM local_items
		WHERE id > coalesce(?, x'') AND +space_id IN (SELECT id FROM households) GROUP BY +space_id, media_kind`, from.Item).Each(func(row db.Row) error {
		e := activity.Entry{Action: "PersonalMediaAdded", Category: activity.Added, EntityType: activity.SharedLibrary, Detail: "Added to the Shared Library."}
		var kind string
		var count int
		err := row.Scan(&e.At, &e.EntityID, &kind, &count)
		e.Headline, e.Facts = activity.Count(count, strings.Replace(kind, "image", "photo", 1)), map[string]any{"type": kind, "count": count}
		entries = append(entries, e)
		return err
	})
	return entries, err
}
