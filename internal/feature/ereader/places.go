package ereader

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// placesKept bounds what one profile's e-readers can have stored.
	placesKept = 10_000
	// A place that was made anywhere else comes from this device. KOReader passes over one that bears its own name and id.
	ownDevice, ownDeviceID = "Alcove", "alcove"
)

// Place is where someone is in a document, in an e-reader's terms.
type Place struct {
	// Position is an XPointer, or a page number.
	Position string
	// Share is from 0 to 1.
	Share            float64
	Device, DeviceID string
	At               time.Time
}

// sent is a Place as an e-reader sent it.
type sent struct {
	Place
	savedAs string
}

// SavePlace records a place as the web app does.
type SavePlace func(work db.ID, report progress.Report) (progress.Progress, error)

// sentPlaces returns the last place from each of the Viewer's e-readers, latest first.
func sentPlaces(read db.Reader, document string) ([]sent, error) {
	return db.Collect(read.Query(`
		SELECT position, share, device, device_id, updated_at, saved_as FROM ereader_places
		WHERE document = ? ORDER BY +updated_at DESC, device_id`, document),
		func(s *sent) []any { return []any{&s.Position, &s.Share, &s.Device, &s.DeviceID, &s.At, &s.savedAs} })
}

// signature differs between any two places.
func signature(p progress.Progress) string {
	written, _ := json.Marshal([]any{p.FileID, p.CFI, p.Page, p.Percent}) // a stored percentage is always a number
	return string(written)
}

// standing is all that is known of one person in one document.
type standing struct {
	sent []sent
	// title is nil, and saved zero, for a document that is not in the library as they see it.
	title *match
	saved progress.Progress
}

func standingIn(read db.Reader, document string) (s standing, err error) {
	if s.sent, err = sentPlaces(read, document); err != nil {
		return s, err
	}
	if s.title, err = findMatch(read, document); s.title != nil {
		s.saved, err = progress.Get(read, s.title.work)
	}
	return s, err
}

// ereaderLeads reports whether the last word on the place is an e-reader's, on this document.
func (s standing) ereaderLeads() bool {
	return len(s.sent) > 0 && (s.saved.UpdatedAt == nil || s.sent[0].savedAs == signature(s.saved) ||
		s.sent[0].savedAs == "" && s.sent[0].At.After(*s.saved.UpdatedAt))
}

// Push records an e-reader's place, and returns the time that it bears.
//
// KOReader sends its place whenever it sleeps, closes a book or is back online, before it asks for a newer one.
// So a place that it has sent before changes nothing, or it would undo what was read elsewhere meanwhile.
func Push(ctx context.Context, viewer *access.Viewer, document string, place Place, save SavePlace) (at time.Time, err error) {
	viewer = viewer.ListingUnmatched()
	s, err := standingIn(viewer.Read(ctx), document)
	if err != nil {
		return at, err
	}
	repeated := slices.IndexFunc(s.sent, func(p sent) bool { return p.DeviceID == place.DeviceID && p.Position == place.Position })
	newlyMatched := repeated == 0 && s.title != nil && s.sent[0].savedAs == "" && s.ereaderLeads()
	if repeated >= 0 && !newlyMatched {
		return s.sent[repeated].At, nil
	}
	var savedAs string
	if s.title != nil {
		saved, err := save(s.title.work, s.title.report(ctx, viewer, place))
		if err != nil {
			return at, err
		}
		savedAs = signature(saved)
	}
	err = viewer.Write(ctx, func(tx *db.Tx) error {
		// Of two places sent in one millisecond, the second must still be the later.
		if at = tx.Now; len(s.sent) > 0 && at.Sub(s.sent[0].At) < time.Millisecond {
			at = s.sent[0].At.Add(time.Millisecond)
		}
		tx.Exec(`INSERT OR REPLACE INTO ereader_places VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			viewer.Profile.ID, document, place.DeviceID, place.Device, place.Position, place.Share, savedAs, at)
		tx.Exec(`
			DELETE FROM ereader_places WHERE profile_id = ?1 AND updated_at <= (
				SELECT updated_at FROM ereader_places ORDER BY updated_at DESC LIMIT 1 OFFSET CAST(?2 AS INTEGER))`, viewer.Profile.ID, placesKept)
		return nil
	})
	return at, err
}

// Pull returns the place at which an e-reader should open a document, or nil if there is none.
// A place that cannot be put in its terms is never guessed at: it gets what an e-reader last sent.
func Pull(ctx context.Context, viewer *access.Viewer, document string) (*Place, error) {
	viewer = viewer.ListingUnmatched()
	s, err := standingIn(viewer.Read(ctx), document)
	if err != nil {
		return nil, err
	}
	var last *Place
	if len(s.sent) > 0 {
		last = &s.sent[0].Place
	}
	if s.saved.UpdatedAt != nil && !s.ereaderLeads() {
		if position := s.title.position(ctx, viewer, s.saved, last); position != "" {
			return &Place{position, s.saved.Percent / 100, ownDevice, ownDeviceID, *s.saved.UpdatedAt}, nil
		}
	}
	return last, nil
}
