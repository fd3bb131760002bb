package apptest

import (
	"net/http"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Furnish leaves all that a person can in each of these titles: a place, time played, marks, bookmarks, a pack, highlights, a playlist and an offline copy.
func (c *Client) Furnish(works []shelf.Work) {
	c.t.Helper()
	type body = map[string]any
	for _, work := range works {
		route := "/api/v1/works/" + work.ID.String()
		c.Report(work.ID, body{"percent": 80, "sitting": body{"id": db.NewID(), "played_seconds": 9}})
		c.Report(work.ID, body{"percent": 40})
		c.Expect(http.StatusOK, http.MethodPatch, route+"/marks", body{"listed": true, "liked": true, "rating": 4})
		c.Do(http.MethodPost, route+"/copies", body{"quality": "original"}) // the Vault has none
		switch {
		case work.Type.Area() == household.Read:
			c.Expect(http.StatusCreated, http.MethodPost, route+"/reader-bookmarks", body{"page": 1, "percent": 10, "label": work.Title})
			c.Expect(http.StatusCreated, http.MethodPost, route+"/highlights", body{"cfi": "epubcfi(/6/2)", "percent": 10, "text": work.Title, "color": "#f5c542"})
		case work.Type == catalog.Track:
			c.Expect(http.StatusCreated, http.MethodPost, "/api/v1/playlists", body{"title": "Mine", "work_ids": []db.ID{work.ID}})
		default:
			c.Expect(http.StatusCreated, http.MethodPost, route+"/bookmarks", body{"position_seconds": 1, "note": work.Title})
			pack := c.Expect(http.StatusOK, http.MethodGet, "/stream/works/"+work.ID.String()+"/bookmark-pack", nil)
			c.Expect(http.StatusCreated, http.MethodPost, route+"/bookmark-packs", []byte(pack))
		}
	}
}

// Playable lists the titles that have a place of their own.
func (c *Client) Playable() []shelf.Work {
	c.t.Helper()
	return c.Works("type=movie,episode,track,audiobook,book,comic")
}
