// Package opensubtitles is the client of OpenSubtitles, a library of subtitles.
package opensubtitles

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "opensubtitles"

// Service describes OpenSubtitles.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "OpenSubtitles", Home: "https://www.opensubtitles.com",
		BaseURL: "https://api.opensubtitles.com/api/v1", KeyURL: "https://www.opensubtitles.com/consumers",
		Gives:     "Subtitles for films and episodes. It allows only a few downloads a day.",
		Sends:     "A title or its IMDb number, the language wanted, and a fingerprint of the video file.",
		Credit:    "Subtitles from OpenSubtitles.com.",
		FileHosts: []string{".opensubtitles.com", ".opensubtitles.org"},
		Gap:       300 * time.Millisecond, KeepFor: 24 * time.Hour,
	}
}

// Client asks OpenSubtitles.
type Client struct{ Line *provider.Line }

// Test makes one search, which needs the key and spends no download.
func (c Client) Test(ctx context.Context) error {
	_, err := Client{c.Line.Fresh()}.Search(ctx, Query{IMDbID: "tt0013442", Language: "en"})
	return err
}

func (c Client) keyHeader() http.Header { return http.Header{"Api-Key": {c.Line.Key}} }

// Download returns a Subtitle's file, and spends one of the day's downloads.
func (c Client) Download(ctx context.Context, id string) ([]byte, error) {
	if !provider.IsSerial(id) {
		return nil, provider.ErrAbsent
	}
	var reply ticket
	err := c.Line.Ask(ctx, provider.Request{
		Path: "/download", Header: c.keyHeader(), Body: map[string]json.Number{"file_id": json.Number(id)},
		Absent:   []int{http.StatusNotFound, http.StatusGone},
		Refusals: map[int]string{http.StatusNotAcceptable: "allows no more downloads today"},
	}, &reply)
	if err != nil {
		return nil, err
	}
	file, err := c.Line.Download(ctx, reply.Link)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(file)) == 0 || strings.HasPrefix(http.DetectContentType(file), "text/html") {
		return nil, &provider.Failure{Service: c.Line.Name, Cause: "sent a file that is not subtitles"}
	}
	return file, nil
}

type ticket struct{ Link string }

func (t *ticket) Check() error { return provider.Expect(t.Link != "", "link") }
