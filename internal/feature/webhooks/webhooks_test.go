package webhooks_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/feature/webhooks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/provider/receiver/receivertest"
)

type body = apptest.Body

const address = receivertest.URL + "/hook/path-is-secret"

// hook is an Alcove with one webhook.
type hook struct {
	*apptest.Alcove
	webhooks.SavedWebhook
	t        *testing.T
	world    *receivertest.World
	path     string
	settings body
}

// newHook asks for every event, unless some are named.
func newHook(t *testing.T, types ...string) *hook {
	t.Parallel()
	h := &hook{t: t}
	h.Alcove, h.world = apptest.WithReceiver(t)
	if types == nil {
		for _, event := range apptest.Items[webhooks.WebhookEvent](h.Client, "webhook-events") {
			types = append(types, event.Type)
		}
	}
	h.settings = body{"name": "Lights", "url": address, "events": types}
	h.SavedWebhook = apptest.Ask[webhooks.SavedWebhook](h.Client, 201, "POST", "webhooks", h.settings)
	h.path = "webhooks/" + h.ID.String()
	return h
}

func (h *hook) deliver() []receivertest.Request {
	apptest.Must(h.t, h.Webhooks.Deliver(h.t.Context(), h.ID))
	return h.world.Received()
}

// heard delivers, and tells of each event by its type and some of its payload.
func (h *hook) heard(fields ...string) []string {
	told := []string{}
	for _, request := range h.deliver() {
		var event events.Event
		var payload map[string]any
		apptest.Must(h.t, json.Unmarshal([]byte(request.Body), &event))
		apptest.Must(h.t, json.Unmarshal(event.Payload, &payload))
		line := event.Type
		for _, field := range fields {
			if value, has := payload[field]; has {
				line += fmt.Sprint(" ", value)
			}
		}
		told = append(told, line)
	}
	return told
}

func (h *hook) listed() webhooks.Webhook {
	return apptest.Items[webhooks.Webhook](h.Client, "webhooks")[0]
}

func (h *hook) hurry() {
	h.Exec(`UPDATE application_webhook_deliveries SET next_attempt_at = created_at WHERE next_attempt_at IS NOT NULL`)
}

func signedBy(secret string, r receivertest.Request) bool {
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "%s.%s", r.Header.Get("Alcove-Timestamp"), r.Body)
	return r.Header.Get("Alcove-Signature") == fmt.Sprintf("sha256=%x", mac.Sum(nil))
}

func TestAWebhookHearsWhatItAskedForInOrder(t *testing.T) {
	h := newHook(t)
	h.Write("Books/Tide.epub", apptest.Novel("Ada Marsh", "Tide"))
	h.Scan()
	h.Edit(h.Find("book", "Tide").ID, "title", "Ebb")
	apptest.Equal(t, "a scan and an edit", h.heard("title", "added", "fields"), []string{
		"ingestion.started", "library.item_added Tide", "ingestion.completed 1", "library.item_updated Ebb", "metadata.updated Ebb [title]",
	})
	h.settings["events"] = []string{"library.item_removed", "account.invited"}
	h.Expect(200, "PUT", "/api/v1/"+h.path, h.settings)
	h.Delete("Books/Tide.epub")
	h.Write("Books/Weir.epub", apptest.Novel("Ada Marsh", "Weir"))
	h.Scan()
	h.Expect(200, "POST", "/api/v1/profiles/"+h.AddProfile("Kit", nil).String()+"/invitation", body{"email": "kit@example.com"})
	apptest.Equal(t, "with fewer events", h.heard("title", "message"), []string{"library.item_removed Ebb", "account.invited Owner invited Kit to sign in."})

	h.Raise(notify.AccountInvited, "", "Before it was off.")
	h.Act("PATCH", h.path, body{"enabled": false})
	h.Raise(notify.AccountInvited, "", "While it was off.")
	h.Act("PATCH", h.path, body{"enabled": true})
	apptest.Equal(t, "after being off", h.heard(), []string{})
}

