package providertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
)

// Call is one use of a client.
type Call func(context.Context, *provider.Line) error

// Calling makes a Call of a use that has a result.
func Calling[T any](use func(context.Context, *provider.Line) (T, error)) Call {
	return func(ctx context.Context, line *provider.Line) error {
		_, err := use(ctx, line)
		return err
	}
}

// CheckFaults checks that each call succeeds by the script, and gives a Failure
// whichever of its requests finds the service down, throttling or talking nonsense.
func (s *Stage) CheckFaults(script []Answer, calls map[string]Call) {
	s.t.Helper()
	for name, call := range calls {
		s.Restart()
		if err := call(s.t.Context(), s.Play(script...)); err != nil || len(s.Heard()) == 0 {
			s.t.Fatalf("%s, with nothing wrong, made %d requests and gave %v", name, len(s.Heard()), err)
		}
		for sound, request := range s.Heard() {
			for fault, answer := range s.faults(request.answer.Body) {
				s.Restart()
				err := call(s.t.Context(), s.playUntil(sound, &answer, script))
				failure, failed := errors.AsType[*provider.Failure](err)
				throttled := failed && strings.HasSuffix(err.Error(), provider.Throttled().Error())
				if !failed || failure.Resting || failure.Service != s.service.Name || strings.Contains(err.Error(), Key) ||
					throttled != strings.HasPrefix(fault, "throttling") {
					s.t.Errorf("%s, given %s for %s, gave %#v", name, fault, request.Address, err)
				}
			}
		}
	}
	s.Restart()
}

// faults returns the ways in which an answer might go wrong.
func (s *Stage) faults(sound string) map[string]Answer {
	const page = "<!DOCTYPE html><html><body>Sign in to the hotel's network</body></html>"
	faults := map[string]Answer{
		"no answer": {Status: HangUp}, "an error page": {Status: http.StatusBadGateway, Body: page},
		"an error with a sound body": {Status: http.StatusInternalServerError, Body: sound},
		"a web page":                 {Body: page}, "an empty body": {},
	}
	for _, status := range append([]int{http.StatusTooManyRequests}, s.service.Throttled...) {
		faults[fmt.Sprint("throttling by ", status)] = Answer{Status: status}
	}
	var parsed any
	if json.Unmarshal([]byte(sound), &parsed) != nil {
		return faults // a file may hold anything else
	}
	bodies := []string{`{}`, `null`, `"busy"`, `[{}]`, `[null]`, `{"message":"Try again later"}`, sound[:len(sound)/2]}
	if _, list := parsed.([]any); !list {
		bodies = append(bodies, `[]`)
	}
	for _, body := range bodies {
		faults[fmt.Sprintf("%.40s", body)] = Answer{Body: body}
	}
	// Each level of the reply in turn has its values replaced.
	for depth := 1; depth <= 2; depth++ {
		if body, changed := mistyped(parsed, depth); changed {
			encoded, _ := json.Marshal(body)
			faults[fmt.Sprint("wrong types at depth ", depth)] = Answer{Body: string(encoded)}
		}
	}
	return faults
}

// mistyped returns value with all that lies at one depth made a truth value, and whether anything does.
func mistyped(value any, depth int) (any, bool) {
	if depth == 0 {
		return true, true
	}
	changed := false
	inner := func(member any) any {
		member, did := mistyped(member, depth-1)
		changed = changed || did
		return member
	}
	switch value := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for name, member := range value {
			object[name] = inner(member)
		}
		return object, changed
	case []any:
		list := []any{}
		for _, member := range value {
			list = append(list, inner(member))
		}
		return list, changed
	}
	return value, false
}

// CheckCatalogue is CheckFaults for a catalogue's Test, Get and each of queries.
// It checks too that a malformed key or an empty query makes no request.
func CheckCatalogue[C interface {
	~struct{ Line *provider.Line }
	provider.Catalogue
	Test(context.Context) error
}](s *Stage, script []Answer, key string, queries ...provider.Query) {
	s.t.Helper()
	kind := queries[0].Kind
	calls := map[string]Call{
		"Test": func(ctx context.Context, l *provider.Line) error { return C{l}.Test(ctx) },
		"Get":  Calling(func(ctx context.Context, l *provider.Line) (provider.Record, error) { return C{l}.Get(ctx, kind, key) }),
	}
	for i, query := range queries {
		calls[fmt.Sprint("Search ", i)] = Calling(func(ctx context.Context, l *provider.Line) ([]provider.Record, error) { return C{l}.Search(ctx, query) })
	}
	s.CheckFaults(script, calls)

	catalogue := C{s.Play()}
	testenv.Equal(s.t, "whether it has the kind", slices.Contains(catalogue.Kinds(), kind), true)
	for _, malformed := range []string{"", "0", "-1", "..", "../" + key, key + "/x", key + "?x=1", key + "#", "two words", strings.Repeat("9", 40)} {
		_, err := catalogue.Get(s.t.Context(), kind, malformed)
		testenv.Equal(s.t, "getting "+malformed, err, provider.ErrAbsent)
	}
	found, err := catalogue.Search(s.t.Context(), provider.Query{Kind: kind})
	testenv.Must(s.t, err)
	testenv.Equal(s.t, "what an empty query finds", found, nil)
}

// Failed checks that err is a Failure whose words hold cause.
func Failed(t testing.TB, err error, cause string) {
	t.Helper()
	if _, failed := errors.AsType[*provider.Failure](err); !failed || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, and wanted a failure saying %q", err, cause)
	}
}
