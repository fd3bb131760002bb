package provider_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const (
	sound   = `{"name":"Salt"}`
	ownHost = "files.invented.invalid"
)

func invented() provider.Service {
	return provider.Service{
		ID: "invented", Name: "Invented", BaseURL: "https://invented.invalid", KeyURL: "https://invented.invalid/key",
		FileHosts: []string{ownHost, ".store.invalid"}, KeepFor: time.Hour,
	}
}

type named struct{ Name string }

func (n *named) Check() error { return provider.Expect(n.Name != "", "name") }

// ask sends the key both ways that services take one.
func ask(t *testing.T, line *provider.Line) error {
	return line.Ask(t.Context(), provider.Request{Path: "/thing", Query: url.Values{"key": {line.Key}}, Header: http.Header{"Api-Key": {line.Key}}}, &named{})
}

func TestAnswersAreKeptUntilTheyRunOut(t *testing.T) {
	stage := providertest.NewStage(t, invented())
	stage.Play(providertest.On("", sound))
	requestsAfter := func(line *provider.Line, request provider.Request) int {
		var reply named
		testenv.Must(t, line.Ask(t.Context(), request, &reply))
		testenv.Equal(t, "the reply", reply.Name, "Salt")
		return len(stage.Heard())
	}
	thing, german := provider.Request{Path: "/thing"}, stage.Keeping()
	german.Language = "de"
	testenv.Equal(t, "at first", requestsAfter(stage.Keeping(), thing), 1)
	testenv.Equal(t, "again", requestsAfter(stage.Keeping(), thing), 1)
	testenv.Equal(t, "afresh", requestsAfter(stage.Keeping().Fresh(), thing), 2)
	testenv.Equal(t, "in another language", requestsAfter(german, thing), 3)
	testenv.Equal(t, "unkept", requestsAfter(stage.Keeping(), provider.Request{Path: "/thing", Unkept: true}), 4)
	testenv.Equal(t, "posted", requestsAfter(stage.Keeping(), provider.Request{Path: "/thing", Body: 1}), 5)
	stage.Store.Do(func(tx *db.Tx) {
		tx.Exec(`UPDATE provider_response_cache SET expires_at = ?`, tx.Now.Add(-time.Minute))
	})
	testenv.Equal(t, "once it has run out", requestsAfter(stage.Keeping(), thing), 6)
	stage.Store.Do(provider.Prune)
	testenv.Equal(t, "what pruning leaves", stage.Store.Strings(`SELECT CAST(response_body AS TEXT) FROM provider_response_cache`), []string{sound})
}

func TestNonsenseIsNeverKept(t *testing.T) {
	stage := providertest.NewStage(t, invented())
	for _, body := range []string{`{}`, `<html>`, `{"name":1}`} {
		providertest.Failed(t, ask(t, stage.Play(providertest.On("", body))), "makes no sense")
	}
	testenv.Equal(t, "what was kept", len(stage.Store.Strings(`SELECT cache_key FROM provider_response_cache`)), 0)
}

func TestAServiceThatAsksForTimeIsLeftAlone(t *testing.T) {
	stage := providertest.NewStage(t, invented())
	for _, value := range []string{"3600", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		stage.Restart()
		line := stage.Play(providertest.Answer{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {value}}})
		providertest.Failed(t, ask(t, line), "fewer requests")
		stage.Exchange.Wake()
		failure, _ := errors.AsType[*provider.Failure](ask(t, line.Testing()))
		testenv.Equal(t, value, []any{failure.Resting, time.Until(failure.RetryAt).Round(10 * time.Minute), len(stage.Heard())}, []any{true, time.Hour, 1})
	}
}

func TestSizesAreCapped(t *testing.T) {
	stage := providertest.NewStage(t, invented())
	padded := sound + strings.Repeat(" ", 32<<20)
	providertest.Failed(t, ask(t, stage.Play(providertest.On("", padded))), "over 32 MB")
	line := stage.Play(providertest.On("/most", padded[:20<<20]), providertest.On("/more", padded[:20<<20+1]))
	_, err := line.Download(t.Context(), "https://"+ownHost+"/more")
	testenv.Equal(t, "an outsize file", err, provider.ErrAbsent)
	file, err := line.Download(t.Context(), "https://"+ownHost+"/most")
	testenv.Must(t, err)
	testenv.Equal(t, "the largest file", len(file), 20<<20)
}

