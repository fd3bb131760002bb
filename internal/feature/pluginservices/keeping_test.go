package pluginservices_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

func TestWhatAPluginKeeps(t *testing.T) {
	t.Parallel()
	keeper, other, bare, nobody := &puppet{id: "keeper"}, &puppet{id: "other"}, &puppet{id: "bare"}, db.ID{}
	all := []sdk.Permission{sdk.PluginRecords, sdk.PluginStorage, sdk.PluginSecrets}
	roaming := keeper.plugin(append(all, sdk.NetworkHTTP, sdk.MediaRead)...)
	roaming.Manifest.Settings = []sdk.Setting{{Key: "server", Label: "Server", Type: sdk.URLSetting, Default: "https://one.example"}}
	roaming.Manifest.Hosts = []sdk.DeclaredHost{{Setting: "server", Sends: "nothing"}}
	a := apptest.New(t, apptest.WithPlugins(roaming, other.plugin(all...), bare.plugin()))
	a.StartPlugin(keeper.id)
	a.StartPlugin(other.id)
	write := func(key string) func(*sdk.Host) {
		return func(h *sdk.Host) {
			succeeds(t, h.PutRecord("notes", key, "a note"), h.PutBlob(key, []byte("a blob")), h.PutSecret(key, "a secret"))
		}
	}
	read := func(p *puppet, key string) (kept string) {
		p.do(t, a, nobody, func(h *sdk.Host) {
			var note string
			_, err := h.GetRecord("notes", key, &note)
			blob, failure := h.GetBlob(key)
			secret, fault := h.GetSecret(key)
			succeeds(t, err, failure, fault)
			kept = fmt.Sprintf("%s|%s|%s", note, blob, secret)
		})
		return kept
	}
	const everything, nothing = "a note|a blob|a secret", "||"

	keeper.do(t, a, nobody, write("first"))
	switchOff(a, keeper.id)
	a.StartPlugin(keeper.id)
	apptest.Equal(t, "after being off", read(keeper, "first"), everything)
	apptest.Equal(t, "to another plugin", read(other, "first"), nothing)
	apptest.Equal(t, "secrets in the clear", a.Strings(`SELECT secret_key FROM plugin_secrets WHERE instr(secret_ciphertext, 'a secret')`), []string{})
	forget := func(h *sdk.Host) {
		succeeds(t, h.DeleteRecord("notes", "first"), h.DeleteBlob("first"), h.DeleteSecret("first"))
	}
	other.do(t, a, nobody, forget)
	apptest.Equal(t, "after another's deleting", read(keeper, "first"), everything)

	a.ChangePlugin(keeper.id, plugin.Change{UsesVault: new(true)})
	keeper.do(t, a, nobody, write("second"))
	a.ChangePlugin(keeper.id, plugin.Change{UsesVault: new(false)})
	apptest.Equal(t, "from before the Vault, and from its time", []string{read(keeper, "first"), read(keeper, "second")}, []string{everything, nothing})
	for _, gets := range []bool{true, false} {
		done := make(chan struct{})
		keeper.act = func(h *sdk.Host) {
			defer close(done)
			succeeds(t, a.Plugins.Change(t.Context(), approval.Console(), keeper.id, plugin.Change{UsesVault: &gets}))
			_ = h.PutRecord("notes", "across", "a note")
		}
		err := a.Plugins.Invoke(t.Context(), keeper.id, plugin.Run{Hook: sdk.HealthHook}, nil)
		<-done
		apptest.Equal(t, fmt.Sprint("a run in which its having the Vault becomes ", gets),
			[]any{errors.Is(err, plugin.ErrNotRunning), read(keeper, "across")}, []any{true, nothing})
	}
	for _, server := range []string{"https://two.example", "http://one.example"} {
		a.ChangePlugin(keeper.id, plugin.Change{Settings: map[string]any{"server": server}})
		apptest.Equal(t, "with the server "+server, read(keeper, "first"), "a note|a blob|")
	}
	keeper.do(t, a, nobody, forget)
	apptest.Equal(t, "after its own deleting", read(keeper, "first"), nothing)

	keeper.do(t, a, nobody, func(h *sdk.Host) {
		for _, key := range []string{"c", "a", "b", "c"} {
			succeeds(t, h.PutRecord("letters", key, key), h.PutBlob(key, []byte(key)))
		}
		first, err := h.ListRecords(sdk.RecordQuery{Collection: "letters", Limit: 2})
		last, failure := h.ListRecords(sdk.RecordQuery{Collection: "letters", Cursor: first.NextCursor})
		blobs, fault := h.ListBlobs()
		succeeds(t, err, failure, fault)
		apptest.Equal(t, "pages", fmt.Sprint(len(first.Items), first.NextCursor, len(last.Items), string(last.Items[0].Value), last.NextCursor), `2b1"c"`)
		apptest.Equal(t, "blobs, oldest first", fmt.Sprint(blobs), "[{a 1} {b 1} {c 1}]")
		for _, key := range []string{"", "two\nlines", strings.Repeat("é", 129)} {
			if err := h.PutRecord("notes", key, 1); err == nil || !strings.Contains(err.Error(), "128 printable") {
				t.Errorf("the key %q gave %v", key, err)
			}
		}
	})
	apptest.Equal(t, "after bad keys", a.Plugin(keeper.id).State, plugin.On)

	const rows = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) INSERT INTO %s FROM n`
	record := func(key string, size int) func(*sdk.Host) error {
		return func(h *sdk.Host) error { return h.PutRecord("c", key, strings.Repeat("x", size-len(`""`))) }
	}
	blob := func(key string, size int) func(*sdk.Host) error {
		return func(h *sdk.Host) error { return h.PutBlob(key, bytes.Repeat([]byte{1}, size)) }
	}
	secret := func(key string, size int) func(*sdk.Host) error {
		return func(h *sdk.Host) error { return h.PutSecret(key, strings.Repeat("x", size)) }
	}
	for _, c := range []struct {
		name, had    string
		within, past func(*sdk.Host) error
		cause        sdk.Cause
	}{
		{"a record's size", "", record("a", 64<<10), record("a", 64<<10+1), sdk.LimitStorage},
		{"records", fmt.Sprintf(rows, 9999, `plugin_records SELECT 'other', 'c', i, 1, 0, '', '1'`), record("a", 3), record("b", 3), sdk.LimitRecords},
		{"records in all", fmt.Sprintf(rows, 1, `plugin_records SELECT 'other', 'c', i, 16777206, 0, '', '1'`), record("a", 10), record("a", 11), sdk.LimitStorage},
		{"a blob's size", "", blob("a", 1<<20), blob("a", 1<<20+1), sdk.LimitStorage},
		{"blobs in all", fmt.Sprintf(rows, 1, `plugin_blobs SELECT 'other', i, 67108854, 0, x'00'`), blob("a", 10), blob("b", 1), sdk.LimitStorage},
		{"a secret's size", "", secret("a", 8<<10), secret("a", 8<<10+1), sdk.LimitStorage},
		{"secrets", fmt.Sprintf(rows, 99, `plugin_secrets SELECT 'other', i, 1, 0, ''`), secret("a", 9), secret("b", 9), sdk.LimitRecords},
	} {
		for _, table := range []string{"plugin_records", "plugin_blobs", "plugin_secrets"} {
			a.Exec(`DELETE FROM ` + table)
		}
		if c.had != "" {
			a.Exec(c.had)
		}
		a.StartPlugin(other.id)
		const total = `SELECT total(size_bytes) FROM (SELECT size_bytes FROM plugin_records UNION ALL SELECT size_bytes FROM plugin_blobs UNION ALL SELECT size_bytes FROM plugin_secrets)`
		other.do(t, a, nobody, func(h *sdk.Host) { succeeds(t, c.within(h), c.within(h)) })
		before := a.Strings(total)
		apptest.Equal(t, "past the limit on "+c.name, other.do(t, a, nobody, func(h *sdk.Host) { _ = c.past(h) }), c.cause)
		apptest.Equal(t, "its state past the limit on "+c.name, a.Plugin(other.id).State, plugin.NeedsAttention)
		apptest.Equal(t, "bytes kept past the limit on "+c.name, a.Strings(total), before)
	}

	for _, call := range []string{"records.get", "storage.get", "secrets.get", "tasks.start", "connection.get", "outbox.enqueue"} {
		a.StartPlugin(bare.id)
		apptest.Equal(t, call+" with no permission", bare.do(t, a, nobody, func(h *sdk.Host) { _ = h.Call(call, nil, nil) }), sdk.NotAllowedPermission)
	}

	hooked := func(hook string, m sdk.Manifest) sdk.Manifest {
		m.ID, m.Name, m.Version, m.Contract, m.Hooks = "wrong", "Wrong", "1.0.0", 1, strings.Fields(hook)
		return m
	}
	task := func(t sdk.Task) sdk.Manifest {
		t.Key, t.Name = "tidy", "Tidy"
		return hooked("run_task", sdk.Manifest{Permissions: []sdk.Permission{sdk.BackgroundWork}, Tasks: []sdk.Task{t}})
	}
	hearing := func(events ...sdk.EventType) sdk.Manifest {
		return hooked("on_event", sdk.Manifest{Permissions: []sdk.Permission{sdk.LibraryEvents}, Events: events})
	}
	for words, m := range map[string]sdk.Manifest{
		"a list of events go together":        hearing(),
		"not an event that a plugin can hear": hearing("view.changed"),
		"needs the permission watch-activity": hearing(sdk.PlaybackStarted),
		"must be from 5":                      task(sdk.Task{EveryMinutes: 1}),
		"a time such as":                      task(sdk.Task{DailyAt: "25:00"}),
		"not both":                            task(sdk.Task{DailyAt: "03:00", EveryMinutes: 5}),
		"needs the permission scheduled-work": task(sdk.Task{EveryMinutes: 5}),
		"needs the hook deliver":              hooked("", sdk.Manifest{Permissions: []sdk.Permission{sdk.PluginOutbox}}),
	} {
		if err := a.Plugins.Check(m); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("a manifest was met with %v, and not %q", err, words)
		}
	}
}
