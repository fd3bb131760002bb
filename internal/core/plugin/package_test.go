package plugin

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/sdk"
)

const (
	emptyModule  = "\x00asm\x01\x00\x00\x00"
	fullManifest = `{"id": "org.example.tides", "name": "Tides", "version": "1.2.3", "contract": 1, "hooks": ["health"],
		"permissions": ["network.http", "secrets.plugin"], "hosts": [{"host": "tides.example", "sends": "a port"}, {"setting": "mirror", "sends": "a port"}],
		"settings": [{"key": "mirror", "label": "Mirror", "type": "url"}, {"key": "key", "label": "Key", "type": "secret"},
			{"key": "days", "label": "Days", "type": "number", "min": 1, "max": 7, "default": 3},
			{"key": "unit", "label": "Unit", "type": "choice", "choices": [{"value": "m", "label": "Metres"}], "default": "m"}]}`
)

func zipOf(namesAndContents ...string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(namesAndContents); i += 2 {
		entry, _ := archive.Create(namesAndContents[i])
		_, _ = entry.Write([]byte(namesAndContents[i+1]))
	}
	_ = archive.Close()
	return file.Bytes()
}

func refusedFor(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, which does not say %q", err, cause)
	}
}

func TestPackageIsReadWhateverElseItHolds(t *testing.T) {
	p, err := ReadPackage(zipOf("LICENCE", "Invented", CodeName, emptyModule, "../escape", "", ManifestName, "\ufeff"+fullManifest+"\r\n"))
	testenv.Must(t, err)
	testenv.Must(t, checkManifest(p.Manifest))
	testenv.Equal(t, "what it holds", []any{p.Manifest.ID, len(p.Manifest.Settings), string(p.Code)}, []any{"org.example.tides", 4, emptyModule})
}

func TestBadFilesAreRefusedWithTheirCause(t *testing.T) {
	whole := zipOf(ManifestName, fullManifest, CodeName, emptyModule)
	damaged := bytes.Clone(whole)
	damaged[60] ^= 0xff
	with := func(manifest string) []byte { return zipOf(ManifestName, manifest, CodeName, emptyModule) }
	for cause, file := range map[string][]byte{
		"not a plugin's file":                   nil,
		"only part of one":                      whole[:len(whole)/2],
		"code alone":                            []byte(emptyModule),
		"up to 16 MB":                           make([]byte, LargestPackage+1),
		"no manifest.json at its top":           zipOf("tides/"+ManifestName, fullManifest),
		"no plugin.wasm":                        zipOf(ManifestName, fullManifest),
		"two files named manifest.json":         zipOf(ManifestName, fullManifest, ManifestName, "{}"),
		"manifest.json in this file is damaged": damaged,
		"larger than 64 KB":                     with(strings.Repeat(" ", 1<<20) + fullManifest),
		"not WebAssembly":                       zipOf(ManifestName, fullManifest, CodeName, "#!/bin/sh"),
		`unknown field "permits"`:               with(`{"permits": []}`),
		"version cannot be a JSON number":       with(`{"version": 1}`),
		"more after its end":                    with(fullManifest + "{}"),
		"Update Alcove first":                   with(`{"contract": 2, "marvels": true}`),
	} {
		_, err := ReadPackage(file)
		refusedFor(t, err, cause)
	}
}

