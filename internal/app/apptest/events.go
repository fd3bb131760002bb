package apptest

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/platform/events"
)

// EventStream is an open GET /api/v1/events.
type EventStream struct {
	t     *testing.T
	lines *bufio.Scanner
}

type pipedReply struct {
	io.Writer
	header http.Header
}

func (r pipedReply) Header() http.Header { return r.header }
func (pipedReply) WriteHeader(int)       {}
func (pipedReply) Flush()                {}

// Follow opens the event stream, after the event with that id unless it is empty.
// Once it returns, nothing that happens is missed.
func (c *Client) Follow(lastEventID string) *EventStream {
	c.t.Helper()
	// The limit only keeps a failing test from hanging.
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	request := c.Request(http.MethodGet, "/api/v1/events", nil).WithContext(ctx)
	if lastEventID != "" {
		request.Header.Set("Last-Event-ID", lastEventID)
	}
	reader, writer := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		c.handler.ServeHTTP(pipedReply{writer, http.Header{}}, request)
		writer.CloseWithError(ctx.Err())
	}()
	c.t.Cleanup(func() {
		cancel()
		reader.Close()
		<-ended
	})
	stream := &EventStream{c.t, bufio.NewScanner(reader)}
	if stream.lines.Scan(); stream.lines.Text() != ": connected" {
		c.t.Fatalf("the event stream opened with %q", stream.lines.Text())
	}
	return stream
}

// Next waits for an event of the list. It returns false if the server ends the stream.
func (s *EventStream) Next() (event events.Event, open bool) {
	s.t.Helper()
	for {
		if event, open = s.read(); event.Type != accessChanged {
			return event, open
		}
	}
}

// UntilAccessChanges waits to be told of that.
func (s *EventStream) UntilAccessChanges() {
	s.t.Helper()
	for event, open := s.read(); event.Type != accessChanged; event, open = s.read() {
		if !open {
			s.t.Fatal("the event stream ended, and told of no change of access")
		}
	}
}

const accessChanged = "access.changed"

func (s *EventStream) read() (event events.Event, open bool) {
	s.t.Helper()
	fields := map[string]string{}
	for s.lines.Scan() {
		name, value, _ := strings.Cut(s.lines.Text(), ": ")
		if fields[name] = value; name == "data" {
			Must(s.t, json.Unmarshal([]byte(value), &event))
			id := map[bool]string{false: event.ID.String()}[event.Type == accessChanged]
			Equal(s.t, "an event's id and name", []string{fields["id"], fields["event"]}, []string{id, event.Type})
			return event, true
		}
	}
	Must(s.t, s.lines.Err())
	return event, false
}

// Until returns the events that come before the next one of a type.
func (s *EventStream) Until(eventType string) (before []events.Event) {
	s.t.Helper()
	for {
		event, open := s.Next()
		if !open {
			s.t.Fatalf("the event stream ended before %s", eventType)
		}
		if event.Type == eventType {
			return before
		}
		before = append(before, event)
	}
}
