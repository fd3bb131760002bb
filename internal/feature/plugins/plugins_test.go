package plugins_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/feature/plugins"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

// Every plugin, title and host here is invented.

type body = apptest.Body

const tides = "org.example.tides"

func tidesManifest(version string) sdk.Manifest {
	return sdk.Manifest{
		ID: tides, Name: "Tides", Version: version, Contract: sdk.Contract, Permissions: []sdk.Permission{sdk.NetworkHTTP, sdk.PluginSecrets},
		Hosts: []sdk.DeclaredHost{{Setting: "server", Sends: "the name of a port"}},
		Settings: []sdk.Setting{
			{Key: "server", Label: "Server", Type: sdk.URLSetting, Default: "https://tides.example"},
			{Key: "days", Label: "Days", Type: sdk.NumberSetting, Default: 3.0, Max: new(7.0)},
			{Key: "key", Label: "Key", Type: sdk.SecretSetting},
		},
	}
}

// fileOf packs a module whose one function returns 0, and which differs with the version.
func fileOf(t *testing.T, m sdk.Manifest) []byte {
	t.Helper()
	section := func(id byte, content string) string { return string([]byte{id, byte(len(content))}) + content }
	name := func(text string) string { return string([]byte{byte(len(text))}) + text }
	code := "\x00asm\x01\x00\x00\x00" + section(1, "\x01\x60\x00\x01\x7f") + section(3, "\x01\x00") +
		section(7, "\x01"+name("alcove_invoke")+"\x00\x00") + section(10, "\x01\x04\x00\x41\x00\x0b") + section(0, name(m.Version))
	manifest, err := json.Marshal(m)
	apptest.Must(t, err)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, contents := range map[string][]byte{plugin.ManifestName: manifest, plugin.CodeName: []byte(code)} {
		entry, err := archive.Create(name)
		apptest.Must(t, err)
		_, err = entry.Write(contents)
		apptest.Must(t, err)
	}
	apptest.Must(t, archive.Close())
	return file.Bytes()
}

func install(t *testing.T, a *apptest.Alcove, m sdk.Manifest) plugins.Plugin {
	t.Helper()
	return apptest.Ask[plugins.Plugin](a.Client, http.StatusCreated, http.MethodPost, "plugins", fileOf(t, m))
}

func update(t *testing.T, a *apptest.Alcove, m sdk.Manifest) plugins.Plugin {
	t.Helper()
	return apptest.Ask[plugins.Plugin](a.Client, http.StatusOK, http.MethodPut, "plugins/"+m.ID+"/file", fileOf(t, m))
}

// change makes a change as the web app does, and returns the statement that it had to approve, if any.
func change(t *testing.T, a *apptest.Alcove, id string, to body) (asked string) {
	t.Helper()
	to["approval"] = "ask"
	reply := a.Do(http.MethodPatch, "/api/v1/plugins/"+id, to)
	if reply.Code == http.StatusOK {
		return ""
	}
	_, rest, found := strings.Cut(reply.Body.String(), `"hash":"`)
	if !found {
		t.Fatalf("the change was refused: %s", reply.Body)
	}
	to["approval"], _, _ = strings.Cut(rest, `"`)
	a.Expect(http.StatusOK, http.MethodPatch, "/api/v1/plugins/"+id, to)
	return reply.Body.String()
}

func says(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q does not say %q", text, part)
	}
}

func banner(c *apptest.Client) string {
	for _, notice := range apptest.Items[access.Notice](c, "notices") {
		if notice.Key == "plugins-held" {
			return notice.Text
		}
	}
	return ""
}

func codeFiles(a *apptest.Alcove) int {
	files, _ := os.ReadDir(filepath.Join(a.DataDir, "plugins"))
	return len(files)
}

func valuesOf(p plugins.Plugin) body {
	values := body{}
	for _, s := range p.Settings {
		if s.HasValue {
			values[s.Key] = s.Value
		}
	}
	return values
}

