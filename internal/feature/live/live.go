// Package live tells an open page what has just happened, as server-sent events.
package live

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

const (
	lookEvery      = 300 * time.Millisecond
	checkEvery     = 2 * time.Second
	keepAliveEvery = 20 * time.Second
	eventsAtOnce   = 1000
)

// AddRoutes adds the event stream. Every stream ends when closing is closed.
func AddRoutes(r *access.Router, closing <-chan struct{}) {
	access.Stream(r, access.Operation{
		Route: "GET /api/v1/events", ID: "stream-events", Summary: "Follow what happens", Policy: access.SignedIn,
	}, "text/event-stream", func(ctx context.Context, call *access.Call, in *struct {
		LastEventID db.ID `header:"Last-Event-ID" doc:"Carry on after this event. From now, when absent or forgotten."`
	}) error {
		after, known, err := events.SequenceOf(call.Read(ctx), in.LastEventID)
		if err == nil && !known {
			after, err = events.Newest(call.Read(ctx))
		}
		if err != nil {
			return err
		}
		call.Response.Header().Set("Content-Type", "text/event-stream")
		call.Response.Header().Set("X-Accel-Buffering", "no")
		follow(ctx, call, after, closing)
		return nil
	})
}

// follow returns on any failure, and the browser then connects again.
func follow(ctx context.Context, call *access.Call, after int64, closing <-chan struct{}) {
	look, check, keepAlive := time.Tick(lookEvery), time.Tick(checkEvery), time.Tick(keepAliveEvery)
	_, err := io.WriteString(call.Response, ": connected\n\n")
	if err == nil {
		after, err = sendSince(ctx, call, after)
	}
	for err == nil && http.NewResponseController(call.Response).Flush() == nil {
		select {
		case <-ctx.Done():
			return
		case <-closing:
			return
		case <-keepAlive:
			_, err = io.WriteString(call.Response, ": still here\n\n")
		case <-check:
			err = recheck(ctx, call)
		case <-look:
			after, err = sendSince(ctx, call, after)
		}
	}
}

// recheck looks up the caller's rights afresh, and tells the page if they have changed.
// The stream ends with its sign-in.
func recheck(ctx context.Context, call *access.Call) error {
	before := call.Viewer
	viewer, err := before.Refreshed(ctx)
	if err != nil || viewer.Standing() == before.Standing() {
		return err
	}
	call.Viewer = viewer
	changed, err := events.Fleeting(call.Read(ctx), "access.changed", events.Subject{Type: "profile", ID: before.Profile.ID})
	if err == nil {
		err = send(call, changed)
	}
	if viewer.Profile.ID != before.Profile.ID {
		return io.EOF
	}
	return err
}

// sendSince tells nothing by rights that have been taken away since the stream was opened.
func sendSince(ctx context.Context, call *access.Call, after int64) (int64, error) {
	newest, err := events.Newest(call.Read(ctx))
	if err != nil || newest <= after {
		return after, err
	}
	if err := recheck(ctx, call); err != nil {
		return after, err
	}
	through := min(newest, after+eventsAtOnce)
	happened, err := events.Between(call.Read(ctx), after, through)
	for _, event := range happened {
		if err := send(call, event); err != nil {
			return after, err
		}
	}
	return through, err
}

// send gives an id only to an event that a stream can be carried on from.
func send(call *access.Call, event events.Event) error {
	var id string
	if event.Sequence != 0 {
		id = "id: " + event.ID.String() + "\n"
	}
	data, err := json.Marshal(event)
	if err == nil {
		_, err = fmt.Fprintf(call.Response, "%sevent: %s\ndata: %s\n\n", id, event.Type, data)
	}
	return err
}
