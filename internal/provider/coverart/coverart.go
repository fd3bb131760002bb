// Package coverart is the client of the Cover Art Archive, which has the pictures of MusicBrainz's releases.
package coverart

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/provider"
)

// ID names the service.
const ID = "cover_art_archive"

const maxPictures = 20

// Service describes the Cover Art Archive.
func Service() provider.Service {
	return provider.Service{
		ID: ID, Name: "Cover Art Archive", Home: "https://coverartarchive.org", BaseURL: "https://coverartarchive.org",
		Gives:     "Covers for albums that MusicBrainz has identified.",
		Sends:     "An album's MusicBrainz number.",
		Credit:    "Album covers from the Cover Art Archive. They belong to their copyright holders.",
		FileHosts: []string{"coverartarchive.org", "archive.org", ".archive.org"},
		Gap:       500 * time.Millisecond, KeepFor: 7 * 24 * time.Hour,
	}
}

// Client asks the Cover Art Archive.
type Client struct{ Line *provider.Line }

// Test makes one small request.
func (c Client) Test(ctx context.Context) error {
	return c.Line.Fresh().Ask(ctx, provider.Request{Path: "/release/76df3287-6cda-33eb-8e9a-044b5e15ffdd"}, &index{})
}

// Pictures lists a release's pictures, fronts first, with its group's if it has
// no front of its own. Either id may be empty, and having none is no error.
func (c Client) Pictures(ctx context.Context, releaseID, releaseGroupID string) (provider.Pictures, error) {
	images, err := c.images(ctx, "/release/", releaseID)
	if err == nil && !slices.ContainsFunc(images, func(i image) bool { return i.rank() < notFront }) {
		var shared []image
		shared, err = c.images(ctx, "/release-group/", releaseGroupID)
		images = append(images, shared...)
	}
	if err != nil {
		return provider.Pictures{}, err
	}
	slices.SortStableFunc(images, func(a, b image) int { return a.rank() - b.rank() })
	var covers []string
	for _, i := range images {
		if address := i.address(); len(covers) < maxPictures && !slices.Contains(covers, address) {
			covers = append(covers, address)
		}
	}
	return provider.Pictures{Covers: covers}, nil
}

func (c Client) images(ctx context.Context, prefix, id string) ([]image, error) {
	if id = provider.MBID(id); id == "" {
		return nil, nil
	}
	var reply index
	if err := c.Line.Ask(ctx, provider.Request{Path: prefix + id, Absent: []int{http.StatusNotFound}}, &reply); err != nil {
		return nil, provider.UnlessAbsent(err)
	}
	return reply.Images, nil
}

type index struct{ Images []image }

func (x *index) Check() error {
	return provider.Expect(x.Images != nil && !slices.ContainsFunc(x.Images, func(i image) bool { return i.address() == "" }), "list of pictures")
}

type image struct {
	Front      bool
	Types      []string
	Image      string
	Thumbnails map[string]string
}

const (
	chosenFront = iota
	otherFront
	notFront
)

func (i image) rank() int {
	switch {
	case i.Front:
		return chosenFront
	case slices.Contains(i.Types, "Front"):
		return otherFront
	}
	return notFront
}

// address avoids the original, which may be a scan of tens of megabytes. "large" is the old name for 500.
func (i image) address() string {
	return cmp.Or(i.Thumbnails["1200"], i.Thumbnails["500"], i.Thumbnails["large"], i.Image)
}
