package galleries

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	linksAllowedKey = "public_links_allowed"
	// linkCookie is followed by the link's id. With the token in it, and after the # of the page's
	// address, no request line or referrer has the token for a proxy to log.
	linkCookie = "alcove_link_"
	day        = 24 * time.Hour
)

// PublicLinkSettings is the server's switch.
type PublicLinkSettings struct {
	Allowed bool `json:"allowed" doc:"Switching it off ends every link for good."`
}

func linksAllowed(read db.Reader) (bool, error) {
	allowed, err := db.Recall(read, linksAllowedKey)
	return allowed != "", err
}

func getLinkSettings(ctx context.Context, call *access.Call, _ *struct{}) (s PublicLinkSettings, err error) {
	s.Allowed, err = linksAllowed(call.Read(ctx))
	return s, err
}

func setLinkSettings(ctx context.Context, call *access.Call, in *struct{ Body PublicLinkSettings }) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if in.Body.Allowed {
			db.Revise(tx, linksAllowedKey, "true")
		} else {
			db.Revise(tx, linksAllowedKey, "")
			tx.Exec(`DELETE FROM view_public_links`)
		}
		return nil
	})
}

func mayLink(read db.Reader, call *access.Call) error {
	switch allowed, err := linksAllowed(read); {
	case err != nil:
		return err
	case !allowed:
		return problem.Forbidden("Public links are off until the server's administrator allows them.")
	case call.Rights.Kids:
		return problem.Forbidden("A child's profile cannot make public links.")
	}
	return mayShare(read, call.Profile.ID)
}

// PublicLink is one as its maker sees it.
type PublicLink struct {
	ID             db.ID     `json:"id"`
	GalleryID      db.ID     `json:"gallery_id"`
	Gallery        string    `json:"gallery" doc:"Its name."`
	ShowDetails    bool      `json:"show_details"`
	AllowDownloads bool      `json:"allow_downloads"`
	CreatedAt      time.Time `json:"created_at"`
	ExpiresAt      time.Time `json:"expires_at"`
}

// IssuedPublicLink is a new one. Its address is never told again.
type IssuedPublicLink struct {
	ID        db.ID     `json:"id"`
	URL       string    `json:"url" doc:"Its token follows the #."`
	ExpiresAt time.Time `json:"expires_at"`
}

func createLink(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body struct {
		Days           int  `json:"days" minimum:"1" maximum:"365" doc:"How long it lasts."`
		ShowDetails    bool `json:"show_details,omitempty"`
		AllowDownloads bool `json:"allow_downloads,omitempty"`
	}
}) (IssuedPublicLink, error) {
	token := secrets.NewToken()
	link := IssuedPublicLink{db.NewID(), httpx.SiteOf(call.Request).Address() + "/gallery#" + token, time.Now().UTC().Add(time.Duration(in.Body.Days) * day)}
	return link, asOwner(ctx, call, in.ID, func(tx *db.Tx, _ access.Visit) error {
		tx.Exec(`DELETE FROM view_public_links WHERE expires_at <= ?`, tx.Now)
		tx.Exec(`INSERT INTO view_public_links VALUES (?, ?, ?, ?, ?, ?, ?)`,
			link.ID, in.ID, secrets.Digest(token), in.Body.ShowDetails, in.Body.AllowDownloads, link.ExpiresAt, tx.Now)
		return mayLink(tx, call)
	})
}

func listLinks(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[PublicLink], err error) {
	page.Items, err = db.Collect(call.Read(ctx).Query(`
		SELECT l.id, g.id, g.name, l.show_details, l.allow_downloads, l.created_at, l.expires_at
		FROM view_public_links l CROSS JOIN main.view_galleries g ON g.id = l.gallery_id WHERE l.expires_at > ? ORDER BY l.id DESC`, time.Now()),
		func(l *PublicLink) []any {
			return []any{&l.ID, &l.GalleryID, &l.Gallery, &l.ShowDetails, &l.AllowDownloads, &l.CreatedAt, &l.ExpiresAt}
		})
	return page, err
}

// LinkedGallery is all that a link tells of its Gallery.
type LinkedGallery struct {
	LinkID         db.ID     `json:"link_id"`
	Name           string    `json:"name"`
	Description    string    `json:"description"`
	Arranged       bool      `json:"arranged"`
	ShowDetails    bool      `json:"show_details"`
	AllowDownloads bool      `json:"allow_downloads"`
	ExpiresAt      time.Time `json:"expires_at"`
	view.Glance
}

func openLink(ctx context.Context, call *access.Call, in *struct {
	Body struct {
		Token string `json:"token" maxLength:"200"`
	}
}) (LinkedGallery, error) {
	visit, err := view.VisitLink(ctx, call.Viewer, in.Body.Token)
	if errors.Is(err, problem.ErrNotFound) {
		err = problem.New(http.StatusNotFound, "This link has ended, or was not copied whole.")
	}
	if err != nil {
		return LinkedGallery{}, err
	}
	g, err := describe(ctx, visit)
	http.SetCookie(call.Response, httpx.Cookie(call.Request, linkCookie+visit.Link.String(), in.Body.Token, day))
	return LinkedGallery{visit.Link, g.Name, g.Description, g.Arranged, visit.Details, visit.Downloads, visit.Expires, g.Glance}, err
}

func byLink(ctx context.Context, call *access.Call, id db.ID) (access.Visit, error) {
	cookie, err := call.Request.Cookie(linkCookie + id.String())
	if err != nil {
		return access.Visit{}, problem.ErrNotFound
	}
	visit, err := view.VisitLink(ctx, call.Viewer, cookie.Value)
	if err == nil && visit.Link != id {
		return access.Visit{}, problem.ErrNotFound
	}
	return visit, err
}
