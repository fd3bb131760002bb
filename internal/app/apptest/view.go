package apptest

import (
	"crypto/rand"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Photo returns a small JPEG that is unlike any other.
func Photo(p synth.Photo) []byte { return append(p.JPEG(), rand.Text()...) }

// LinkView has write make a folder of photos and one of videos, and links both into a profile's timeline. They are read by the next Scan.
func (a *Alcove) LinkView(profile db.ID, write func() (photos, videos string)) {
	a.t.Helper()
	photos, videos := write()
	a.LinkSource(profile, photos, "photos")
	a.LinkSource(profile, videos, "personal_videos")
}

// LinkSource links one folder into a profile's timeline.
func (a *Alcove) LinkSource(profile db.ID, path, kind string) db.ID {
	a.t.Helper()
	body := Body{"path": path, "kind": kind, "profile_id": profile, "in_timeline": true}
	return Ask[struct{ ID db.ID }](a.Client, http.StatusCreated, http.MethodPost, "view/sources", body).ID
}

// Photos lists View's items by a query string.
func (c *Client) Photos(query string) []view.ViewItem {
	c.t.Helper()
	return Items[view.ViewItem](c, "view/items?limit=500&"+query)
}

// PhotoNames is the file names of Photos.
func (c *Client) PhotoNames(query string) []string {
	c.t.Helper()
	names := []string{}
	for _, item := range c.Photos(query) {
		names = append(names, item.FileName)
	}
	return names
}
