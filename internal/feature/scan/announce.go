package scan

import (
	"fmt"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

const progressEvery = 30 * time.Second

func subjectOf(folder library.Folder) events.Subject {
	return events.Subject{Type: "folder", ID: folder.ID}
}

// touch announces a folder's scan the first time that it has something to store, and then its progress now and again.
func (f *folderScan) touch(tx *db.Tx) {
	audience := events.Audience{LibraryID: f.LibraryID}
	switch {
	case !f.announced:
		events.Append(tx, "ingestion.started", subjectOf(f.Folder), audience, struct{}{})
	case tx.Now.Sub(f.lastHeard) >= progressEvery:
		events.Append(tx, "ingestion.progress", subjectOf(f.Folder), audience, f.counts.snapshot())
	default:
		return
	}
	f.announced, f.lastHeard = true, tx.Now
}

func announceEnd(tx *db.Tx, folder library.Folder, c Counts) error {
	return raise(tx, notify.IngestionCompleted, folder, c,
		fmt.Sprintf("%s was scanned: %d added, %d changed, %d moved, %d missing, %d failed.", folder.Path, c.Added, c.Changed, c.Moved, c.Missing, c.Failed))
}

func announceFailure(tx *db.Tx, folder library.Folder, reason string) error {
	body := fmt.Sprintf("The scan of %s stopped short. The server's log has the cause.", folder.Path)
	if reason == "offline" {
		body = fmt.Sprintf("The drive with %s is offline. Nothing has been removed.", folder.Path)
	}
	return raise(tx, notify.IngestionFailed, folder, map[string]string{"reason": reason}, body)
}

func raise(tx *db.Tx, event notify.Event, folder library.Folder, payload any, body string) error {
	return notify.Raise(tx, notify.Message{
		Event: event, About: folder.ID.String(), Body: body, LibraryID: folder.LibraryID, Subject: subjectOf(folder), Payload: payload,
	})
}