func TestHealthRecordsChangesAndTests(t *testing.T) {
	stage := providertest.NewStage(t, invented())
	history := func() []provider.Health {
		all, err := provider.History(stage.Store.Read(t.Context()), "invented")
		testenv.Must(t, err)
		return all
	}
	for _, status := range []int{200, 200, 500, 500, 500, 500, 200} {
		testenv.Equal(t, "success", ask(t, stage.Play(providertest.On("", sound).As(status))) == nil, status == http.StatusOK)
	}
	var changes []string
	for _, health := range history() {
		changes = append(changes, health.Status+" "+health.Detail)
	}
	const detail = "Invented answered with the status 500."
	testenv.Equal(t, "history", changes, []string{"healthy ", "unavailable " + detail, "degraded " + detail, "healthy "})
	for range 25 {
		testenv.Must(t, ask(t, stage.Line().Testing()))
	}
	testenv.Equal(t, "rows after many tests", len(history()), 20)
	testenv.Equal(t, "events", stage.Store.Strings(`SELECT payload ->> 'status' FROM application_events WHERE event_type = 'provider.status_changed' ORDER BY sequence`),
		[]string{"healthy", "degraded", "unavailable", "healthy"})
}

func TestTheKeyShowsNowhere(t *testing.T) {
	stage := providertest.NewStage(t, invented())
	testenv.Must(t, ask(t, stage.Play(providertest.On("", sound))))
	testenv.Equal(t, "the key sent", stage.Asked("key"), []string{providertest.Key})
	var said []string
	for _, answer := range []providertest.Answer{
		{Status: providertest.HangUp}, {Status: http.StatusUnauthorized, Body: providertest.Key}, {Body: providertest.Key},
		providertest.Redirect("", http.StatusFound, "/thing?key="+providertest.Key), providertest.Redirect("", http.StatusFound, "http://%zz/?key="+providertest.Key),
	} {
		err := ask(t, stage.Play(answer).Testing())
		providertest.Failed(t, err, "Invented")
		said = append(said, err.Error())
	}
	stored := stage.Store.Strings(`
		SELECT sealed_key FROM metadata_providers UNION ALL SELECT detail FROM provider_health
		UNION ALL SELECT cache_key FROM provider_response_cache`)
	testenv.Equal(t, "rows", len(stored), 8)
	for _, text := range append(said, stored...) {
		if strings.Contains(text, providertest.Key) {
			t.Errorf("the key is in %q", text)
		}
	}
}

func TestNothingIsAskedWhileOff(t *testing.T) {
	stage := providertest.NewStage(t, invented())
	line := stage.Play()
	check := func(what string) {
		lines, err := stage.Exchange.Open(t.Context())
		testenv.Must(t, err)
		_, err = line.Download(t.Context(), "https://"+ownHost+"/a.jpg")
		testenv.Equal(t, what, []any{len(lines), ask(t, line), err}, []any{0, provider.ErrOff, provider.ErrOff})
	}
	stage.Configure(provider.Change{Enabled: new(false)})
	check("with the service off")
	stage.Configure(provider.Change{Enabled: new(true)})
	stage.Store.Change(provider.Settings{Language: "en", Country: "US"}.Save)
	check("with lookups off")
}

func TestOnlyTheServicesOwnAddressesAreFetched(t *testing.T) {
	stage := providertest.NewStage(t, invented())
	stranger := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("a stranger was asked for %s", r.URL) }))
	defer stranger.Close()
	for _, address := range []string{
		stranger.URL + "/a.jpg", "https://elsewhere.invalid/a.jpg", "https://" + ownHost + ".elsewhere.invalid/a.jpg", "https://not" + ownHost + "/a.jpg",
		"https://restore.invalid/a.jpg", "https://" + ownHost + ":8443/a.jpg", "https://user@" + ownHost + "/a.jpg", "ftp://" + ownHost + "/a.jpg",
	} {
		line := stage.Play(providertest.Redirect("", http.StatusFound, address))
		_, err := line.Download(t.Context(), address)
		testenv.Equal(t, address, []any{err, len(stage.Heard())}, []any{provider.ErrUntrusted, 0})
		_, err = line.Download(t.Context(), "https://"+ownHost+"/a.jpg")
		testenv.Equal(t, "a file redirected to "+address, err, provider.ErrUntrusted)
		providertest.Failed(t, ask(t, line), "not its own")
		testenv.Equal(t, "requests", len(stage.Heard()), 2)
	}
	file, err := stage.Play(providertest.On("/a/b.jpg?size=1", "picture")).Download(t.Context(), "http://one.store.invalid/a/b.jpg?size=1")
	testenv.Must(t, err)
	testenv.Equal(t, "a file from the mirror", string(file), "picture")
}

func TestNoKeyFollowsARedirectToAnotherHost(t *testing.T) {
	headers := make(chan http.Header, 1)
	files := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		headers <- r.Header
		fmt.Fprint(w, sound)
	}))
	defer files.Close()
	stage := providertest.NewStage(t, invented())
	stage.Configure(provider.Change{FilesURL: &files.URL})
	stage.Store.Change(provider.Settings{Enabled: true, Language: "en", Country: "US", Contact: "ann@example.org"}.Save)
	testenv.Must(t, ask(t, stage.Play(providertest.Redirect("", http.StatusFound, "https://"+ownHost+"/thing"))))
	header := <-headers
	testenv.Equal(t, "headers", []string{header.Get("Api-Key"), header.Get("Referer"), header.Get("User-Agent")}, []string{"", "", "Alcove/test (ann@example.org)"})
}
