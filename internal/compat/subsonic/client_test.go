package subsonic_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// player is a music app. Every JSON reply that it gets is held to the published schema, where that is at hand.
type player struct {
	*apptest.App
	t *testing.T
}

func connect(t *testing.T, a *apptest.Alcove, profile db.ID) player {
	return player{a.ConnectApp(profile), t}
}

func (p player) send(call string, args ...any) *httptest.ResponseRecorder {
	method, query, _ := strings.Cut(fmt.Sprintf(call, args...), "?")
	return p.Do(http.MethodGet, "/rest/"+method+"?c=test&v=1.16.1&u="+p.User+"&p="+p.Password+"&"+query+"&f=json", nil)
}

// node is part of a reply.
type node struct{ value any }

// at follows a dotted path. A list is entered by an index, or gives that field of each item.
func (n node) at(path string) node {
	for name := range strings.SplitSeq(path, ".") {
		var index int
		switch value := n.value.(type) {
		case map[string]any:
			n.value = value[name]
		case []any:
			if _, err := fmt.Sscan(name, &index); err == nil {
				n.value = value[index]
				continue
			}
			all := []any{}
			for _, item := range value {
				all = append(all, node{item}.at(name).value)
			}
			n.value = all
		}
	}
	return n
}

func (n node) String() string {
	if list, isList := n.value.([]any); isList {
		var items []string
		for _, item := range list {
			items = append(items, node{item}.String())
		}
		return strings.Join(items, "|")
	} else if n.value == nil {
		return ""
	}
	return fmt.Sprint(n.value)
}

func parse(t *testing.T, method string, reply *httptest.ResponseRecorder) node {
	t.Helper()
	whole, err := jsonschema.UnmarshalJSON(bytes.NewReader(reply.Body.Bytes()))
	if err != nil || reply.Code != http.StatusOK {
		t.Fatalf("%s: %d %.200s", method, reply.Code, reply.Body)
	}
	if schema := schemaOf(t, method); schema != nil {
		if err := schema.Validate(whole); err != nil {
			t.Errorf("%s breaks its schema: %v\n%.600s", method, err, reply.Body)
		}
	}
	return node{whole}.at("subsonic-response")
}

func (p player) try(call string, args ...any) node {
	p.t.Helper()
	method, _, _ := strings.Cut(fmt.Sprintf(call, args...), "?")
	return parse(p.t, method, p.send(call, args...))
}

func (p player) ask(call string, args ...any) node {
	p.t.Helper()
	reply := p.try(call, args...)
	if reply.at("status").String() != "ok" {
		p.t.Fatalf("%s: %s", fmt.Sprintf(call, args...), reply.at("error"))
	}
	return reply
}

// has checks fields of a node, given as pairs of a path and what is there.
func (p player) has(n node, pathsAndValues ...any) {
	p.t.Helper()
	for i := 0; i < len(pathsAndValues); i += 2 {
		apptest.Equal(p.t, pathsAndValues[i].(string), n.at(pathsAndValues[i].(string)).String(), fmt.Sprint(pathsAndValues[i+1]))
	}
}

func (p player) refused(code int, call string, args ...any) {
	p.t.Helper()
	apptest.Equal(p.t, "the error of "+fmt.Sprintf(call, args...), p.try(call, args...).at("error.code").String(), fmt.Sprint(code))
}

// idOf finds a song, an album or an artist by its name.
func (p player) idOf(kind, name string) string {
	p.t.Helper()
	for _, one := range p.ask("search3?query=&songCount=500").at("searchResult3." + kind).value.([]any) {
		if item := (node{one}); item.at("title").String()+item.at("name").String() == name {
			return item.at("id").String()
		}
	}
	p.t.Fatalf("there is no %s called %s", kind, name)
	return ""
}

const published = "../../../../shared/protocols/opensubsonic"

var schemas = struct {
	sync.Mutex
	*jsonschema.Compiler
}{Compiler: jsonschema.NewCompiler()}

// schemaOf is nil without the published schemas, and for a call that they do not describe as JSON.
func schemaOf(t *testing.T, method string) *jsonschema.Schema {
	schemas.Lock()
	defer schemas.Unlock()
	file := filepath.Join(published, "endpoints", method+".json")
	described, err := os.ReadFile(file)
	var endpoint any
	if err != nil || json.Unmarshal(described, &endpoint) != nil {
		return nil
	}
	location := file + "#/get/responses/200/content/application~1json/schema"
	if success := (node{endpoint}).at("get.responses.200"); success.at("content.application/json").value == nil {
		location = filepath.Join(published, "schemas", "SubsonicResponse.json")
	}
	schemas.AssertFormat()
	schema, err := schemas.Compile(location)
	apptest.Must(t, err)
	return schema
}

func TestThePublishedSchemasAreInForce(t *testing.T) {
	testenv.Shared(t, "protocols", "opensubsonic")
	for songCount, valid := range map[string]bool{`1`: true, `"1"`: false} {
		reply, _ := jsonschema.UnmarshalJSON(strings.NewReader(`{"subsonic-response": {"status": "ok", "version": "1.16.1", "type": "", "serverVersion": "", "openSubsonic": true,
			"albumList2": {"album": [{"id": "1", "name": "", "duration": 1, "created": "2020-01-01T00:00:00Z", "songCount": ` + songCount + `}]}}}`))
		apptest.Equal(t, "a songCount of "+songCount+" is valid", schemaOf(t, "getAlbumList2").Validate(reply) == nil, valid)
	}
}

// stocked has invented music: three albums, one of them a compilation, an audiobook in three files, and a film. All that plays lasts ten seconds.
func stocked(t *testing.T) (*apptest.Alcove, player) {
	a := apptest.New(t)
	write := func(path, artist, album string, year int, genre string, titles ...string) {
		for i, title := range titles {
			tags := apptest.Song(artist, album, i+1, title)
			tags.Year, tags.Genres = year, []string{genre}
			if title == "Ebb" {
				tags.Lyrics, tags.ReplayGain = "Out it goes\n\nIn it comes", &format.ReplayGain{TrackGain: new(-3.5)}
			}
			a.Write(fmt.Sprintf("%s/%02d.mp3", path, i+1), apptest.MP3(tags))
		}
		a.Scan()
	}
	a.Write("Music/The Gulls/Tides/cover.jpg", synth.JPEG(400, 400, color.RGBA{G: 200, A: 255}))
	a.Write("Music/The Gulls/Tides/02.lrc", []byte("[00:01.50]Up\n[00:03.00]And <over>\n"))
	a.Write("Movies/Harbour Lights (2001).mp4", apptest.Film(format.Facts{}))
	write("Music/The Gulls/Tides", "The Gulls", "Tides", 1999, "Folk", "Ebb", "Flood & <Foam>")
	write("Music/Émile Roux/Aubade", "Émile Roux", "Aubade", 2010, "Jazz", "Tide Table")
	for i, artist := range []string{"The Gulls", "Nell Guest", "7 Terns"} {
		tags := apptest.Song(artist, "Shanties", i+1, fmt.Sprint("Shanty ", i+1))
		tags.Year, tags.Genres = 2005, []string{"folk"}
		a.Write(fmt.Sprintf("Music/Shanties/%d.flac", i+1), apptest.FLAC(tags))
	}
	a.Scan()
	write("Audiobooks/Ada Marsh/The Weir", "Ada Marsh", "The Weir", 2020, "Mystery", "Source", "Middle", "Mouth")
	return a, connect(t, a, a.Profile)
}