func TestManifestsThatMakeNoSenseAreRefusedWithTheirCause(t *testing.T) {
	for _, c := range [][3]string{
		{`"contract": 1`, `"contract": 0`, "which contract"},
		{`org.example.tides`, `../tides`, "its id must be"},
		{`org.example.tides`, `source:tmdb`, "its id must be"},
		{`"Tides"`, `" "`, "its name is missing"},
		{`"Tides"`, `"Tides\u202e"`, "control character"},
		{`1.2.3`, `latest`, "three numbers"},
		{`"health"`, `"dance"`, `the hook "dance"`},
		{`"network.http"`, `"process.execute"`, "cannot run programs"},
		{`"network.http"`, `"everything"`, `the permission "everything"`},
		{`"network.http"`, `"secrets.plugin"`, "twice"},
		{`"network.http", `, ``, "goes with a list of hosts"},
		{`, "secrets.plugin"`, ``, "needs the permission secrets.plugin"},
		{`tides.example`, `*.example`, "one exact name"},
		{`tides.example`, `https://tides.example`, "one exact name"},
		{`"sends": "a port"`, `"sends": ""`, "what it sends to tides.example is missing"},
		{`"setting": "mirror"`, `"setting": "days"`, "no url setting"},
		{`"key": "days"`, `"key": "mirror"`, "two settings named mirror"},
		{`"type": "secret"`, `"type": "secret", "default": "shared"`, "no default"},
		{`"type": "url"`, `"type": "file"`, "the type of the setting mirror"},
		{`"default": 3`, `"default": 9`, "must be at most 7"},
		{`"default": 3`, `"default": [3]`, "must be a number"},
		{`"default": "m"`, `"default": "ft"`, "one of its choices"},
	} {
		m, err := ReadManifest([]byte(strings.Replace(fullManifest, c[0], c[1], 1)))
		testenv.Must(t, err)
		refusedFor(t, checkManifest(m), c[2])
	}
}

func TestAHookNeedsItsPermission(t *testing.T) {
	for _, hook := range sdk.Hooks() {
		err := checkHooks(sdk.Manifest{Hooks: []string{hook.Name}})
		testenv.Equal(t, hook.Name+" is refused with no permission", err != nil, len(hook.Needs) > 0)
		for _, permission := range hook.Needs {
			testenv.Must(t, errors.Join(checkPermissions(sdk.Manifest{Permissions: hook.Needs}),
				checkHooks(sdk.Manifest{Hooks: []string{hook.Name}, Permissions: []sdk.Permission{permission}})))
		}
	}
}

// FuzzPackage tries its input both as a whole file and as a manifest, which a changed byte would seldom reach through a zip.
func FuzzPackage(f *testing.F) {
	f.Add(zipOf(ManifestName, fullManifest, CodeName, emptyModule))
	f.Add([]byte(fullManifest))
	f.Fuzz(func(t *testing.T, file []byte) {
		_, err := ReadPackage(file)
		m, failure := ReadManifest(file)
		for _, err := range []error{err, failure} {
			if _, worded := errors.AsType[*problem.Problem](err); err != nil && (!worded || len(err.Error()) > 1000) {
				t.Fatalf("the refusal is not for a person: %v", err)
			}
		}
		if failure != nil || checkManifest(m) != nil {
			return
		}
		p := &Plugin{Manifest: m}
		for _, d := range p.Destinations() {
			if !strings.Contains(p.Statement().SendsTo, d.Host) {
				t.Fatalf("the statement leaves out %s", d.Host)
			}
		}
	})
}

func TestRedactionTakesOutKeysAndPaths(t *testing.T) {
	for text, want := range map[string]string{
		"the word pale moon was refused":                       "the word [hidden] was refused",
		"sent pale+moon":                                       "sent [hidden]",
		`Get "https://kit:pw@tides.example/v1?key=abc": 500`:   `Get "https://tides.example/…": 500`,
		"https://kit:pw@tides.example failed":                  "https://tides.example failed",
		"Authorization: Bearer ab12.cd":                        "Authorization: Bearer [hidden]",
		`{"api_key": "abc", "port": 1}`:                        `{"api_key": "[hidden]", "port": 1}`,
		"id 0123456789abcdef0123456789abcdef":                  "id [hidden]",
		"open /home/kit/My Films/Weir (2001).mkv: not allowed": "open [path]: not allowed",
		`open C:\Users\Kit\Weir.mkv: not allowed`:              "open [path]: not allowed",
		"one\r\n\ttwo\x1b":                                     "one two",
		"The token was not accepted, on 3/4 tries.":            "The token was not accepted, on 3/4 tries.",
		"Its service did not accept the key.":                  "Its service did not accept the key.",
	} {
		testenv.Equal(t, text, redact(text, []string{"pale moon"}), want)
	}
	long := redact(strings.Repeat("é ", 5000), nil)
	testenv.Equal(t, "a long line", []any{utf8.ValidString(long), utf8.RuneCountInString(long)}, []any{true, longestLine})
}
