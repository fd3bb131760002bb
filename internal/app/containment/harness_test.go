package containment

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/plugins"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider/receiver/receivertest"
	"github.com/alcove-library/alcove/sdk"
)

const id = "misbehaving"

// arena is one Alcove, with a film to play and the misbehaving plugin's code.
type arena struct {
	*apptest.Alcove
	network *receivertest.World
	code    []byte

	film     browse.WorkDetail
	contents []byte
}

func newArena(t *testing.T) *arena {
	a := &arena{contents: apptest.Film(format.Facts{})}
	a.Alcove, a.network = apptest.WithReceiver(t)
	a.Write("Films/Low Tide (2020)/Low Tide (2020).mp4", a.contents)
	a.Scan()
	a.film = a.Find("movie", "Low Tide")

	module := filepath.Join(t.TempDir(), plugin.CodeName)
	build := exec.CommandContext(t.Context(), "go", "build", "-buildmode=c-shared", "-o", module, "./testdata/misbehaving")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// Go's cache of test results knows only of the files that the test itself has looked at.
	_, err := os.Stat("testdata/misbehaving/main.go")
	apptest.Must(t, err)
	a.code, err = os.ReadFile(module)
	apptest.Must(t, err)
	return a
}

// manifestWith returns a manifest that has the permissions, and the least that they call for.
func manifestWith(permissions ...sdk.Permission) sdk.Manifest {
	m := sdk.Manifest{
		ID: id, Name: "Misbehaving", Version: "1.0.0", Contract: sdk.Contract, Permissions: permissions, Hooks: []string{sdk.HealthHook},
		Settings: []sdk.Setting{
			{Key: "do", Label: "Do", Type: sdk.TextSetting}, {Key: "with", Label: "With", Type: sdk.TextSetting},
			{Key: "size", Label: "Size", Type: sdk.NumberSetting},
		},
	}
	if m.Permits(sdk.NetworkHTTP) {
		m.Hosts = []sdk.DeclaredHost{{Host: "example.com", Sends: "nothing"}}
	}
	if m.Permits(sdk.PluginOutbox) {
		m.Hooks = append(m.Hooks, "deliver")
	}
	return m
}

func (a *arena) pack(t *testing.T, m sdk.Manifest) []byte {
	manifest, err := json.Marshal(m)
	apptest.Must(t, err)
	file, err := plugin.Pack(fstest.MapFS{plugin.ManifestName: {Data: manifest}, plugin.CodeName: {Data: a.code}})
	apptest.Must(t, err)
	return file
}

// install puts the code under another manifest, which spares packing it again.
func (a *arena) install(t *testing.T, m sdk.Manifest) {
	t.Helper()
	apptest.Must(t, a.Plugins.Install(t.Context(), plugin.Package{Manifest: m, Code: a.code}))
}

// A deed is the settings that choose what the plugin does.
type deed struct {
	do, with string
	size     int
}

func (a *arena) prime(d deed) {
	a.StartPlugin(id, plugin.Change{Settings: map[string]any{"do": d.do, "with": d.with, "size": d.size}})
}

// perform switches the plugin on, has an administrator run its health check, and says how it then stands.
func (a *arena) perform(t *testing.T, d deed) string {
	t.Helper()
	a.prime(d)
	apptest.Ask[plugins.PluginHealth](a.Client, http.StatusOK, http.MethodPost, "plugins/"+id+"/health-checks", nil)
	return a.standing(t)
}

// standing is what administrators are shown, once none of the plugin's code is executing.
func (a *arena) standing(t *testing.T) string {
	t.Helper()
	apptest.Eventually(t, "its code stopped", func() bool { return !isExecuting() })
	shown := apptest.Get[plugins.Plugin](a.Client, "plugins/"+id)
	if shown.Trouble == nil {
		return string(shown.State)
	}
	return fmt.Sprintf("%s, %s: %s", shown.State, shown.Trouble.Cause, shown.Trouble.Summary)
}

func stopped(cause sdk.Cause, summary string) string {
	return fmt.Sprintf("%s, %s: %s", plugin.NeedsAttention, cause, summary)
}

func isExecuting() bool {
	stacks := make([]byte, 1<<20)
	return bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("platform/sandbox.(*run)."))
}

func (a *arena) lastActivity() string {
	return a.Strings(`SELECT concat_ws(' / ', summary, nullif(detail, '')) FROM plugin_activity WHERE plugin_id = ? ORDER BY id DESC LIMIT 1`, id)[0]
}

// playOn fetches a stretch of the film and saves the place, as a player does.
func (a *arena) playOn(t *testing.T, step int) {
	const steps = 8
	from, to := step%steps*len(a.contents)/steps, (step%steps+1)*len(a.contents)/steps
	request := a.Request(http.MethodGet, "/stream/files/"+a.film.Files[0].ID.String(), nil)
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", from, to-1))
	stretch := a.Send(request)
	saved := a.Do(http.MethodPut, "/api/v1/works/"+a.film.ID.String()+"/progress", apptest.Body{"position_seconds": 1 + step%steps/2})
	if !bytes.Equal(stretch.Body.Bytes(), a.contents[from:to]) || saved.Code != http.StatusOK {
		t.Errorf("playback broke: HTTP %d for a stretch, and %d for saving the place", stretch.Code, saved.Code)
	}
}

// whilePlaying runs a subtest, with the film playing from before it begins until after it ends.
func (a *arena) whilePlaying(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		var player sync.WaitGroup
		over := make(chan struct{})
		defer player.Wait()
		defer close(over)
		a.playOn(t, 0)
		player.Go(func() {
			for step, playing := 1, true; playing; step++ {
				select {
				case <-over:
					playing = false
				case <-time.After(50 * time.Millisecond):
				}
				a.playOn(t, step)
			}
		})
		test(t)
	})
}
