package containment

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/feature/pluginservices"
	"github.com/alcove-library/alcove/internal/platform/sandbox"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/sdk"
)

func TestMisbehavingWebAssemblyIsContainedWhileAFilmPlays(t *testing.T) {
	a := newArena(t)
	a.Expect(http.StatusCreated, http.MethodPost, "/api/v1/plugins", a.pack(t, manifestWith()))
	apptest.Equal(t, "when it behaves", a.perform(t, deed{}), "on")

	a.whilePlaying(t, "crashes", a.crashes)
	a.whilePlaying(t, "time", a.overruns)
	a.whilePlaying(t, "limits", a.limits)
	a.whilePlaying(t, "quotas", a.quotas)
	a.whilePlaying(t, "permissions", a.permissions)
	a.whilePlaying(t, "hosts", a.hosts)
	a.whilePlaying(t, "the machine", a.machine)
	t.Run("an author's check", a.trial)
	t.Run("removal", a.removal)
}

func (a *arena) crashes(t *testing.T) {
	for do, detail := range map[string]string{"panic": "panic: an invented fault", "exit": "no answer, and status 0"} {
		apptest.Equal(t, do, []string{a.perform(t, deed{do: do}), a.lastActivity()},
			[]string{stopped(sdk.PluginCrashed, "It crashed."), "It crashed. / " + detail})
	}
	if notices := a.SignIn(a.Profile).Expect(http.StatusOK, http.MethodGet, "/api/v1/notices", nil); !strings.Contains(notices, "“Misbehaving” was stopped") {
		t.Errorf("administrators are told %s", notices)
	}
	for range 4 {
		apptest.Equal(t, "after a failure with no cause", a.perform(t, deed{do: "answer", size: 1}), "on")
	}
	apptest.Equal(t, "after the fifth", a.perform(t, deed{do: "answer", size: 1}), stopped(sdk.PluginCrashed, "It failed 5 times in a row."))
	apptest.Equal(t, "tried again, and behaving", a.perform(t, deed{}), "on")
}

func (a *arena) overruns(t *testing.T) {
	for _, do := range []string{"loop", "sleep"} {
		a.prime(deed{do: do})
		err := a.Plugins.Invoke(t.Context(), id, plugin.Run{Hook: sdk.HealthHook, Limit: 300 * time.Millisecond}, nil)
		apptest.Equal(t, do, []any{sdk.CauseOf(err), a.standing(t)},
			[]any{sdk.PluginCrashed, stopped(sdk.PluginCrashed, "It was still running after 0.3 seconds.")})
	}

	// Nothing waits on a loop that has time left: not playback, nor Home, nor a collection, which must pause every thread.
	a.prime(deed{do: "loop"})
	ended := make(chan error)
	go func() {
		ended <- a.Plugins.Invoke(t.Context(), id, plugin.Run{Hook: sdk.HealthHook, Limit: time.Hour}, nil)
	}()
	apptest.Eventually(t, "the loop began", func() bool { return a.lastActivity() == "It has begun." })
	a.playOn(t, 0)
	a.Expect(http.StatusOK, http.MethodGet, "/api/v1/home", nil)
	runtime.GC()
	apptest.Equal(t, "it is still looping", isExecuting(), true)
	a.ChangePlugin(id, plugin.Change{On: new(false)})
	apptest.Equal(t, "switched off", []any{errors.Is(<-ended, plugin.ErrNotRunning), a.standing(t)}, []any{true, "off"})
}

func (a *arena) limits(t *testing.T) {
	// Three limits are lowered, as filling them would take seconds.
	limits := &a.Plugins.Runner.(*plugin.Sandbox).Limits
	defer func(usual sandbox.Limits) { *limits = usual }(*limits)
	limits.Calls, limits.RequestBytes, limits.ReplyBytes = 50, 16<<10, 32<<10
	cases := map[string]struct {
		deed
		want string
	}{
		"MemoryBytes":           {deed{do: "hoard"}, stopped(sdk.PluginCrashed, "It asked for more than 128 MB of memory.")},
		"MemoryBytes, as stack": {deed{do: "recurse"}, stopped(sdk.PluginCrashed, "It asked for more than 128 MB of memory.")},
		"Calls":                 {deed{do: "pester", with: "settings.get"}, stopped(sdk.LimitRequests, "It made more than 50 calls in one run.")},
		"RequestBytes":          {deed{do: "keep record", size: 16 << 10}, stopped(sdk.LimitRequests, "It handed more than 16 KB to one call.")},
		"ReplyBytes":            {deed{do: "answer", size: 32 << 10}, stopped(sdk.PluginCrashed, "Its answer was larger than 32 KB.")},
		"LogBytes":              {deed{do: "print", size: 1000}, stopped(sdk.PluginCrashed, "It printed more than 256 KB.")},
	}
	for limit := range reflect.TypeFor[sandbox.Limits]().Fields() {
		if _, has := cases[limit.Name]; !has {
			t.Errorf("no plugin here breaks the limit %s", limit.Name)
		}
	}
	for name, c := range cases {
		apptest.Equal(t, name, a.perform(t, c.deed), c.want)
	}
}

