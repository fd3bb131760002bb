package devices

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxNameLength = 60

var clientIDSyntax = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// Application is a program that may be paired or given keys.
type Application struct {
	ID          db.ID               `json:"id"`
	Name        string              `json:"name"`
	ClientID    string              `json:"client_id"`
	Permissions []access.Permission `json:"permissions" enum:"browse,play,personal,offline,profiles,view,backup,curate,administer,monitor"`
	Enabled     bool                `json:"enabled"`
	CreatedAt   time.Time           `json:"created_at"`
	KeyCount    int                 `json:"key_count"`
	DeviceCount int                 `json:"device_count"`
}

// NewApplication registers one.
type NewApplication struct {
	Name        string              `json:"name"`
	ClientID    string              `json:"client_id" doc:"What it calls itself when it asks to be paired. It is no secret."`
	Permissions []access.Permission `json:"permissions" enum:"browse,play,personal,offline,profiles,view,backup,curate,administer,monitor"`
}

// ApplicationChange leaves alone what it does not name.
type ApplicationChange struct {
	Name        *string             `json:"name,omitempty"`
	Permissions []access.Permission `json:"permissions,omitempty" enum:"browse,play,personal,offline,profiles,view,backup,curate,administer,monitor"`
	Enabled     *bool               `json:"enabled,omitempty"`
	approval.Answer
}

// fitsALine reports whether a name can be shown as it is, without disguising the words around it.
func fitsALine(name string) bool {
	return utf8.ValidString(name) && utf8.RuneCountInString(name) <= maxNameLength &&
		!strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) })
}

func checkName(name string) error {
	if name == "" || !fitsALine(name) {
		return problem.Invalid("A name needs 1 to %d characters, on one line.", maxNameLength)
	}
	return nil
}

func (a *Application) tidy() error {
	a.Name, a.Permissions = strings.TrimSpace(a.Name), access.Shared(a.Permissions)
	switch {
	case !clientIDSyntax.MatchString(a.ClientID):
		return problem.Invalid("A client id is 1 to 64 letters, digits, dots, hyphens and underscores, and starts with a letter or a digit.")
	case len(a.Permissions) == 0:
		return problem.Invalid("An application needs at least one permission. To stop it, switch it off.")
	}
	return checkName(a.Name)
}

func listApplications(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[Application], error) {
	all, err := db.Collect(call.Read(ctx).Query(`
		SELECT id, name, client_id, permissions, is_enabled, created_at,
			(SELECT count(*) FROM api_keys WHERE application_id = app.id AND revoked_at IS NULL),
			(SELECT count(*) FROM client_devices WHERE application_id = app.id AND revoked_at IS NULL AND expires_at > ?)
		FROM applications app ORDER BY id`, time.Now()),
		func(a *Application) []any {
			return []any{&a.ID, &a.Name, &a.ClientID, db.JSON(&a.Permissions), &a.Enabled, &a.CreatedAt, &a.KeyCount, &a.DeviceCount}
		})
	if err != nil {
		return httpx.Page[Application]{}, err
	}
	return httpx.PageOf(in.Paging, all, func(a Application) string { return a.ID.String() })
}

func createApplication(ctx context.Context, call *access.Call, in *struct{ Body NewApplication }) (Application, error) {
	a := Application{ID: db.NewID(), Name: in.Body.Name, ClientID: in.Body.ClientID, Permissions: in.Body.Permissions, Enabled: true}
	if err := cmp.Or(a.tidy(), call.RequireProof()); err != nil {
		return a, err
	}
	err := call.Write(ctx, func(tx *db.Tx) error {
		if taken, err := tx.Query(`SELECT 1 FROM applications WHERE client_id = ?`, a.ClientID).Exists(); taken || err != nil {
			return cmp.Or(err, problem.Conflict("Another application has the client id %s.", a.ClientID))
		}
		a.CreatedAt = tx.Now
		tx.Exec(`INSERT INTO applications VALUES (?, ?, ?, ?, 1, ?)`, a.ID, a.Name, a.ClientID, db.JSON(a.Permissions), a.CreatedAt)
		return nil
	})
	return a, err
}

func changeApplication(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body ApplicationChange
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		var was Application
		err := tx.Query(`SELECT name, client_id, permissions, is_enabled FROM applications WHERE id = ?`, in.ID).
			Scan(&was.Name, &was.ClientID, db.JSON(&was.Permissions), &was.Enabled)
		if err != nil {
			return err
		}
		a := was
		a.Name, a.Enabled = *cmp.Or(in.Body.Name, &was.Name), *cmp.Or(in.Body.Enabled, &was.Enabled)
		if in.Body.Permissions != nil {
			a.Permissions = in.Body.Permissions
		}
		if err := a.tidy(); err != nil {
			return err
		}
		widens := (a.Enabled && !was.Enabled) || !slices.Equal(a.Permissions, access.Shared(a.Permissions, was.Permissions))
		if widens {
			if err := cmp.Or(call.RequireProof(), approveWidening(tx, call, in.ID, a, in.Body.Answer)); err != nil {
				return err
			}
		}
		tx.Exec(`UPDATE applications SET name = ?, permissions = ?, is_enabled = ? WHERE id = ?`, a.Name, db.JSON(a.Permissions), a.Enabled, in.ID)
		return nil
	})
}
