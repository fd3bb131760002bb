// Package musicbrainz is the client of MusicBrainz, a catalogue of recorded music.
package musicbrainz

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "musicbrainz"

// Service describes MusicBrainz.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "MusicBrainz", Home: "https://musicbrainz.org", BaseURL: "https://musicbrainz.org/ws/2",
		Gives:  "Identifies albums and their tracks.",
		Sends:  "An album's MusicBrainz number, or its title and artist.",
		Credit: "Music data from MusicBrainz. Its genres are under the CC BY-NC-SA licence.",
		// The limit is one a second, and requests do not arrive as evenly as they leave.
		Gap: 1100 * time.Millisecond, KeepFor: 7 * 24 * time.Hour, Throttled: []int{http.StatusServiceUnavailable},
	}
}

// Client asks MusicBrainz. Its keys are the ids of releases.
type Client struct{ Line *provider.Line }

var _ provider.Catalogue = Client{}

// Kinds has albums alone.
func (Client) Kinds() []provider.Kind { return []provider.Kind{provider.Album} }

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	_, err := Client{c.Line.Fresh()}.find(ctx, `release:"abbey road"`, 1)
	return err
}

// Search goes by release, then release group, then title and artist. A group
// gives all its releases, led by the official ones with as many tracks as are owned.
func (c Client) Search(ctx context.Context, query provider.Query) ([]provider.Record, error) {
	if found, err := provider.Found(c.Get(ctx, query.Kind, query.IDs[format.MusicBrainzReleaseID])); err != nil || found != nil {
		return found, err
	}
	if found, err := c.inGroup(ctx, query); err != nil || found != nil {
		return found, err
	}
	// Loose words find a title to which a tagger has added "(Remastered)".
	for _, term := range []func(string) string{phrase, anyWords} {
		title, artist := term(query.Title), term(query.Lead(format.AlbumArtist, format.Artist))
		if title == "" {
			continue
		}
		lucene := "release:" + title
		if artist != "" {
			lucene += " AND artist:" + artist
		}
		if found, err := c.find(ctx, lucene, 25); err != nil || found != nil {
			return found, err
		}
	}
	return nil, nil
}

// Get returns a release with its tracks, or the one into which it was merged.
func (c Client) Get(ctx context.Context, _ provider.Kind, key string) (provider.Record, error) {
	var reply release
	if err := c.lookUp(ctx, "release", key, "artist-credits recordings labels release-groups genres isrcs", &reply); err != nil {
		return provider.Record{}, err
	}
	return reply.record(), nil
}

func (c Client) inGroup(ctx context.Context, query provider.Query) ([]provider.Record, error) {
	var reply group
	if err := c.lookUp(ctx, "release-group", query.IDs[format.MusicBrainzReleaseGroup], "artists releases media", &reply); err != nil {
		return nil, provider.UnlessAbsent(err)
	}
	misfit := func(r release) (points int) {
		if r.trackCount() != query.PartCount {
			points += 2
		}
		if r.Status != "Official" {
			points++
		}
		return points
	}
	slices.SortStableFunc(reply.Releases, func(a, b release) int { return misfit(a) - misfit(b) })
	for i := range reply.Releases {
		reply.Releases[i].Group = reply
	}
	return reply.Releases.records(), nil
}

func (c Client) lookUp(ctx context.Context, entity, id, include string, reply provider.Reply) error {
	if id = provider.MBID(id); id == "" {
		return provider.ErrAbsent
	}
	return c.Line.Ask(ctx, provider.Request{
		Path: "/" + entity + "/" + id, Query: url.Values{"fmt": {"json"}, "inc": {include}}, Absent: []int{http.StatusNotFound},
	}, reply)
}

func (c Client) find(ctx context.Context, lucene string, limit int) ([]provider.Record, error) {
	var reply searchReply
	err := c.Line.Ask(ctx, provider.Request{Path: "/release", Query: url.Values{"fmt": {"json"}, "query": {lucene}, "limit": {strconv.Itoa(limit)}}}, &reply)
	if err != nil {
		return nil, err
	}
	return reply.Releases.records(), nil
}

func phrase(text string) string {
	if text = provider.Text(text); text == "" {
		return ""
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

func anyWords(text string) string {
	if text = provider.Words(text); text == "" {
		return ""
	}
	return "(" + text + ")"
}
