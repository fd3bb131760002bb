// Package youtube is the client of YouTube's oEmbed service, which names a video and its channel.
package youtube

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "youtube"

const site = "https://www.youtube.com"

// Service describes YouTube.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "YouTube", Home: site, BaseURL: site,
		Gives:     "Titles, channels and thumbnails for videos that came from YouTube.",
		Sends:     "A video's address.",
		Credit:    "Video titles and thumbnails from YouTube.",
		FileHosts: []string{".ytimg.com"},
		Gap:       time.Second, KeepFor: 7 * 24 * time.Hour,
	}
}

// Client asks YouTube. Its keys are the ids of videos.
type Client struct{ Line *provider.Line }

var _ provider.Catalogue = Client{}

// Kinds has videos alone.
func (Client) Kinds() []provider.Kind { return []provider.Kind{provider.Video} }

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	return c.Line.Fresh().Ask(ctx, request("jNQXAC9IVRw"), &embed{})
}

// Search goes by id, as the service has no other way without a key.
func (c Client) Search(ctx context.Context, query provider.Query) ([]provider.Record, error) {
	return provider.Found(c.Get(ctx, query.Kind, query.IDs[format.YouTubeID]))
}

var idPattern = regexp.MustCompile(`^[\w-]{11}$`)

// Get returns a video, with its channel as its Series. One that is private or removed is absent.
func (c Client) Get(ctx context.Context, _ provider.Kind, key string) (provider.Record, error) {
	if !idPattern.MatchString(key) {
		return provider.Record{}, provider.ErrAbsent
	}
	var reply embed
	call := request(key, http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound)
	if err := c.Line.Ask(ctx, call, &reply); err != nil {
		return provider.Record{}, err
	}
	record := provider.Record{
		Key: key, Kind: provider.Video, PageURL: pageURL(key), CoverURL: reply.Thumbnail, ThumbnailURL: reply.Thumbnail,
		Facts: format.Facts{Title: provider.Text(reply.Title), Series: provider.Text(reply.Channel)},
	}
	field.SetID(&record.Facts, format.YouTubeID, key)
	return record, nil
}

func pageURL(id string) string { return site + "/watch?v=" + id }

func request(id string, absent ...int) provider.Request {
	return provider.Request{Path: "/oembed", Query: url.Values{"url": {pageURL(id)}, "format": {"json"}}, Absent: absent}
}

type embed struct {
	Title     string
	Channel   string `json:"author_name"`
	Thumbnail string `json:"thumbnail_url"`
}

func (e *embed) Check() error { return provider.Expect(e.Title != "", "title") }
