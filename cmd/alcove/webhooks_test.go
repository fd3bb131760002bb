package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/feature/webhooks"
)

func TestWebhooksSurviveAKillWithNoneLost(t *testing.T) {
	t.Parallel()
	const books, killAfter, kills = 40, 9, 3
	var mutex sync.Mutex
	// taken has the id of the event for each title. A request that was never answered does not count.
	taken, requests := map[string]string{}, 0
	midway := make(chan struct{}, kills)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event struct {
			ID      string `json:"event_id"`
			Payload struct{ Title string }
		}
		if json.NewDecoder(r.Body).Decode(&event) != nil {
			panic(http.ErrAbortHandler)
		}
		mutex.Lock()
		requests++
		hold := requests%killAfter == 0 && requests <= killAfter*kills
		if before, again := taken[event.Payload.Title]; again && before != event.ID {
			t.Errorf("%s came as two events", event.Payload.Title)
		} else if !hold {
			taken[event.Payload.Title] = event.ID
		}
		mutex.Unlock()
		if hold {
			midway <- struct{}{}
			<-r.Context().Done()
		}
	}))
	t.Cleanup(receiver.Close)

	u := newUser(t)
	key := u.newKey()
	serve := func() *server {
		s := u.start("serve", "--allow-loopback-receivers", u.media)
		s.key = key
		return s
	}
	s := serve()
	s.expect(201, "POST", "/api/v1/webhooks", apptest.Body{"name": "Counter", "url": receiver.URL, "allow_private": true, "events": []string{"library.item_added"}})
	s.kill()
	for i := range books {
		u.write(fmt.Sprintf("Book %d.epub", i), apptest.Novel("Ada Marsh", fmt.Sprint("Book ", i)))
	}
	for range kills {
		s = serve()
		apptest.Eventually(t, "a delivery was under way", func() bool { return len(midway) > 0 })
		<-midway
		s.kill()
	}
	s = serve()
	apptest.Eventually(t, "every title was told of", func() bool {
		mutex.Lock()
		defer mutex.Unlock()
		return len(taken) == books
	})
	apptest.Eventually(t, "nothing waits", func() bool { return all[webhooks.Webhook](s, "webhooks?")[0].Waiting == 0 })
	apptest.Equal(t, "who approved of the key", all[approval.Approval](s, "approvals?")[1].ApprovedBy, "The console")
}
