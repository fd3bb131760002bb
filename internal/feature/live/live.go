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
	look, keepAlive := time.Tick(lookEvery), time.Tick(keepAliveEvery)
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
		case <-look:
			after, err = sendSince(ctx, call, after)
		}
	}
}

// sendSince looks up the caller's rights afresh, so that a stream that was opened
// before they were taken away tells nothing after.
func sendSince(ctx context.Context, call *access.Call, after int64) (int64, error) {
	newest, err := events.Newest(call.Read(ctx))
	if err != nil || newest <= after {
		return after, err
	}
	viewer, err := call.Refreshed(ctx)
	if err != nil {
		return after, err
	}
	if !viewer.SignedIn() {
		return after, io.EOF
	}
	through := min(newest, after+eventsAtOnce)
	happened, err := events.Between(viewer.Read(ctx), after, through)
	for _, event := range happened {
		data, err := json.Marshal(event)
		if err == nil {
			_, err = fmt.Fprintf(call.Response, "id: %s\nevent: %s\ndata: %s\n\n", event.ID, event.Type, data)
		}
		if err != nil {
			return after, err
		}
	}
	return through, err
}
