package providertest

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

// World plays every service at once, each under its own id, and its files under
// that and /files. Left to itself a service knows nothing, and has a picture at every address.
type World struct {
	URL string

	t       testing.TB
	mutex   sync.Mutex
	answers map[string][]Answer
	faults  map[string]Answer
	items   map[string]*item
	heard   []string
	during  func(address string)
}

// NewWorld starts one on loopback.
func NewWorld(t testing.TB) *World {
	w := &World{t: t, answers: map[string][]Answer{}, faults: map[string]Answer{}, items: map[string]*item{}}
	server := httptest.NewServer(http.HandlerFunc(w.serve))
	t.Cleanup(server.Close)
	w.URL = server.URL
	return w
}

func (w *World) locked(do func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	do()
}

// Teach gives a service answers, which come before those that it had.
func (w *World) Teach(service string, answers ...Answer) {
	w.locked(func() { w.answers[service] = slices.Concat(answers, w.answers[service]) })
}

// Break has a service give one answer to everything, until it is mended.
func (w *World) Break(service string, fault Answer) { w.locked(func() { w.faults[service] = fault }) }

// Mend ends every Break.
func (w *World) Mend() { w.locked(func() { clear(w.faults) }) }

// During has something happen while each request waits for its answer.
func (w *World) During(happen func(address string)) { w.locked(func() { w.during = happen }) }

// Heard returns the addresses asked for since it was last called, unescaped, that hold part.
func (w *World) Heard(part string) (heard []string) {
	w.locked(func() {
		heard, w.heard = slices.DeleteFunc(w.heard, func(address string) bool { return !strings.Contains(address, part) }), nil
	})
	return append([]string{}, heard...)
}

func (w *World) serve(out http.ResponseWriter, r *http.Request) {
	query, _ := url.QueryUnescape(r.URL.RawQuery)
	address := r.URL.Path + "?" + query
	var answer Answer
	var during func(string)
	w.locked(func() {
		w.heard, during = append(w.heard, address), w.during
		answer = w.answer(strings.Split(address, "/")[1], address, r.URL.Query())
	})
	if during != nil {
		during(address)
	}
	if answer.Status == HangUp {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(out.Header(), answer.Header)
	out.WriteHeader(cmp.Or(answer.Status, http.StatusOK))
	_, _ = io.WriteString(out, answer.Body) // the client may have heard enough
}

func (w *World) answer(service, address string, query url.Values) Answer {
	if fault, broken := w.faults[service]; broken {
		return fault
	}
	for _, answer := range w.answers[service] {
		if strings.Contains(address, answer.When) {
			return answer
		}
	}
	switch searching := strings.Contains(address, "/search"); {
	case strings.HasPrefix(address, "/"+service+"/files/"):
		return Answer{Body: string(Poster(address))}
	case service == "wikidata":
		return w.wikidata(query)
	case searching && (service == "tvmaze" || service == "lrclib"):
		return Answer{Body: `[]`}
	case searching || service == "apple" || strings.Contains(address, "query=") || strings.Contains(address, "/find/"):
		return Answer{Body: `{"docs":[],"results":[],"resultCount":0,"releases":[],"data":[],"status_code":1,"movie_results":[],"tv_results":[]}`}
	case service == "commons":
		return Answer{Body: `{"query":{"pages":{"-1":{"missing":""}}}}`}
	}
	return Answer{Status: http.StatusNotFound}
}

// Poster returns a JPEG whose pattern is its name's own.
func Poster(name string) []byte {
	picture, state := image.NewGray(image.Rect(0, 0, 72, 96)), uint32(2166136261)
	for _, b := range []byte(name) {
		state = (state ^ uint32(b)) * 16777619
	}
	for y := range 96 {
		for x := range 72 {
			cell := (state + uint32(y/12*9+x/8)) * 2654435761
			picture.SetGray(x, y, color.Gray{Y: uint8((cell ^ cell>>15) * 2246822519 >> 24)})
		}
	}
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, picture, nil) // to memory
	return encoded.Bytes()
}
