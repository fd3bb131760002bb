package webhooks

import (
	"context"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// WebhookEvent is a type of event that a webhook may ask for.
type WebhookEvent struct {
	Type  string `json:"type"`
	Group string `json:"group" enum:"Library,Playback,Server"`
	Name  string `json:"name"`
}

// catalogue is all that a webhook can ever hear. The event list has more, of photos, queues and
// history, which is one person's and has no place here.
func catalogue() []WebhookEvent {
	all := []WebhookEvent{
		{"library.item_added", "Library", "A title was added"},
		{"library.item_updated", "Library", "A title changed or came back"},
		{"library.item_removed", "Library", "A title was removed"},
		{"metadata.updated", "Library", "A title's details changed"},
		{"metadata.review_required", "Library", "A title has a question to review"},
		{"ingestion.started", "Library", "A scan began"},
		{"ingestion.progress", "Library", "A long scan is under way"},
		{"playback.started", "Playback", "Playing started or resumed"},
		{"playback.paused", "Playback", "Playing was paused"},
		{"playback.stopped", "Playback", "Playing stopped"},
		{"playback.completed", "Playback", "A title was finished"},
		{"playback.listened", "Playback", "Half of a song, or four minutes, was played"},
		{"plugin.job_started", "Server", "A plugin's task began"},
		{"plugin.job_completed", "Server", "A plugin's task ended"},
		{"system.health_changed", "Server", "The server's health changed"},
		{"provider.status_changed", "Server", "A lookup service went down or came back"},
	}
	for _, entry := range notify.Catalogue() {
		event := WebhookEvent{string(entry.Event), "Server", entry.Title}
		if strings.HasPrefix(event.Type, "ingestion.") || entry.Event == notify.ReviewWaiting {
			event.Group = "Library"
		}
		all = append(all, event)
	}
	slices.SortStableFunc(all, func(a, b WebhookEvent) int { return strings.Compare(a.Group, b.Group) })
	return all
}

// chosen returns the events of those types, once each and in the usual order.
func chosen(types []string) ([]WebhookEvent, error) {
	picked := slices.DeleteFunc(catalogue(), func(e WebhookEvent) bool { return !slices.Contains(types, e.Type) })
	for _, eventType := range types {
		if !slices.ContainsFunc(picked, func(e WebhookEvent) bool { return e.Type == eventType }) {
			return nil, problem.Invalid("%q is not an event that a webhook can hear.", eventType)
		}
	}
	if len(picked) == 0 {
		return nil, problem.Invalid("Choose at least one event. To stop a webhook, switch it off.")
	}
	return picked, nil
}

func isPlayback(e WebhookEvent) bool { return e.Group == "Playback" }

func listEvents(context.Context, *access.Call, *struct{}) (httpx.Page[WebhookEvent], error) {
	return httpx.Page[WebhookEvent]{Items: catalogue()}, nil
}
