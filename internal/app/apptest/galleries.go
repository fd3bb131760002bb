package apptest

import (
	"net/http"
	"strings"

	"github.com/alcove-library/alcove/internal/feature/galleries"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Rule is a smart rule of one condition.
func Rule(field, op string, values ...string) Body {
	condition := Body{"field": field, "op": op, "values": append([]string{}, values...)}
	if len(values) == 1 {
		condition["value"] = values[0]
	}
	return Body{"version": 1, "groups": []Body{{"match_mode": "all", "conditions": []Body{condition}}}}
}

// NewGallery makes one, and returns its id.
func (c *Client) NewGallery(body Body) db.ID {
	c.t.Helper()
	return Ask[galleries.Gallery](c, http.StatusCreated, http.MethodPost, "view/galleries", body).ID
}

// LinkVisitor is a stranger who has opened a public link.
type LinkVisitor struct {
	*Client
	Token string
	// Path is what comes after /api/v1/ or /stream/ in the link's routes.
	Path string
}

// PublicLink allows links, has maker make one, and has a stranger open it.
func (a *Alcove) PublicLink(maker *Client, gallery db.ID, body Body) LinkVisitor {
	a.t.Helper()
	a.Act(http.MethodPut, "public-link-settings", Body{"allowed": true})
	link := Ask[galleries.IssuedPublicLink](maker, http.StatusCreated, http.MethodPost, "view/galleries/"+gallery.String()+"/public-links", body)
	_, token, _ := strings.Cut(link.URL, "#")
	visitor := a.Stranger()
	cookie, err := http.ParseSetCookie(visitor.Do(http.MethodPost, "/api/v1/public-link-visits", Body{"token": token}).Header().Get("Set-Cookie"))
	Must(a.t, err)
	visitor.Cookie = cookie
	return LinkVisitor{visitor, token, "public-links/" + link.ID.String()}
}