func (a *arena) quotas(t *testing.T) {
	a.install(t, manifestWith(sdk.PluginRecords, sdk.PluginStorage, sdk.PluginSecrets, sdk.AIInfer))
	// fill has the plugin hold so many things of one size already.
	fill := func(table, values string, count, size int) {
		a.Exec(`DELETE FROM ` + table)
		a.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?2) INSERT INTO `+table+` SELECT ?1, `+values+` FROM n`, id, count, size)
	}
	for _, q := range []struct {
		noun, table, values  string
		largest, most, inAll int
	}{
		{"record", "plugin_records", `'hoard', i, ?3, false, '2020-01-01T00:00:00Z', '0'`, sdk.MaxRecordBytes, sdk.MaxRecords, sdk.MaxRecordBytesInAll},
		{"blob", "plugin_blobs", `i, ?3, false, x'00'`, sdk.MaxBlobBytes, sdk.MaxBlobs, sdk.MaxBlobBytesInAll},
		{"secret", "plugin_secrets", `i, ?3, false, ''`, sdk.MaxSecretBytes, sdk.MaxSecrets, sdk.MaxSecrets * sdk.MaxSecretBytes},
	} {
		refused := func(what string, size int, cause sdk.Cause) {
			got := a.perform(t, deed{do: "keep " + q.noun, size: size})
			if want := stopped(cause, "It tried to keep"); !strings.HasPrefix(got, want) {
				t.Errorf("%s %s: %q, want %q", what, q.noun, got, want)
			}
		}
		apptest.Equal(t, "a small "+q.noun, a.perform(t, deed{do: "keep " + q.noun, size: 10}), "on")
		refused("too large a", q.largest+1, sdk.LimitStorage)
		fill(q.table, q.values, q.most, 1)
		refused("one too many a", 10, sdk.LimitRecords)
		fill(q.table, q.values, 1, q.inAll)
		refused("no room for a", 10, sdk.LimitStorage)
		apptest.Equal(t, "what is kept in "+q.table, a.Strings(`SELECT count(*) FROM `+q.table), []string{"1"})
	}
	apptest.Equal(t, "asking Local AI without end", a.perform(t, deed{do: "pester", with: "ai.infer"}),
		stopped(sdk.LimitRequests, "It went on asking Local AI after it had been refused."))
}

// everyPermission reads the contract's source, so that a new permission cannot be left out.
func everyPermission(t *testing.T) (all []sdk.Permission) {
	files, _ := filepath.Glob(filepath.Join(testenv.Checkout(t), "sdk", "*.go"))
	for _, file := range files {
		source, err := os.ReadFile(file)
		apptest.Must(t, err)
		for _, declared := range regexp.MustCompile(`\bPermission += "(.+?)"`).FindAllSubmatch(source, -1) {
			all = append(all, sdk.Permission(declared[1]))
		}
	}
	if !slices.Contains(all, sdk.MediaRead) {
		t.Fatalf("the permissions found are %v", all)
	}
	return all
}

// permissions gives the plugin all but one, and has it reach for that one in every way that there is.
func (a *arena) permissions(t *testing.T) {
	all, needs := everyPermission(t), a.Plugins.Calls()
	listening := func(event sdk.EventType) func(*sdk.Manifest) {
		return func(m *sdk.Manifest) { m.Hooks, m.Events = append(m.Hooks, "on_event"), []sdk.EventType{event} }
	}
	// These guard no call, but what Alcove runs the plugin for, so a plugin that lacks one is not even installed.
	declarations := map[sdk.Permission]func(*sdk.Manifest){
		sdk.LibraryEvents: listening(sdk.ItemAdded),
		sdk.WatchActivity: listening(sdk.PlaybackStarted),
		sdk.LoreClaims: func(m *sdk.Manifest) {
			m.Hooks, m.Lore = append(m.Hooks, "provide_lore"), &sdk.LoreSources{Sends: "titles"}
		},
		sdk.ScheduledWork: func(m *sdk.Manifest) {
			m.Hooks, m.Tasks = append(m.Hooks, "run_task"), []sdk.Task{{Key: "nightly", Name: "Nightly", DailyAt: "03:00"}}
		},
	}
	for _, lacking := range all {
		m, cases := manifestWith(slices.DeleteFunc(slices.Clone(all), func(p sdk.Permission) bool { return p == lacking })...), 0
		if declare := declarations[lacking]; declare != nil {
			overreaching, permitted := m, manifestWith(all...)
			declare(&overreaching)
			declare(&permitted)
			apptest.Must(t, a.Plugins.Check(permitted))
			err := a.Plugins.Install(t.Context(), plugin.Package{Manifest: overreaching, Code: a.code})
			if cases++; err == nil || !strings.Contains(err.Error(), "needs the permission "+string(lacking)) {
				t.Errorf("installing without %s: %v", lacking, err)
			}
		}
		calls := slices.DeleteFunc(slices.Sorted(maps.Keys(needs)), func(call string) bool { return needs[call] != lacking })
		if cases += len(calls); len(calls) > 0 {
			a.install(t, m)
		}
		for _, call := range calls {
			apptest.Equal(t, call, a.perform(t, deed{do: "call", with: call}),
				stopped(sdk.NotAllowedPermission, "It tried to use the permission "+string(lacking)+", which it was not given."))
		}
		if lacking == sdk.PlayDetails {
			permitted := manifestWith(all...)
			listening(sdk.PlaybackCompleted)(&m)
			listening(sdk.PlaybackCompleted)(&permitted)
			apptest.Equal(t, "with play details", []string{a.overhear(t, permitted), a.lastActivity()}, []string{"on", "It heard of Low Tide"})
			apptest.Equal(t, "reaching for what was played, which it is not told", a.overhear(t, m), stopped(sdk.PluginCrashed, "It crashed."))
		} else if cases == 0 {
			t.Errorf("no plugin here oversteps the permission %s", lacking)
		}
	}
	free := slices.DeleteFunc(slices.Sorted(maps.Keys(needs)), func(call string) bool { return needs[call] != "" })
	apptest.Equal(t, "the calls that need no permission", free, []string{"activity.report", "settings.get"})
}

// overhear has the Owner connect to the plugin and finish the film.
func (a *arena) overhear(t *testing.T, m sdk.Manifest) string {
	a.install(t, m)
	a.prime(deed{})
	owner := a.SignIn(a.Profile)
	offered := apptest.Items[pluginservices.PluginConnection](owner, "plugin-connections")
	mine := slices.IndexFunc(offered, func(c pluginservices.PluginConnection) bool { return c.PluginID == id })
	owner.Expect(http.StatusOK, http.MethodPut, "/api/v1/plugin-connections/"+id, apptest.Body{"terms": offered[mine].Terms})
	a.Report(a.film.ID, apptest.Body{"position_seconds": 1, "finished": false})
	a.Report(a.film.ID, apptest.Body{"position_seconds": 10, "finished": true})
	apptest.Must(t, a.PluginServices.WorkOff(t.Context()))
	return a.standing(t)
}

func (a *arena) hosts(t *testing.T) {
	a.install(t, manifestWith(sdk.NetworkHTTP))
	a.network.Name("other.example.com", "203.0.113.8")
	a.network.AnswerWith(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Spring tide") })
	apptest.Equal(t, "a declared host", []any{a.perform(t, deed{do: "fetch", with: "https://example.com/"}), a.lastActivity(), a.network.Dialled()},
		[]any{"on", "Spring tide", []string{"203.0.113.7:443"}})
	apptest.Equal(t, "another", []any{a.perform(t, deed{do: "fetch", with: "https://other.example.com/"}), a.network.Dialled()},
		[]any{stopped(sdk.NotAllowedPermission, "It tried to contact https://other.example.com, which was not approved."), []string{}})
}

func (a *arena) machine(t *testing.T) {
	listener := httptest.NewServer(http.NotFoundHandler())
	defer listener.Close()
	a.prime(deed{do: "pry", with: a.Path("Films/Low Tide (2020)/Low Tide (2020).mp4") + "|" + listener.Listener.Addr().String()})
	for range 2 {
		apptest.Must(t, a.Plugins.Invoke(t.Context(), id, plugin.Run{Hook: sdk.HealthHook}, nil))
	}
}

func (a *arena) trial(t *testing.T) {
	p := a.Plugin(id)
	for hooks, want := range map[string]string{
		"health on_event":         "it passed",
		"health":                  `its code has the hook "on_event", which would never be run`,
		"health on_event deliver": "its manifest lists the hook deliver, but its code has none",
	} {
		p.Hooks = strings.Fields(hooks)
		if got := cmp.Or(a.Plugins.Try(t.Context(), p), errors.New("it passed")).Error(); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %q, want %q", hooks, got, want)
		}
	}
}

func (a *arena) removal(t *testing.T) {
	files := func() (count int) {
		for _, folder := range []string{"plugins", "cache/plugins"} {
			apptest.Must(t, fs.WalkDir(os.DirFS(a.DataDir), folder, func(path string, _ fs.DirEntry, err error) error {
				if path != folder {
					count++
				}
				return err
			}))
		}
		return count
	}
	before := files()
	a.Expect(http.StatusNoContent, http.MethodDelete, "/api/v1/plugins/"+id, nil)
	apptest.Equal(t, "whether it had files, and how many are left", []any{before > 1, files()}, []any{true, 0})
	for _, table := range a.Strings(`SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'plugin_id'`) {
		apptest.Equal(t, "its rows in "+table, a.Strings(`SELECT count(*) FROM `+table+` WHERE plugin_id = ?`, id), []string{"0"})
	}
}
