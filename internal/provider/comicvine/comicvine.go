// Package comicvine is the client of Comic Vine, a catalogue of comics. What it
// calls a volume is one run of a series.
package comicvine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "comic_vine"

const (
	site = "https://comicvine.gamespot.com"
	// statusCalm is how the service says "too many requests".
	statusCalm = 420
)

// Service describes Comic Vine.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "Comic Vine", Home: site, BaseURL: site + "/api", KeyURL: site + "/api/",
		Gives:     "Identifies comics, with their creators, covers and the other issues of a run.",
		Sends:     "A comic's Comic Vine number, or the name of its series.",
		Credit:    "Comic data from Comic Vine, for non-commercial use.",
		FileHosts: []string{"comicvine.gamespot.com", ".cbsistatic.com"},
		Gap:       1500 * time.Millisecond, KeepFor: 7 * 24 * time.Hour, Throttled: []int{statusCalm},
	}
}

// Client asks Comic Vine. Its keys are the ids of issues.
type Client struct{ Line *provider.Line }

var (
	_ provider.Catalogue    = Client{}
	_ provider.SeriesLister = Client{}
)

// Kinds has comics alone.
func (Client) Kinds() []provider.Kind { return []provider.Kind{provider.Comic} }

// Test makes one small request, which needs the key.
func (c Client) Test(ctx context.Context) error {
	return Client{c.Line.Fresh()}.ask(ctx, "/volumes/", url.Values{"limit": {"1"}, "field_list": {"id,name"}}, &envelope{into: &volumes{}})
}

// Get returns an issue, with the year and publisher of its run.
func (c Client) Get(ctx context.Context, _ provider.Kind, key string) (provider.Record, error) {
	var one issue
	if err := c.detail(ctx, "/issue/4000-", strings.TrimPrefix(key, "4000-"), issueFields+",deck,description,person_credits", &one); err != nil {
		return provider.Record{}, err
	}
	run, err := c.volume(ctx, provider.Serial(one.Volume.ID))
	if errors.Is(err, provider.ErrAbsent) {
		run = one.Volume
	} else if err != nil {
		return provider.Record{}, err
	}
	return one.record(run), nil
}

// Series returns a run, with its issues in order of number.
func (c Client) Series(ctx context.Context, key string) (provider.Record, format.IDType, error) {
	run, err := c.volume(ctx, key)
	if err != nil {
		return provider.Record{}, "", err
	}
	series := run.record()
	if series.Parts, err = c.issues(ctx, run, nil); err != nil {
		return provider.Record{}, "", err
	}
	place := func(r provider.Record) float64 { return *cmp.Or(r.Position, new(math.Inf(1))) }
	slices.SortStableFunc(series.Parts, func(a, b provider.Record) int { return cmp.Compare(place(a), place(b)) })
	series.PartCount = len(series.Parts)
	return series, format.ComicVineID, nil
}

func (c Client) volume(ctx context.Context, key string) (volume, error) {
	var run volume
	err := c.detail(ctx, "/volume/4050-", key, volumeFields+",deck,description,image", &run)
	return run, err
}

func (c Client) detail(ctx context.Context, prefix, key, fields string, into provider.Reply) error {
	if !provider.IsSerial(key) {
		return provider.ErrAbsent
	}
	return c.ask(ctx, prefix+key+"/", url.Values{"field_list": {fields}}, &envelope{into: into, mayBeAbsent: true})
}

func (c Client) ask(ctx context.Context, endpoint string, terms url.Values, reply *envelope) error {
	terms.Set("api_key", c.Line.Key)
	terms.Set("format", "json")
	request := provider.Request{Path: endpoint, Query: terms}
	if reply.mayBeAbsent {
		request.Absent = []int{http.StatusNotFound}
	}
	return c.Line.Ask(ctx, request, reply)
}

// envelope holds its results raw, since a fault comes with an empty list whatever was due.
type envelope struct {
	Status  int `json:"status_code"`
	Total   int `json:"number_of_total_results"`
	Results json.RawMessage

	into        provider.Reply
	mayBeAbsent bool
}

func (e *envelope) Check() error {
	const ok, badKey, notFound, overLimit = 1, 100, 101, 107
	switch {
	case e.Status == badKey:
		return provider.BadKey()
	case e.Status == overLimit:
		return provider.Throttled()
	case e.Status == notFound && e.mayBeAbsent:
		return provider.ErrAbsent
	case e.Status != ok:
		return provider.Nonsense("its status is %d", e.Status)
	case json.Unmarshal(e.Results, e.into) != nil:
		return provider.Nonsense("its results are of the wrong shape")
	}
	return e.into.Check()
}
