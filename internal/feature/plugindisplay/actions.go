package plugindisplay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/pluginworks"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/sdk"
)

const (
	actionHook  = "run_action"
	mostActions = 5
	// actionWait leaves time for one answer from Local AI.
	actionWait = 3 * time.Minute
)

func checkActions(m sdk.Manifest) error {
	if m.HasHook(actionHook) != (len(m.Actions) > 0) || len(m.Actions) > mostActions {
		return fmt.Errorf("the hook %s and a list of up to %d actions go together", actionHook, mostActions)
	}
	for i, a := range m.Actions {
		_, unknownType := pluginworks.Types(a.Types)
		if err := cmp.Or(plugin.CheckName("an action's key", a.Key), plugin.CheckText("the label of "+a.Key, a.Label, 1, 48), unknownType); err != nil {
			return err
		}
		if slices.ContainsFunc(m.Actions[:i], func(other sdk.Action) bool { return other.Key == a.Key }) {
			return fmt.Errorf("it has two actions named %s", a.Key)
		}
	}
	return nil
}

// PluginAction is an item in a title's menu.
type PluginAction struct {
	PluginID   string `json:"plugin_id"`
	PluginName string `json:"plugin_name"`
	Key        string `json:"key"`
	Label      string `json:"label"`
}

// actionsOn returns those that the reader may run on a Work, which they must see.
func actionsOn(read db.Reader, work db.ID) ([]PluginAction, error) {
	if err := read.Query(`SELECT id FROM works WHERE id = ?`, work).Scan(&work); err != nil {
		return nil, err
	}
	return db.Collect(read.Query(`
		SELECT p.id, p.name, a.value ->> 'key', a.value ->> 'label'
		FROM main.works w CROSS JOIN usable_plugins p CROSS JOIN json_each(p.manifest_json, '$.actions') a
		WHERE w.id = ? AND w.ready_at IS NOT NULL AND `+plugin.Reaches("p", "w.library_id")+`
			AND (a.value -> 'types' IS NULL OR w.work_type IN (SELECT value FROM json_each(a.value, '$.types')))
		ORDER BY p.name, p.id, a.key`, work),
		func(a *PluginAction) []any { return []any{&a.PluginID, &a.PluginName, &a.Key, &a.Label} })
}

// PluginActionChoice names an action.
type PluginActionChoice struct {
	PluginID string `json:"plugin_id" maxLength:"64"`
	Key      string `json:"key" maxLength:"64"`
}

// PluginActionResult is what an action has to tell.
type PluginActionResult struct {
	Text        string `json:"text"`
	URL         string `json:"url,omitempty"`
	FromLocalAI bool   `json:"from_local_ai,omitempty"`
}

type actions struct {
	host *plugin.Host
	// underway has a key for each person who has an action of some plugin running or waiting its turn.
	underway sync.Map
}

type asker struct {
	profile db.ID
	plugin  string
}

func (a *actions) run(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body PluginActionChoice
}) (none PluginActionResult, err error) {
	read := call.WithUnmatched().Read(ctx)
	offered, err := actionsOn(read, in.ID)
	if !slices.ContainsFunc(offered, func(one PluginAction) bool { return in.Body == PluginActionChoice{one.PluginID, one.Key} }) {
		return none, cmp.Or(err, problem.ErrNotFound)
	}
	p, err := plugin.Get(read, in.Body.PluginID)
	work, failure := shelf.Get(read, in.ID)
	if err = cmp.Or(err, failure); err != nil {
		return none, err
	}
	described, err := pluginworks.Describe(read, p, work)
	if err != nil {
		return none, err
	}
	who := asker{call.Profile.ID, p.ID}
	if _, busy := a.underway.LoadOrStore(who, nil); busy {
		return none, problem.Conflict("%s is still doing the last thing that you asked of it.", p.Name)
	}
	defer a.underway.Delete(who)
	var result sdk.ActionResult
	// It carries on if the person leaves, so that no action is left half done by a closed tab.
	err = a.host.Invoke(context.WithoutCancel(ctx), p.ID, plugin.Run{
		Hook: actionHook, Request: sdk.ActionRequest{Key: in.Body.Key, Work: described[0]}, Viewer: call.Viewer, Work: in.ID, Wait: actionWait,
		Ended: func(c *plugin.Call) { result.FromLocalAI = result.FromLocalAI || c.HeardModel() },
	}, &result)
	switch {
	case errors.Is(err, plugin.ErrNotRunning):
		return none, problem.Conflict("%s has been switched off.", p.Name)
	case sdk.CauseOf(err) != "":
		return none, problem.New(http.StatusBadGateway, "%s could not do that. %s", p.Name, err.Error())
	}
	return PluginActionResult{provider.Shorten(field.Paragraphs(result.Text), sdk.MaxActionText), field.WebAddress(result.URL), result.FromLocalAI}, err
}