func TestEventsAreSignedAndSecretsAreShownOnce(t *testing.T) {
	h := newHook(t, "disk.low")
	h.Raise(notify.DiskLow, "", "Little room.")
	sent := h.deliver()[0]
	apptest.Equal(t, "the request", []any{sent.Path, sent.Header.Get("Alcove-Event-Type"), signedBy(h.Secret, sent)}, []any{"/hook/path-is-secret", "disk.low", true})

	renewed := apptest.Ask[webhooks.SavedWebhook](h.Client, 200, "POST", h.path+"/secret", nil).Secret
	h.world.AnswerWith(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "reply-is-secret", http.StatusTeapot) })
	attempt := apptest.Ask[webhooks.WebhookAttempt](h.Client, 200, "POST", h.path+"/test", nil)
	sent = h.world.Received()[0]
	apptest.Equal(t, "a test", []any{attempt.IsTest, attempt.Delivered, attempt.Result, signedBy(h.Secret, sent), signedBy(renewed, sent), h.listed().Waiting},
		[]any{true, false, "HTTP 418", false, true, 0})

	kept := strings.Join(h.Strings(`SELECT concat(name, host, sealed_url, sealed_secret) FROM application_webhooks`), "")
	for _, path := range []string{"webhooks", h.path + "/attempts", "approvals"} {
		kept += h.Expect(200, "GET", "/api/v1/"+path, nil)
	}
	for _, secret := range []string{renewed, "is-secret", "Little room"} {
		apptest.Equal(t, secret+" is stored or shown", strings.Contains(kept, secret), false)
	}

	// As after a move to another machine.
	h.Exec(`UPDATE application_webhooks SET sealed_url = '', sealed_secret = ''`)
	h.Raise(notify.DiskLow, "", "")
	apptest.Equal(t, "meanwhile", []any{h.heard(), h.listed().Trouble != ""}, []any{[]string{}, true})
	h.Refused(409, "give the address again", "POST", h.path+"/test", nil)
	secret := apptest.Ask[webhooks.SavedWebhook](h.Client, 200, "PUT", h.path, h.settings).Secret
	apptest.Equal(t, "the event, under a new secret", signedBy(secret, h.deliver()[0]), true)
}

func TestAFailedDeliveryClimbsTheLadderAndIsGivenUp(t *testing.T) {
	h := newHook(t, "disk.low")
	h.world.Answer(503)
	h.Raise(notify.DiskLow, "", "Little room.")
	var waits []string
	bodies := map[string]int{}
	for range 7 {
		for _, request := range append(h.deliver(), h.deliver()...) { // the second is too soon
			bodies[request.Body]++
			waits = append(waits, h.Strings(`
				SELECT unixepoch(next_attempt_at) - (SELECT unixepoch(max(attempted_at)) FROM application_webhook_attempts) FROM application_webhook_deliveries`)...)
		}
		h.hurry()
	}
	apptest.Equal(t, "the seconds after each attempt", waits, []string{"30", "120", "600", "1800", "7200", ""})
	apptest.Equal(t, "different bodies", len(bodies), 1)
	newest := apptest.Items[webhooks.WebhookAttempt](h.Client, h.path+"/attempts")[0]
	apptest.Equal(t, "the history", []int{newest.Number, newest.HTTPStatus, h.listed().GivenUp}, []int{6, 503, 1})

	h.Raise(notify.DiskLow, "", "Stale.")
	h.Exec(`UPDATE application_webhook_deliveries SET created_at = ?`, time.Now().Add(-25*time.Hour))
	h.Raise(notify.DiskLow, "", "Late.")
	apptest.Equal(t, "beside one that is a day old", h.heard("message"), []string{"disk.low Late."})
	h.world.Answer(204)
	h.hurry()
	apptest.Equal(t, "once the receiver is back", []any{h.heard("message"), h.listed().Waiting, h.listed().GivenUp}, []any{[]string{"disk.low Late."}, 0, 2})
}

