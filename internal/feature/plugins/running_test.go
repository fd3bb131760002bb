package plugins_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/feature/plugins"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/providertest"
	"github.com/alcove-library/alcove/sdk"
)

// puppet is a built-in plugin whose health hook does whatever the test says next.
type puppet struct {
	*apptest.Alcove
	t   *testing.T
	act *atomic.Value
}

func newPuppet(t *testing.T, manifests ...sdk.Manifest) puppet {
	p := puppet{t: t, act: &atomic.Value{}}
	var all []sdk.Plugin
	for _, m := range manifests {
		all = append(all, sdk.Plugin{Manifest: m, Health: func(h *sdk.Host) error { return p.act.Load().(func(*sdk.Host) error)(h) }})
	}
	p.Alcove = apptest.New(t, apptest.WithPlugins(all...))
	return p
}

func (p puppet) run(id string, run plugin.Run, act func(*sdk.Host) error) error {
	p.act.Store(act)
	run.Hook = sdk.HealthHook
	return p.Plugins.Invoke(p.t.Context(), id, run, nil)
}

func activityOf(c *apptest.Client, path string) (lines []string) {
	for _, a := range apptest.Items[plugin.LoggedActivity](c, path+"/activity") {
		if a.Kind != sdk.ActivityNote {
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(a.Kind, " ", a.Cause, " ", a.WorkTitle, " | ", a.Summary, " ", a.Detail)), " "))
		}
	}
	slices.Reverse(lines)
	return lines
}

func TestAPluginThatMisbehavesIsStoppedUntilItIsTriedAgain(t *testing.T) {
	t.Parallel()
	const id = "test.unruly"
	a := newPuppet(t, sdk.Manifest{
		ID: id, Permissions: []sdk.Permission{sdk.PluginSecrets}, Settings: []sdk.Setting{{Key: "key", Label: "Key", Type: sdk.SecretSetting}},
	})
	plugin.Handle(a.Plugins, "test.wait", "", func(ctx context.Context, _ *plugin.Call, _ plugin.None) (plugin.None, error) {
		<-ctx.Done()
		return plugin.None{}, ctx.Err()
	})
	owner := a.SignIn(a.Profile)
	well := func(*sdk.Host) error { return nil }
	apptest.Equal(t, "running one that is off", a.run(id, plugin.Run{}, well), plugin.ErrNotRunning)

	stopped := func(what string, cause sdk.Cause, summary string, run plugin.Run, act func(*sdk.Host) error) {
		t.Helper()
		a.StartPlugin(id)
		apptest.Equal(t, what, sdk.CauseOf(a.run(id, run, act)), cause)
		shown := apptest.Get[plugins.Plugin](a.Client, "plugins/"+id)
		if shown.State != plugin.NeedsAttention {
			t.Fatalf("after %s it is %s", what, shown.State)
		}
		says(t, shown.Trouble.Summary, summary)
		apptest.Equal(t, "running it after "+what, a.run(id, plugin.Run{}, well), plugin.ErrNotRunning)
	}
	stopped("a panic", sdk.PluginCrashed, "crashed", plugin.Run{}, func(*sdk.Host) error { panic("out of gulls") })
	says(t, a.Expect(http.StatusOK, http.MethodGet, "/api/v1/notifications", nil), "test.unruly was stopped. It crashed.")
	says(t, banner(owner), "was stopped")
	owner.Act(http.MethodDelete, "notices/plugins-held", nil)
	apptest.Equal(t, "the banner once dismissed", banner(owner), "")
	released := make(chan struct{})
	stopped("a loop", sdk.PluginCrashed, "still running", plugin.Run{Limit: 20 * time.Millisecond}, func(*sdk.Host) error {
		<-released
		return nil
	})
	close(released)
	says(t, banner(owner), "was stopped")
	for call, needs := range a.Plugins.Calls() {
		if needs != "" && needs != sdk.PluginSecrets {
			// It takes no notice of the refusal.
			stopped(call, sdk.NotAllowedPermission, string(needs), plugin.Run{}, func(h *sdk.Host) error { return errors.Unwrap(h.Call(call, nil, nil)) })
		}
	}
	a.StartPlugin(id, plugin.Change{Settings: body{"key": "pale moon"}})
	for range 4 {
		_ = a.run(id, plugin.Run{}, func(*sdk.Host) error { return errors.New("oops") })
	}
	stopped("five failures", sdk.PluginCrashed, "5 times in a row", plugin.Run{}, func(*sdk.Host) error { return errors.New("oops") })

	t.Log("What is not its fault is recorded, once, and it goes on")
	a.StartPlugin(id)
	a.Exec(`DELETE FROM plugin_activity`)
	a.act.Store(func(h *sdk.Host) error {
		var settings struct{ Key string }
		apptest.Equal(t, "reading its settings", h.Settings(&settings), nil)
		return sdk.Fail(sdk.KeyRejected, "%s is wrong", settings.Key)
	})
	for range 6 {
		health := apptest.Ask[plugins.PluginHealth](a.Client, http.StatusOK, http.MethodPost, "plugins/"+id+"/health-checks", nil)
		apptest.Equal(t, "its health", health.Trouble, &plugins.PluginTrouble{Cause: sdk.KeyRejected, Summary: "[hidden] is wrong", Advice: "Enter the key again."})
	}
	waiting := plugin.Run{Limit: time.Second, Wait: time.Millisecond}
	apptest.Equal(t, "a slow service", sdk.CauseOf(a.run(id, waiting, func(h *sdk.Host) error { return h.Call("test.wait", nil, nil) })), sdk.ServiceUnreachable)
	apptest.Equal(t, "its activity", activityOf(a.Client, "plugins/"+id), []string{
		"failure key_rejected | Its service did not accept the key. [hidden] is wrong",
		"failure service_unreachable | It ran out of time while it waited for an answer.",
	})

	t.Log("Switching it off ends a run, and refuses its calls")
	refusal := make(chan error, 1)
	apptest.Equal(t, "the run", a.run(id, plugin.Run{}, func(h *sdk.Host) error {
		a.ChangePlugin(id, plugin.Change{On: new(false)})
		refusal <- h.Settings(new(body))
		return nil
	}), plugin.ErrNotRunning)
	apptest.Equal(t, "its call", sdk.CauseOf(<-refusal), sdk.DependencyOff)
	a.Refused(http.StatusConflict, "comes with Alcove", http.MethodDelete, "plugins/"+id, nil)

	t.Log("Activity keeps its newest thousand lines")
	a.Change(func(tx *db.Tx) (err error) {
		for n := range 1005 {
			err = errors.Join(err, plugin.Record(tx, id, "1.0.0", plugin.Activity{Kind: sdk.ActivityRun, ItemsChanged: n}))
		}
		return err
	})
	apptest.Equal(t, "kept", a.Strings(`SELECT count(*) || ' from ' || min(items_changed) FROM plugin_activity`), []string{"1000 from 5"})
}