func TestAPluginFromInstallingToRemoving(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	const path = "plugins/" + tides
	now := func() plugins.Plugin { return apptest.Get[plugins.Plugin](a.Client, path) }
	owner := a.SignIn(a.Profile)

	t.Log("A bad file leaves nothing")
	impostor, greedy := tidesManifest("1.0.0"), tidesManifest("1.0.0")
	impostor.ID, greedy.Permissions = "alcove.tides", []sdk.Permission{"everything"}
	a.Refused(http.StatusUnprocessableEntity, "not a plugin's file", http.MethodPost, "plugins", []byte("a letter"))
	a.Refused(http.StatusUnprocessableEntity, "kept for the plugins that come with Alcove", http.MethodPost, "plugins", fileOf(t, impostor))
	a.Refused(http.StatusUnprocessableEntity, "which this Alcove does not have", http.MethodPost, "plugins", fileOf(t, greedy))
	apptest.Equal(t, "files of code", codeFiles(a), 0)

	t.Log("It starts off, for administrators, and is asked about only when it is to run")
	installed := install(t, a, tidesManifest("1.0.0"))
	apptest.Equal(t, "a new plugin", []any{installed.State, installed.Audience, installed.UsesVault}, []any{plugin.Off, access.ForAdministrators, false})
	a.Refused(http.StatusConflict, "installed already", http.MethodPost, "plugins", fileOf(t, tidesManifest("1.0.1")))
	apptest.Equal(t, "asked while off", change(t, a, tides, body{"audience": "adults", "settings": body{"key": "pale moon"}}), "")
	a.Refused(http.StatusForbidden, "approve that first", http.MethodPatch, path, body{"on": true, "approval": "a stale hash"})
	apptest.Equal(t, "after a refusal", now().State, plugin.Off)
	says(t, change(t, a, tides, body{"on": true}), "To tides.example it sends the name of a port.")
	for _, same := range []body{{"on": false}, {"on": true}, {"settings": body{"days": 5}}} {
		apptest.Equal(t, "asked again for nothing new", change(t, a, tides, same), "")
	}
	says(t, change(t, a, tides, body{"audience": "everyone"}), "children too")
	a.Refused(http.StatusUnprocessableEntity, "reads no titles", http.MethodPatch, path, body{"uses_vault": true})

	t.Log("Settings are checked, and a secret goes only to the host that it was given for")
	apptest.Equal(t, "settings", valuesOf(now()), body{"server": "https://tides.example", "days": 5.0, "key": nil})
	apptest.Equal(t, "rows with the secret", a.Strings(`SELECT id FROM plugins WHERE concat(settings_json, sealed_settings) LIKE '%pale%'`), []string{})
	for cause, settings := range map[string]body{
		"Days must be at most 7": {"days": 8}, "Days must be a number": {"days": []int{1}}, "no setting named": {"colour": "red"},
		"Server must be an address": {"server": "file:///etc"}, "Key must be text": {"key": 1},
	} {
		a.Refused(http.StatusUnprocessableEntity, cause, http.MethodPatch, path, body{"settings": settings})
	}
	says(t, change(t, a, tides, body{"settings": body{"server": "https://other.example"}}), "To other.example it sends")
	apptest.Equal(t, "settings for another host", valuesOf(now()), body{"server": "https://other.example", "days": 5.0})

	hasKey := func() bool { return now().Settings[2].HasValue }
	change(t, a, tides, body{"settings": body{"key": "pale moon"}})
	says(t, change(t, a, tides, body{"settings": body{"server": "http://other.example"}}), "not encrypted")
	apptest.Equal(t, "the key, for the same host unencrypted", hasKey(), false)
	change(t, a, tides, body{"settings": body{"server": nil, "key": "pale moon"}})
	moved := tidesManifest("1.0.1")
	moved.Settings[0].Default = "https://moved.example"
	apptest.Equal(t, "the state and the key, once an update moves the host", []any{update(t, a, moved).State, hasKey()}, []any{plugin.NeedsApproval, false})
	moved.Settings[0].Default = nil
	update(t, a, moved)
	change(t, a, tides, body{"settings": body{"key": "pale moon"}})
	change(t, a, tides, body{"settings": body{"server": "https://tides.example"}})
	apptest.Equal(t, "a key that was given before its address", hasKey(), true)
	change(t, a, tides, body{"settings": body{"server": nil}})
	change(t, a, tides, body{"on": true, "settings": body{"server": "https://other.example"}})
	apptest.Equal(t, "the key, for another host by way of none", hasKey(), false)

	t.Log("An update stays on unless it asks for more")
	apptest.Equal(t, "after the same again", update(t, a, tidesManifest("1.1.0")).State, plugin.On)
	wider := tidesManifest("2.0.0")
	wider.Permissions, wider.Settings[1].Max = append(wider.Permissions, sdk.MediaRead), new(4.0)
	updated := update(t, a, wider)
	apptest.Equal(t, "after more", []any{updated.State, valuesOf(updated), codeFiles(a)},
		[]any{plugin.NeedsApproval, body{"server": "https://other.example", "days": 3.0}, 1})
	says(t, banner(owner), "waiting for approval")
	says(t, change(t, a, tides, body{"on": true}), sdk.MediaRead.Allows())
	apptest.Equal(t, "the banner once approved", banner(owner), "")

	t.Log("Only someone who has the Vault open chooses what code sees it, and where that sends things")
	a.Refused(http.StatusConflict, "unlock the Vault", http.MethodPatch, path, body{"uses_vault": true})
	keyholder := a.Keyholder()
	says(t, keyholder.Expect(http.StatusForbidden, http.MethodPatch, "/api/v1/"+path, body{"uses_vault": true, "approval": "ask"}), "may work on the Vault")
	keyholder.Expect(http.StatusOK, http.MethodPatch, "/api/v1/"+path, body{"uses_vault": true})
	a.Refused(http.StatusConflict, "unlock the Vault", http.MethodPut, path+"/file", fileOf(t, wider))
	a.Refused(http.StatusConflict, "unlock the Vault", http.MethodPatch, path, body{"settings": body{"server": "https://third.example"}})
	keyholder.Expect(http.StatusOK, http.MethodPut, "/api/v1/"+path+"/file", fileOf(t, wider))
	change(t, a, tides, body{"uses_vault": false})

	t.Log("An update must be of the same plugin, and waits for a setting that it requires")
	a.Refused(http.StatusUnprocessableEntity, "another plugin", http.MethodPut, path+"/file", fileOf(t, impostor))
	wider.Version, wider.Settings[2].Required = "2.1.0", true
	says(t, update(t, a, wider).Trouble.Summary, "“Key”")
	a.Refused(http.StatusUnprocessableEntity, "cannot be on without", http.MethodPatch, path, body{"on": true})

	t.Log("Removal leaves only the record of approvals, which does not stand for a later install")
	change(t, a, tides, body{"library_ids": []db.ID{a.AddLibrary(t.TempDir(), "books", "Shelf")}})
	var told []plugin.Removal
	a.Plugins.Register(plugin.Service{Removing: func(_ *db.Tx, _ *plugin.Plugin, r plugin.Removal) error {
		told = append(told, r)
		return nil
	}})
	a.Act(http.MethodDelete, path+"?drop_output=true", nil)
	apptest.Equal(t, "what services were told", told, []plugin.Removal{{DropOutput: true}})
	apptest.Equal(t, "what is left", []any{codeFiles(a), banner(owner), tablesNaming(t, a, tides)}, []any{0, "", []string{"application_events", "approval_records"}})
	a.Expect(http.StatusNotFound, http.MethodGet, "/api/v1/"+path+"/activity", nil)
	install(t, a, tidesManifest("1.0.0"))
	says(t, change(t, a, tides, body{"on": true}), "Only administrators")
	apptest.Equal(t, "the last approval", apptest.Items[approval.Approval](a.Client, "approvals")[0].Statement, now().Statement)
}

