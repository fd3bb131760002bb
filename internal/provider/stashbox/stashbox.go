// Package stashbox asks a stash-box server, whose address an administrator gives, about videos.
package stashbox

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/provider"
)

const (
	mostResults = 10
	mostNames   = 100
	sceneFields = `{ id title details release_date duration code images { url width height } studio { name images { url } }
		tags { name } performers { performer { name images { url } } } fingerprints { algorithm hash } }`
)

// Service describes one server. Pictures are taken from its own host, and those below it.
func Service(id, name, endpoint string) provider.Service {
	s := provider.Service{ID: "stash_box " + id, Name: name, BaseURL: endpoint, KeyURL: endpoint, Gap: 300 * time.Millisecond}
	if address, err := url.Parse(endpoint); err == nil {
		s.FileHosts = []string{"." + strings.ToLower(address.Hostname())}
	}
	return s
}

// Scene is what a server knows of one video.
type Scene struct {
	ID, Title, Details, Code string
	// Date is to the year, the month or the day.
	Date         string
	Seconds      float64
	CoverURL     string
	Studio       Name
	Performers   []Name
	Tags         []string
	Fingerprints []Fingerprint
}

// Name is a performer or a studio.
type Name struct{ Name, PictureURL string }

// Client asks through a Line to a Service.
type Client struct{ *provider.Line }

// ByFingerprints returns the scenes that have any of one file's fingerprints.
func (c Client) ByFingerprints(ctx context.Context, prints []Fingerprint) ([]Scene, error) {
	found, err := ask[[][]*scene](ctx, c, `query($prints: [[FingerprintQueryInput!]!]!) { found: findScenesBySceneFingerprints(fingerprints: $prints) `+sceneFields+` }`,
		map[string]any{"prints": [][]Fingerprint{prints}})
	return tidy(slices.Concat(found...)), err
}

// Search returns the scenes that words suggest, best first.
func (c Client) Search(ctx context.Context, term string) ([]Scene, error) {
	found, err := ask[[]*scene](ctx, c, `query($term: String!, $limit: Int) { found: searchScene(term: $term, limit: $limit) `+sceneFields+` }`,
		map[string]any{"term": term, "limit": mostResults})
	return tidy(found), err
}

// Get returns one scene, or provider.ErrAbsent.
func (c Client) Get(ctx context.Context, id string) (Scene, error) {
	found, err := ask[*scene](ctx, c, `query($id: ID!) { found: findScene(id: $id) `+sceneFields+` }`, map[string]any{"id": id})
	if scenes := tidy([]*scene{found}); len(scenes) > 0 {
		return scenes[0], err
	}
	return Scene{}, cmp.Or(err, provider.ErrAbsent)
}

// Check asks who the key belongs to, which says nothing of any file.
func (c Client) Check(ctx context.Context) error {
	me, err := ask[*struct{}](ctx, c, `query { found: me { name } }`, nil)
	if me == nil && err == nil {
		return &provider.Failure{Service: c.Name, Cause: "does not accept the key"}
	}
	return err
}

func ask[T any](ctx context.Context, c Client, query string, variables map[string]any) (found T, err error) {
	var answer reply[T]
	err = c.Ask(ctx, provider.Request{
		Header: http.Header{"Apikey": {c.Key}}, Body: map[string]any{"query": query, "variables": variables},
	}, &answer)
	if err != nil {
		return found, err
	}
	return answer.Data["found"], nil
}

// reply comes with the status 200 even when it is a refusal.
type reply[T any] struct {
	Data   map[string]T
	Errors []struct{ Message string }
}

// Check never repeats the server's words, which may quote what was asked.
func (r *reply[T]) Check() error {
	if len(r.Errors) == 0 {
		_, answered := r.Data["found"]
		return provider.Expect(answered, "data")
	}
	if message := strings.ToLower(r.Errors[0].Message); strings.Contains(message, "authoriz") || strings.Contains(message, "authenticat") {
		return provider.BadKey()
	}
	return provider.Refused("declined the request")
}

type picture struct {
	URL           string
	Width, Height int
}

type named struct {
	Name   string
	Images []picture
}

func (n named) tidy() Name {
	name := Name{Name: provider.Text(n.Name)}
	if len(n.Images) > 0 {
		name.PictureURL = n.Images[0].URL
	}
	return name
}

type scene struct {
	ID, Title, Details, Code string
	ReleaseDate              string `json:"release_date"`
	Duration                 float64
	Images                   []picture
	Studio                   named
	Tags                     []named
	Performers               []struct{ Performer named }
	Fingerprints             []Fingerprint
}

// tidy bounds and cleans what a server sent, and gives each scene once.
func tidy(sent []*scene) (scenes []Scene) {
	for _, s := range sent {
		if s == nil || s.ID == "" || len(s.ID) > 100 || len(scenes) == mostResults || slices.ContainsFunc(scenes, func(have Scene) bool { return have.ID == s.ID }) {
			continue
		}
		one := Scene{
			ID: s.ID, Title: provider.Text(s.Title), Details: provider.Prose(s.Details), Code: provider.Text(s.Code),
			Seconds: max(s.Duration, 0), Studio: s.Studio.tidy(), Fingerprints: s.Fingerprints,
		}
		if IsDate(s.ReleaseDate) {
			one.Date = s.ReleaseDate
		}
		if len(s.Images) > 0 {
			one.CoverURL = slices.MaxFunc(s.Images, func(a, b picture) int { return cmp.Compare(a.Width, b.Width) }).URL
		}
		for _, appearance := range s.Performers[:min(len(s.Performers), mostNames)] {
			if performer := appearance.Performer.tidy(); performer.Name != "" {
				one.Performers = append(one.Performers, performer)
			}
		}
		for _, tag := range s.Tags[:min(len(s.Tags), mostNames)] {
			if name := provider.Text(tag.Name); name != "" {
				one.Tags = append(one.Tags, name)
			}
		}
		scenes = append(scenes, one)
	}
	return scenes
}

// IsDate accepts 2020, 2020-05 and 2020-05-17.
func IsDate(text string) bool {
	_, err := time.Parse(time.DateOnly[:min(len(text), len(time.DateOnly))], text)
	return err == nil && slices.Contains([]int{4, 7, 10}, len(text))
}