func TestAPluginReachesOnlyItsAudienceAndItsLibraries(t *testing.T) {
	t.Parallel()
	const local, sender, model = "test.local", "test.sender", "test.model"
	a := newPuppet(t, sdk.Manifest{ID: local, Permissions: []sdk.Permission{sdk.MediaRead}},
		sdk.Manifest{ID: model, Permissions: []sdk.Permission{sdk.AIInfer}},
		sdk.Manifest{ID: sender, Permissions: []sdk.Permission{sdk.MediaRead, sdk.NetworkHTTP}, Hosts: []sdk.DeclaredHost{{Host: "example.com", Sends: "titles"}}})
	plugin.Handle(a.Plugins, "test.titles", "", func(ctx context.Context, c *plugin.Call, _ plugin.None) ([]string, error) {
		viewer, err := c.Viewer(ctx)
		if err != nil {
			return nil, err
		}
		return db.Column[string](viewer.Read(ctx).Query(`SELECT title FROM works ORDER BY 1`))
	})
	shelf, secret := apptest.RealTempDir(t), apptest.RealTempDir(t)
	a.Write("Weir.epub", apptest.Novel("Ada Marsh", "Weir"))
	a.Write(filepath.Join(shelf, "Ford.epub"), apptest.Novel("Ada Marsh", "Ford"))
	a.Write(filepath.Join(secret, "Secret.mp4"), apptest.Film(format.Facts{Title: "Secret"}))
	keyholder := a.Keyholder()
	shelfID, vaultID := a.AddLibrary(shelf, "other_reading", "Shelf"), keyholder.AddToVault(secret, "adult_content")
	a.Scan()
	idOf := func(title string) (id db.ID) {
		apptest.Must(t, a.Store.Read(t.Context()).Query(`SELECT id FROM works WHERE title = ?`, title).Scan(&id))
		return id
	}
	sees := func(id string, run plugin.Run) (titles []string) {
		if err := a.run(id, run, func(h *sdk.Host) error { return h.Call("test.titles", nil, &titles) }); err != nil {
			return []string{string(sdk.CauseOf(err))}
		}
		return titles
	}
	adult, child := a.Member("Kit"), a.Member("Wren")
	a.Limit(child, 8, false)

	for audience, want := range map[access.Audience][]string{
		access.ForAdministrators: {"not_allowed_audience", "not_allowed_audience"},
		access.ForAdults:         {"Ford,Weir", "not_allowed_audience"},
		access.ForEveryone:       {"Ford,Weir", ""},
	} {
		a.StartPlugin(local, plugin.Change{Audience: audience})
		apptest.Equal(t, string(audience), []string{
			strings.Join(sees(local, plugin.Run{Profile: adult.Profile}), ","), strings.Join(sees(local, plugin.Run{Profile: child.Profile}), ","),
		}, want)
	}
	a.Exec(`DELETE FROM plugin_activity`)

	t.Log("Libraries")
	a.Refused(http.StatusUnprocessableEntity, "outside the Vault", http.MethodPatch, "plugins/"+local, body{"library_ids": []db.ID{vaultID}})
	var before, after []string
	apptest.Must(t, a.run(local, plugin.Run{}, func(h *sdk.Host) error {
		err := h.Call("test.titles", nil, &before)
		a.ChangePlugin(local, plugin.Change{Libraries: &[]db.ID{shelfID}})
		return errors.Join(err, h.Call("test.titles", nil, &after))
	}))
	apptest.Equal(t, "a limit that is set during a run", [][]string{before, after}, [][]string{{"Ford", "Weir"}, {"Ford"}})
	apptest.Equal(t, "a run on another library", sees(local, plugin.Run{Work: idOf("Weir")}), []string{"not_allowed_audience"})
	a.Exec(`UPDATE plugin_library_limits SET library_id = ?`, db.NewID())
	apptest.Equal(t, "once its library has gone", len(sees(local, plugin.Run{})), 0)
	a.ChangePlugin(local, plugin.Change{Libraries: &[]db.ID{}})

	t.Log("The Vault")
	apptest.Equal(t, "without leave", sees(local, plugin.Run{Work: idOf("Secret")}), []string{"not_allowed_vault"})
	a.Refused(http.StatusUnprocessableEntity, "Local AI", http.MethodPatch, "plugins/"+model, body{"uses_vault": true})
	a.StartPlugin(local, plugin.Change{UsesVault: new(true)})
	a.StartPlugin(sender, plugin.Change{UsesVault: new(true)})
	apptest.Equal(t, "with leave", sees(local, plugin.Run{}), []string{"Ford", "Secret", "Weir"})
	apptest.Equal(t, "for someone who is not there", sees(local, plugin.Run{Profile: a.Profile}), []string{"Ford", "Weir"})
	apptest.Equal(t, "for one that sends data out", sees(sender, plugin.Run{}), []string{"Ford", "Weir"})
	keyholder.LookUpOn(providertest.NewStashBox(t), vaultID, false)
	apptest.Equal(t, "once that library's lookups are on", sees(sender, plugin.Run{}), []string{"Ford", "Secret", "Weir"})

	_ = a.run(local, plugin.Run{}, func(h *sdk.Host) error {
		return errors.Join(
			h.Report(sdk.Activity{Kind: sdk.ActivityRun, WorkID: idOf("Secret").String(), Summary: "Tagged Secret"}),
			h.Report(sdk.Activity{Kind: sdk.ActivityRun, ItemsChanged: 3, Summary: "Tagged Secret and others"}),
			sdk.Fail(sdk.ServiceRefused, "Secret is unknown"))
	})
	const passedOver, refused = "skipped not_allowed_audience Weir | It is limited to other libraries.", "failure service_refused | Its service refused the request."
	apptest.Equal(t, "its activity with the Vault shut", activityOf(a.Client, "plugins/"+local), []string{passedOver, refused})
	apptest.Equal(t, "and open", activityOf(keyholder, "plugins/"+local),
		[]string{passedOver, "skipped not_allowed_vault | It may not work on the Vault.", "run | It ran.", "run | It ran.", refused})
}