func TestABuiltInPluginIsAskedAboutAgainWhenAReleaseWidensIt(t *testing.T) {
	t.Parallel()
	const widened, reworded, dropped = "test.widened", "test.reworded", "test.dropped"
	a := newPuppet(t, sdk.Manifest{ID: widened}, sdk.Manifest{ID: reworded}, sdk.Manifest{ID: dropped})
	for _, id := range []string{widened, reworded, dropped} {
		a.StartPlugin(id)
	}
	a.ExtraPlugins = a.ExtraPlugins[:2]
	a.ExtraPlugins[0].Manifest.Permissions, a.ExtraPlugins[1].Manifest.Description = []sdk.Permission{sdk.MediaRead}, "Tells the tides."
	a.Restart()

	apptest.Equal(t, "after the release", a.Strings(`SELECT id || ' ' || state FROM plugins WHERE id LIKE 'test.%' ORDER BY id`),
		[]string{"test.reworded on", "test.widened needs_approval"})
	well := func(*sdk.Host) error { return nil }
	apptest.Equal(t, "running it", a.run(widened, plugin.Run{}, well), plugin.ErrNotRunning)
	says(t, banner(a.SignIn(a.Profile)), "waiting for approval")
	says(t, change(t, a.Alcove, widened, body{"on": true}), sdk.MediaRead.Allows())
	apptest.Must(t, a.run(widened, plugin.Run{}, well))
}

func tablesNaming(t *testing.T, a *apptest.Alcove, word string) (naming []string) {
	t.Helper()
	tables, err := db.Tables(a.Store.Read(t.Context()))
	apptest.Must(t, err)
	for _, table := range tables {
		columns := a.Strings(`SELECT '"' || name || '"' FROM pragma_table_info(?)`, table)
		if len(a.Strings(`SELECT 1 FROM `+table+` WHERE instr(concat(`+strings.Join(columns, ", ")+`), ?)`, word)) > 0 {
			naming = append(naming, table)
		}
	}
	slices.Sort(naming)
	return naming
}

func TestARestoredPluginKeepsItsSettingsAndWaitsForItsFile(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	install(t, a, tidesManifest("1.0.0"))
	change(t, a, tides, body{"on": true, "audience": "adults", "settings": body{"days": 6, "key": "pale moon"}})
	const passphrase = "nine gulls on a wall"
	var file bytes.Buffer
	_, err := a.Backup.Write(t.Context(), &file, passphrase)
	apptest.Must(t, err)

	a.DataDir = apptest.RealTempDir(t)
	site := a.BackupSite()
	site.Empty = apptest.EmptyStore(t)
	_, err = site.Replace(t.Context(), func() (*backup.Draft, error) {
		return site.Prepare(t.Context(), &file, backup.Options{Passphrase: passphrase})
	})
	apptest.Must(t, err)
	a.Restart()

	restored := apptest.Get[plugins.Plugin](a.Client, "plugins/"+tides)
	apptest.Equal(t, "its state", restored.State, plugin.NeedsAttention)
	says(t, restored.Trouble.Summary, "file")
	a.Refused(http.StatusConflict, "not on this server", http.MethodPatch, "plugins/"+tides, body{"on": true})
	back := update(t, a, tidesManifest("1.0.0"))
	apptest.Equal(t, "with its file", []any{back.State, back.Audience, valuesOf(back)},
		[]any{plugin.On, access.ForAdults, body{"server": "https://tides.example", "days": 6.0, "key": nil}})
}