func TestOldAttemptsArePrunedButForTheNewestTwenty(t *testing.T) {
	h := newHook(t, "disk.low")
	for range 25 {
		h.Raise(notify.DiskLow, "", "")
	}
	h.deliver()
	prune := func() []webhooks.WebhookAttempt {
		h.Change(func(tx *db.Tx) error {
			webhooks.Prune(tx)
			return nil
		})
		return apptest.Items[webhooks.WebhookAttempt](h.Client, h.path+"/attempts")
	}
	fresh := prune()
	h.Exec(`UPDATE application_webhook_attempts SET attempted_at = ?`, time.Now().AddDate(0, 0, -8))
	old := prune()
	apptest.Equal(t, "what is kept", []any{len(fresh), len(old), old[0].ID}, []any{25, 20, fresh[0].ID})
	h.Act("DELETE", h.path, nil)
	apptest.Equal(t, "once it is deleted", h.Strings(`SELECT count(*) FROM application_webhook_attempts`), []string{"0"})
}

func TestANameThatComesToLeadInsideNeedsApproval(t *testing.T) {
	h := newHook(t, "disk.low")
	h.world.Name("example.com", "192.168.1.2")
	h.Raise(notify.DiskLow, "", "")
	apptest.Equal(t, "what was sent and dialled", [][]string{h.heard(), h.world.Dialled()}, [][]string{{}, {}})
	apptest.Equal(t, "the history says why", strings.Contains(apptest.Items[webhooks.WebhookAttempt](h.Client, h.path+"/attempts")[0].Result, "private network"), true)

	delete(h.settings, "url")
	h.settings["approval"] = "ask"
	h.Expect(200, "PUT", "/api/v1/"+h.path, h.settings) // nothing has changed
	h.settings["allow_private"] = true
	shown := h.Statement("PUT", h.path, h.settings)
	h.Expect(200, "PUT", "/api/v1/"+h.path, h.settings)
	records := apptest.Items[approval.Approval](h.Client, "approvals")
	apptest.Equal(t, "the records", []any{len(records), records[0].Statement, shown.SendsTo}, []any{2, shown, "example.com"})
	apptest.Equal(t, "then", [][]string{h.heard(), h.world.Dialled()}, [][]string{{"disk.low"}, {"192.168.1.2:443"}})

	for words, wrong := range map[string]body{
		"needs a name":  {"name": " ", "url": address, "events": []string{"disk.low"}},
		"at least one":  {"name": "x", "url": address, "events": []string{}},
		"not an event":  {"name": "x", "url": address, "events": []string{"view.changed"}},
		"should look":   {"name": "x", "events": []string{"disk.low"}},
		"this computer": {"name": "x", "url": "http://127.0.0.1:1", "allow_private": true, "events": []string{"disk.low"}},
	} {
		h.Refused(422, words, "POST", "webhooks", wrong)
	}
}

func TestASlowReceiverHoldsUpNoOther(t *testing.T) {
	h := newHook(t, "disk.low")
	h.world.AnswerWith(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/quick" {
			<-r.Context().Done()
		}
	})
	quick := apptest.Ask[webhooks.SavedWebhook](h.Client, 201, "POST", "webhooks", body{"name": "Quick", "url": receivertest.URL + "/quick", "events": []string{"disk.low"}})
	h.Raise(notify.DiskLow, "", "")
	h.Run(apptest.Brisk())
	apptest.Eventually(t, "the quick one had it", func() bool {
		return len(apptest.Items[webhooks.WebhookAttempt](h.Client, "webhooks/"+quick.ID.String()+"/attempts")) > 0
	})
	apptest.Equal(t, "the slow one's finished attempts", len(apptest.Items[webhooks.WebhookAttempt](h.Client, h.path+"/attempts")), 0)
}