func TestAProviderHasLibraryLimitsAndActivity(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	shelf := apptest.RealTempDir(t)
	a.Write("Weir.epub", apptest.Novel("Ada Marsh", "Weir"))
	a.Write(filepath.Join(shelf, "Ford.epub"), apptest.Novel("Ada Marsh", "Ford"))
	a.Scan()
	shelfID := a.AddLibrary(shelf, "books", "Shelf")
	a.Scan()
	world := a.Online()
	apptest.TeachBook(world, "OL1W", "Weir", "Ada Marsh", 2001)
	apptest.TeachBook(world, "OL2W", "Ford", "Ada Marsh", 2002)
	const provider = "providers/open_library"
	var heard []string
	askedAbout := func(title string) bool {
		heard = append(heard, world.Heard("open_library")...)
		return strings.Contains(strings.ToLower(strings.Join(heard, " ")), title)
	}

	a.Act(http.MethodPut, provider+"/libraries", body{"library_ids": []db.ID{shelfID}})
	a.LookUp()
	apptest.Equal(t, "asked about Ford, and Weir", []bool{askedAbout("ford"), askedAbout("weir")}, []bool{true, false})
	apptest.Equal(t, "its activity", slices.Sorted(slices.Values(activityOf(a.Client, provider))), []string{
		"run Ford | It matched a title.", "skipped not_allowed_audience | It was not asked about a title, as it is limited to other libraries.",
	})
	a.Expect(http.StatusOK, http.MethodPost, "/api/v1/works/"+a.Find("book", "Weir").ID.String()+"/match-search", body{})
	apptest.Equal(t, "asked about Weir by hand", askedAbout("weir"), false)

	world.Break("open_library", providertest.Answer{Status: providertest.HangUp})
	a.Act(http.MethodPut, provider+"/libraries", body{"library_ids": []db.ID{}})
	a.LookUp()
	says(t, activityOf(a.Client, provider)[2], "failure service_unreachable Weir | Open Library cannot be reached")
}
