package pluginservices_test

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/feature/pluginservices"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

// notes collects what hooks see.
type notes[T any] struct {
	mutex sync.Mutex
	all   []T
}

func (n *notes[T]) add(note T) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.all = append(n.all, note)
}

// take returns, and forgets, what has been added.
func (n *notes[T]) take() (all []T) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	all, n.all = n.all, nil
	return all
}

// puppet is a plugin that does whatever a test has it do.
type puppet struct {
	id  string
	act func(*sdk.Host)
}

func (p *puppet) plugin(permissions ...sdk.Permission) sdk.Plugin {
	return sdk.Plugin{Manifest: sdk.Manifest{ID: p.id, Permissions: permissions}, Health: func(host *sdk.Host) error {
		p.act(host)
		return nil
	}}
}

// do has it act for a profile, or for nobody, and returns the cause for which it was stopped, if it was.
func (p *puppet) do(t *testing.T, a *apptest.Alcove, profile db.ID, act func(*sdk.Host)) sdk.Cause {
	t.Helper()
	done := make(chan struct{})
	p.act = func(host *sdk.Host) {
		defer close(done)
		act(host)
	}
	err := a.Plugins.Invoke(t.Context(), p.id, plugin.Run{Hook: "health", Profile: profile}, nil)
	if sdk.CauseOf(err) == "" {
		apptest.Must(t, err)
	}
	<-done
	return sdk.CauseOf(err)
}

// succeeds is for a hook, which is not on the test's own goroutine and so cannot end it.
func succeeds(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Error(err)
		}
	}
}

func workOff(t *testing.T, a *apptest.Alcove) {
	t.Helper()
	apptest.Must(t, a.PluginServices.WorkOff(t.Context()))
}

func switchOff(a *apptest.Alcove, id string) { a.ChangePlugin(id, plugin.Change{On: new(false)}) }

// makeDue stands for the passing of time.
func makeDue(a *apptest.Alcove) {
	a.Exec(`UPDATE plugin_outbox SET next_attempt_at = ?`, time.Now().Add(-time.Second))
}

func connect(c *apptest.Client, id string, credentials apptest.Body) pluginservices.PluginConnection {
	body := apptest.Body{}
	if credentials != nil {
		body["credentials"] = credentials
	}
	return apptest.Ask[pluginservices.PluginConnection](c, http.StatusOK, http.MethodPut, "plugin-connections/"+id, body)
}

func connectionTo(c *apptest.Client, id string) (found pluginservices.PluginConnection) {
	for _, connection := range apptest.Items[pluginservices.PluginConnection](c, "plugin-connections") {
		if connection.PluginID == id {
			found = connection
		}
	}
	return found
}

// play reports as the web player does, so many seconds into a sitting.
func play(c *apptest.Client, song, sitting db.ID, seconds float64) {
	c.Report(song, apptest.Body{"position_seconds": seconds, "sitting": apptest.Body{"id": sitting, "played_seconds": seconds}})
}

func listenTo(c *apptest.Client, title string) { play(c, c.Find("track", title).ID, db.NewID(), 6) }
