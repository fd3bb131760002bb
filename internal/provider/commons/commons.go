// Package commons is the client of Wikimedia Commons, which holds the pictures that Wikidata names.
package commons

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "commons"

const maxAuthorRunes = 200

// Service describes Wikimedia Commons.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "Wikimedia Commons", Home: "https://commons.wikimedia.org", BaseURL: "https://commons.wikimedia.org",
		Gives:     "Portraits of authors, musicians and actors.",
		Sends:     "The names of pictures.",
		Credit:    "Pictures from Wikimedia Commons, each under its own licence.",
		FileHosts: []string{"upload.wikimedia.org", "thumb.wikimedia.org"},
		// A quarter of the 200 requests a minute that Wikimedia allows over all its sites.
		Gap: 1200 * time.Millisecond, KeepFor: 7 * 24 * time.Hour,
	}
}

// Client asks Wikimedia Commons.
type Client struct{ Line *provider.Line }

// Picture is a file, with its author and licence in Credit. URL is untrusted, and only for Line.Download.
type Picture struct{ URL, Credit, PageURL string }

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	_, err := Client{c.Line.Fresh()}.Picture(ctx, "Example.jpg")
	return provider.UnlessAbsent(err)
}

// Picture describes a file, named as Wikidata names it. It is 500 pixels wide where that is offered.
func (c Client) Picture(ctx context.Context, fileName string) (Picture, error) {
	if fileName = strings.TrimPrefix(fileName, "File:"); !provider.IsWikiTitle(fileName) {
		return Picture{}, provider.ErrAbsent
	}
	var reply filesReply
	err := c.Line.Ask(ctx, provider.Request{Path: "/w/api.php", Query: url.Values{
		"action": {"query"}, "format": {"json"}, "titles": {"File:" + fileName}, "redirects": {"1"},
		"prop": {"imageinfo"}, "iiprop": {"url|extmetadata"}, "iiurlwidth": {"500"},
		"iiextmetadatafilter": {"Artist|LicenseShortName"}, "iiextmetadatalanguage": {c.Line.Language},
	}}, &reply)
	if err != nil {
		return Picture{}, err
	}
	file := reply.file()
	return Picture{
		URL:     cmp.Or(file.ThumbURL, file.URL),
		Credit:  provider.Listed(provider.Shorten(file.fact("Artist"), maxAuthorRunes), file.fact("LicenseShortName")),
		PageURL: "https://commons.wikimedia.org/wiki/File:" + provider.WikiPath(fileName),
	}, nil
}

type filesReply struct {
	Error *provider.WikiFault
	Query struct {
		Pages map[string]struct {
			Missing, Invalid *string
			PageID           int64
			ImageInfo        []imageInfo
		}
	}
}

type imageInfo struct {
	URL, ThumbURL string
	ExtMetadata   provider.WikiMap[struct{ Value any }]
}

func (i imageInfo) fact(name string) string {
	html, _ := i.ExtMetadata[name].Value.(string)
	return provider.Prose(html)
}

func (r *filesReply) file() imageInfo {
	for _, page := range r.Query.Pages {
		if len(page.ImageInfo) > 0 {
			return page.ImageInfo[0]
		}
	}
	return imageInfo{}
}

// Check looks for the file first, since one that is held on another wiki is marked missing.
func (r *filesReply) Check() error {
	if r.Error != nil || r.file().URL != "" {
		return r.Error.Err()
	}
	for _, page := range r.Query.Pages {
		if page.Missing != nil || page.Invalid != nil || (page.PageID > 0 && page.ImageInfo == nil) {
			return provider.ErrAbsent
		}
	}
	return provider.Nonsense("it has no file")
}
