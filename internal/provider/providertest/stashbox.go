package providertest

import (
	"encoding/json"
	"image/color"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/alcove-library/alcove/internal/format/synth"
)

// StashBox is an invented stash-box server on loopback. Its replies follow the published schema, not a recording.
type StashBox struct {
	Endpoint string

	mutex  sync.Mutex
	scenes []string
	heard  []string
	fault  string
}

// NewStashBox returns one that knows nothing yet, and takes Key.
func NewStashBox(t testing.TB) *StashBox {
	box := &StashBox{}
	server := httptest.NewServer(box)
	t.Cleanup(server.Close)
	box.Endpoint = server.URL + "/graphql"
	return box
}

// Teach adds a scene, as JSON. PICTURE in it stands for the address of a picture on this server.
func (b *StashBox) Teach(scene string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.scenes = append(b.scenes, strings.ReplaceAll(scene, "PICTURE", b.Endpoint+"/picture.jpg"))
}

// Fail makes every answer this body, until it is given an empty one.
func (b *StashBox) Fail(body string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.fault = body
}

// Heard returns, and forgets, the variables of each query.
func (b *StashBox) Heard() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	heard := append([]string{}, b.heard...)
	b.heard = nil
	return heard
}

func (b *StashBox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		_, _ = w.Write(synth.JPEG(160, 90, color.RGBA{B: 200, A: 255}))
		return
	}
	var asked struct {
		Query     string
		Variables json.RawMessage
	}
	var about struct {
		ID, Term string
		Prints   [][]struct{ Hash string }
	}
	if json.NewDecoder(r.Body).Decode(&asked) != nil || json.Unmarshal(asked.Variables, &about) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.heard = append(b.heard, string(asked.Variables))
	holding := func(texts ...string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(b.scenes), func(scene string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(scene), strings.ToLower(text)) })
		}), ",")
	}
	found := `{"name":"Invented"}`
	switch {
	case b.fault != "":
		_, _ = w.Write([]byte(b.fault))
		return
	case r.Header.Get("ApiKey") != Key:
		_, _ = w.Write([]byte(`{"errors":[{"message":"not authorized"}],"data":null}`))
		return
	case strings.Contains(asked.Query, "findScenesBySceneFingerprints("):
		var hashes []string
		for _, one := range about.Prints[0] {
			hashes = append(hashes, one.Hash)
		}
		found = "[[" + holding(hashes...) + "]]"
	case strings.Contains(asked.Query, "searchScene("):
		found = "[" + holding(about.Term) + "]"
	case strings.Contains(asked.Query, "findScene("):
		if found = holding(`"id":"` + about.ID + `"`); found == "" {
			found = "null"
		}
	}
	_, _ = w.Write([]byte(`{"data":{"found":` + found + `}}`))
}
