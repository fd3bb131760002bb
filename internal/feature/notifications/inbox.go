package notifications

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// Notification is a line of the inbox.
type Notification struct {
	ID        db.ID     `json:"id"`
	Event     string    `json:"event"`
	Title     string    `json:"title"`
	Body      string    `json:"body" doc:"That of the latest time."`
	Count     int       `json:"count" doc:"How often it happened, each time within ten minutes of the last."`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
	Read      bool      `json:"read" doc:"By any administrator."`
}

func listInbox(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[Notification], err error) {
	var after Notification
	if _, err := in.After(&[]any{&after.UpdatedAt, &after.ID}); err != nil {
		return page, err
	}
	lines, err := db.Collect(call.Read(ctx).Query(`
		SELECT id, event_id, title, body, occurrence_count, created_at, updated_at, read_at IS NOT NULL FROM notifications
		WHERE (updated_at, id) < (coalesce(?, 'now'), coalesce(?, x'')) ORDER BY updated_at DESC, id DESC LIMIT CAST(? AS INTEGER)`,
		after.UpdatedAt, after.ID, in.Limit+1),
		func(n *Notification) []any {
			return []any{&n.ID, &n.Event, &n.Title, &n.Body, &n.Count, &n.CreatedAt, &n.UpdatedAt, &n.Read}
		})
	return httpx.NewPage(in.Paging, lines, func(n Notification) any { return []any{n.UpdatedAt, n.ID} }), err
}

// UnreadNotifications counts them.
type UnreadNotifications struct {
	Count int `json:"count"`
}

func countUnread(ctx context.Context, call *access.Call, _ *struct{}) (unread UnreadNotifications, err error) {
	err = call.Read(ctx).Query(`SELECT count(*) FROM notifications WHERE read_at IS NULL`).Scan(&unread.Count)
	return unread, err
}

// InboxRead says how far the inbox has been read.
type InboxRead struct {
	Through time.Time `json:"through" doc:"The newest updated_at that was seen, so that what came since stays unread."`
}

func markAllRead(ctx context.Context, call *access.Call, in *struct{ Body InboxRead }) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		tx.Exec(`UPDATE main.notifications SET read_at = ? WHERE read_at IS NULL AND updated_at <= ?`, tx.Now, in.Body.Through)
		return nil
	})
}

// NotificationMark says whether one has been read.
type NotificationMark struct {
	Read bool `json:"read"`
}

func markOne(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body NotificationMark
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if tx.Exec(`UPDATE main.notifications SET read_at = iif(?, ?, NULL) WHERE id = ?`, in.Body.Read, tx.Now, in.ID) == 0 {
			return db.ErrNoRows
		}
		return nil
	})
}
