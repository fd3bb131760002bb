package pluginservices_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

func TestOutbox(t *testing.T) {
	t.Parallel()
	var tried notes[string]
	var meanwhile func()
	failing := map[string]sdk.Cause{}
	sender := &puppet{id: "sender"}
	p := sender.plugin(sdk.PluginOutbox, sdk.WatchActivity, sdk.MediaRead)
	p.Manifest.Events = []sdk.EventType{sdk.PlaybackListened}
	interrupt := func() {
		if then := meanwhile; then != nil {
			meanwhile = nil
			then()
		}
	}
	p.OnEvent = func(h *sdk.Host, _ sdk.Event) error {
		defer interrupt()
		return h.Enqueue("heard")
	}
	p.Deliver = func(_ *sdk.Host, d sdk.Delivery) (result sdk.DeliveryResult, err error) {
		defer interrupt()
		item := strings.Trim(string(d.Payload), `"`)
		if tried.add(item); failing[item] != "" {
			err = sdk.Fail(failing[item], "It failed.")
		}
		return result, err
	}
	a := apptest.New(t, apptest.WithPlugins(p))
	a.Write("Low Tide/01.mp3", apptest.MP3(apptest.Song("The Herons", "Low Tide", 1, "Shingle")))
	a.Scan()
	a.StartPlugin(sender.id)
	kit, noor := a.Member("Kit"), a.Member("Noor")
	queue := func(c *apptest.Client, items ...string) {
		sender.do(t, a, c.Profile, func(h *sdk.Host) {
			for _, item := range items {
				succeeds(t, h.Enqueue(item))
			}
		})
	}
	tries := func() string { workOff(t, a); return strings.Join(tried.take(), " ") }

	for _, profile := range []db.ID{{}, kit.Profile} {
		sender.do(t, a, profile, func(h *sdk.Host) {
			apptest.Equal(t, "for nobody who has connected", sdk.CauseOf(h.Enqueue(1)), sdk.DependencyOff)
		})
	}
	connect(kit, sender.id, nil)
	connect(noor, sender.id, nil)
	sender.do(t, a, kit.Profile, func(h *sdk.Host) {
		if err := h.Enqueue(strings.Repeat("x", 64<<10)); err == nil || !strings.Contains(err.Error(), "64 KB") {
			t.Errorf("too large an item gave %v", err)
		}
	})

	failing["stuck"], failing["bad"] = sdk.ServiceUnreachable, sdk.ItemUnsupported
	queue(kit, "bad", "stuck", "behind")
	apptest.Equal(t, "up to the first failure", tries(), "bad stuck")
	queue(noor, "another's")
	apptest.Equal(t, "beside it", tries(), "another's")
	apptest.Equal(t, "waiting, as each is told", []int{connectionTo(kit, sender.id).Waiting, connectionTo(noor, sender.id).Waiting}, []int{2, 0})
	var waits []string
	for range 11 {
		kit.Act(http.MethodPost, "plugin-connections/sender/retry", nil)
		apptest.Equal(t, "a try that is asked for, and so is free", tries(), "stuck")
		waits = append(waits, time.Until(*connectionTo(kit, sender.id).NextTryAt).Round(time.Minute).String())
		if makeDue(a); len(waits) < 11 {
			apptest.Equal(t, "a try in its time", tries(), "stuck")
		}
	}
	apptest.Equal(t, "the waits", strings.Join(waits, " "), "1m0s 5m0s 30m0s 2h0m0s"+strings.Repeat(" 12h0m0s", 7))
	apptest.Equal(t, "the twelfth try", tries(), "stuck behind")

	queue(kit, "stale", "fresh")
	a.Exec(`UPDATE plugin_outbox SET created_at = ? WHERE payload_json = '"stale"'`, time.Now().AddDate(0, 0, -8))
	apptest.Equal(t, "after a week", tries(), "fresh")

	queue(kit, "oldest", "second")
	a.Exec(`
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4998)
		INSERT INTO plugin_outbox SELECT NULL, randomblob(16), 'sender', ?1, ?2, 0, ?2, NULL, false, '0' FROM n`, noor.Profile, time.Now())
	queue(kit, "newest")
	noor.Act(http.MethodDelete, "plugin-connections/sender", nil)
	apptest.Equal(t, "past the cap, and without those of someone who disconnected", tries(), "second newest")
	apptest.Equal(t, "what administrators are told of losses", a.Strings(`SELECT summary FROM plugin_activity WHERE kind = 'skipped' ORDER BY id`), []string{
		"An item was dropped after 12 tries.", "What had waited a week to be sent was dropped.", "Over 5000 items were waiting to be sent, so the oldest were dropped.",
	})

	queue(kit, "before")
	a.ChangePlugin(sender.id, plugin.Change{UsesVault: new(true)})
	queue(kit, "of the Vault")
	a.ChangePlugin(sender.id, plugin.Change{UsesVault: new(false)})
	apptest.Equal(t, "once it has lost the Vault", tries(), "before")

	stopInTheMiddle := func() {
		var ctx context.Context
		ctx, meanwhile = context.WithCancel(t.Context())
		if err := a.PluginServices.WorkOff(ctx); !errors.Is(err, context.Canceled) {
			t.Fatalf("being stopped gave %v", err)
		}
	}
	listenTo(kit, "Shingle")
	stopInTheMiddle()
	apptest.Equal(t, "queued in an event that a stop cut short", tries(), "heard")
	queue(kit, "under way", "next")
	stopInTheMiddle()
	apptest.Equal(t, "with a stop in the middle of a delivery", tries(), "under way next")
}
