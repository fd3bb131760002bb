package providertest

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
)

// Answer is what a Stage says to the requests whose address, unescaped, holds When.
type Answer struct {
	When, Body string
	// Status is 200 if it is zero. HangUp gives no answer at all.
	Status int
	Header http.Header
}

// HangUp is the Status that closes the connection.
const HangUp = -1

// On answers with a body.
func On(when, body string) Answer { return Answer{When: when, Body: body} }

// As changes the status.
func (a Answer) As(status int) Answer {
	a.Status = status
	return a
}

// Redirect answers with another address.
func Redirect(when string, status int, to string) Answer {
	return Answer{When: when, Status: status, Header: http.Header{"Location": {to}}}
}

// Recording returns a real reply, and skips the test where there are none.
func Recording(t testing.TB, name string) string {
	t.Helper()
	body, err := os.ReadFile(testenv.Shared(t, "providers", name))
	testenv.Must(t, err)
	return string(body)
}

// Heard is a request that a Stage has had. Address is its path and query, unescaped.
type Heard struct {
	Address, Body string
	URL           *url.URL
	Header        http.Header

	answer Answer
}

// Stage is a Bench whose service follows a script. A request that is not in the script fails the test.
type Stage struct {
	*Bench

	service provider.Service
	key     *secrets.MachineKey
	mutex   sync.Mutex
	script  []Answer
	heard   []Heard
	// fault, if there is one, answers every request after the first sound ones.
	fault *Answer
	sound int
}

// NewStage returns a Stage with an empty script.
func NewStage(t testing.TB, service provider.Service) *Stage {
	t.Helper()
	key, err := secrets.LoadMachineKey(filepath.Join(t.TempDir(), "machine.key"))
	testenv.Must(t, err)
	s := &Stage{service: service, key: key}
	s.Bench = New(t, service, http.HandlerFunc(s.serve))
	s.Restart()
	if service.NeedsKey() {
		s.Configure(provider.Change{Key: new(Key)})
	}
	return s
}

// Restart ends even a rest that the service asked for, as restarting the server does.
func (s *Stage) Restart() {
	s.Exchange = provider.NewExchange(s.Store.Store, s.key, "test", Transport(s.t), s.service)
}

// Configure changes the service's settings.
func (s *Stage) Configure(change provider.Change) {
	s.t.Helper()
	s.Store.Change(func(tx *db.Tx) error { return s.Exchange.Configure(tx, s.service.ID, change) })
}

// Play starts a script, of which the first answer to fit is given, and returns Bench.Line.
func (s *Stage) Play(script ...Answer) *provider.Line {
	s.t.Helper()
	return s.playUntil(0, nil, script)
}

func (s *Stage) playUntil(sound int, fault *Answer, script []Answer) *provider.Line {
	s.t.Helper()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.script, s.heard, s.sound, s.fault = script, nil, sound, fault
	return s.Line()
}

// Heard returns the requests since Play.
func (s *Stage) Heard() []Heard {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.heard)
}

// Asked returns one parameter of each request since Play.
func (s *Stage) Asked(parameter string) []string {
	var values []string
	for _, request := range s.Heard() {
		values = append(values, request.URL.Query().Get(parameter))
	}
	return values
}

func (s *Stage) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	query, _ := url.QueryUnescape(r.URL.RawQuery)
	answer := s.answer(Heard{Address: r.URL.Path + "?" + query, Body: string(body), URL: r.URL, Header: r.Header})
	if answer.Status == HangUp {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), answer.Header)
	w.WriteHeader(cmp.Or(answer.Status, http.StatusOK))
	_, _ = io.WriteString(w, answer.Body) // the client may have heard enough
}

func (s *Stage) answer(request Heard) Answer {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch i := slices.IndexFunc(s.script, func(a Answer) bool { return strings.Contains(request.Address, a.When) }); {
	case s.fault != nil && len(s.heard) >= s.sound:
		request.answer = *s.fault
	case i >= 0:
		request.answer = s.script[i]
	default:
		s.t.Errorf("the script has no answer to %s", request.Address)
		request.answer.Status = http.StatusNotImplemented
	}
	s.heard = append(s.heard, request)
	return request.answer
}
