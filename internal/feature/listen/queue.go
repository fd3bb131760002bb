// Package listen keeps each person's queue, so that any of their browsers can carry on with it.
package listen

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// AddRoutes adds the routes of the queue.
func AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/queue", "get-queue", "Get your queue"), func(ctx context.Context, call *access.Call, _ *struct{}) (Queue, error) {
		return Get(call.WithUnmatched().Read(ctx))
	})
	access.Action(r, op("PUT /api/v1/queue", "put-queue", "Replace your queue"), func(ctx context.Context, call *access.Call, in *struct{ Body NewQueue }) error {
		return Replace(ctx, call, in.Body, "Alcove")
	})
}

// Transport is how a queue is being played.
type Transport struct {
	Current  int    `json:"current" minimum:"0" doc:"The index of the entry that is playing. The place within it is that title's progress."`
	Repeat   string `json:"repeat" enum:"off,all,one"`
	Shuffled bool   `json:"shuffled"`
}

// Queue is what a person is listening to.
type Queue struct {
	Entries []QueueEntry `json:"entries" doc:"In playing order."`
	Transport
	// Both are zero for an empty queue.
	ChangedAt time.Time `json:"-"`
	ChangedBy string    `json:"-"`
}

// QueueEntry is one song or audiobook in a queue.
type QueueEntry struct {
	Place int        `json:"place" doc:"Orders the entries when the queue is not shuffled."`
	Work  shelf.Work `json:"work"`
}

// NewQueue replaces a queue.
type NewQueue struct {
	Entries []NewQueueEntry `json:"entries" maxItems:"10000" doc:"In playing order. Any that is not a song or an audiobook of yours is left out."`
	Transport
}

// NewQueueEntry is an entry by the id of its title.
type NewQueueEntry struct {
	Place  int   `json:"place" minimum:"0"`
	WorkID db.ID `json:"work_id"`
}

// Get returns the queue of the person that read belongs to.
func Get(read db.Reader) (Queue, error) {
	q := Queue{Entries: []QueueEntry{}, Transport: Transport{Repeat: "off"}}
	var ids []db.ID
	var places []int
	// Where the current entry is hidden or has gone, the one after it takes its turn. It leaves no gap among the places.
	err := read.Query(`
		SELECT s.updated_at, s.changed_by, s.repeat_mode, s.is_shuffled, i.sort_order < s.current_order, rank() OVER (ORDER BY i.place) - 1, i.work_id
		FROM player_sessions s CROSS JOIN player_queue_items i ON i.profile_id = s.profile_id ORDER BY i.sort_order`).
		Each(func(row db.Row) error {
			var past bool
			var e NewQueueEntry
			err := row.Scan(&q.ChangedAt, &q.ChangedBy, &q.Repeat, &q.Shuffled, &past, &e.Place, &e.WorkID)
			if ids, places = append(ids, e.WorkID), append(places, e.Place); past {
				q.Current++
			}
			return err
		})
	if err != nil {
		return q, err
	}
	works, err := shelf.Works(read, ids)
	for i, id := range ids {
		if len(works) > 0 && works[0].ID == id {
			q.Entries, works = append(q.Entries, QueueEntry{places[i], works[0]}), works[1:]
		}
	}
	q.Current = max(min(q.Current, len(q.Entries)-1), 0)
	return q, err
}

// Replace makes q the caller's queue. by names the app that has changed it.
func Replace(ctx context.Context, call *access.Call, q NewQueue, by string) error {
	profile := call.Profile.ID
	places := map[int]bool{}
	for _, e := range q.Entries {
		if places[e.Place] {
			return problem.Invalid("Two entries have the place %d. Each needs its own.", e.Place)
		}
		places[e.Place] = true
	}
	if q.Current >= max(len(q.Entries), 1) {
		return problem.Invalid("There is no entry %d to be the current one: they are counted from 0, and there are %d.", q.Current, len(q.Entries))
	}
	return call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		before := Queue{ChangedAt: tx.Now, ChangedBy: by}
		if _, err := tx.Query(`SELECT updated_at, changed_by FROM player_sessions`).Find(&before.ChangedAt, &before.ChangedBy); err != nil {
			return err
		}
		tx.Exec(`DELETE FROM player_sessions WHERE profile_id = ?`, profile)
		tx.Exec(`INSERT INTO player_sessions VALUES (?, ?, ?, ?, ?, ?)`, profile, q.Current, q.Repeat, q.Shuffled, by, tx.Now)
		tx.Exec(`
			INSERT INTO player_queue_items (profile_id, sort_order, place, work_id)
			SELECT ?1, e.key, e.value ->> 'place', w.id FROM json_each(?2) e
			CROSS JOIN works w ON w.id = unhex(e.value ->> 'work_id', '-') WHERE +w.work_type IN ('track', 'audiobook')`,
			profile, db.JSON(q.Entries))
		// Other apps and devices are told when the queue changed, which must not tell them when the Vault was open.
		hasVaultSongs := tx.Exec(`
			UPDATE player_sessions SET updated_at = ?2, changed_by = ?3 WHERE profile_id = ?1 AND EXISTS (
				SELECT 1 FROM player_queue_items i CROSS JOIN main.works w ON w.id = i.work_id CROSS JOIN vault_libraries v ON v.library_id = w.library_id)`,
			profile, before.ChangedAt, before.ChangedBy) > 0
		if !hasVaultSongs {
			events.Append(tx, "queue.changed", events.Subject{Type: "profile", ID: profile}, events.Audience{ProfileID: profile}, struct{}{})
		}
		return nil
	})
}

// Merge keeps one Work's places in everyone's queues for another.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`UPDATE player_queue_items SET work_id = ?2 WHERE work_id = ?1`, from, into)
}
