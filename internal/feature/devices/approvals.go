package devices

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// abilities says in words what some permissions allow.
func abilities(permissions []access.Permission) []string {
	words := map[access.Permission]string{
		access.Browse:         "See and search titles",
		access.Play:           "Play, read and download their files",
		access.Personal:       "See and change places, history, playlists and bookmarks",
		access.Offline:        "Have offline copies prepared",
		access.SwitchProfiles: "See the household's profiles",
		access.View:           "See, add and change photos, home videos and documents",
		access.Backup:         "Back up a phone's photos",
		access.Curate:         "Edit and review titles, for everyone",
		access.Administer:     "Change folders, settings and people",
		access.Monitor:        "Read the server's metrics",
	}
	can := []string{}
	for _, permission := range permissions {
		can = append(can, cmp.Or(words[permission], string(permission)))
	}
	return can
}

// IssueKey makes a key that acts as profile, and records who approved of it.
func IssueKey(tx *db.Tx, by approval.Approver, profile db.ID, wanted NewKey) (key string, err error) {
	var person, application string
	if err := tx.Query(`SELECT display_name FROM profiles WHERE id = ?`, profile).Scan(&person); err != nil {
		return "", err
	}
	statement := approval.Statement{Title: strings.TrimSpace(wanted.Label), KindLabel: "API key", Notes: []string{
		fmt.Sprintf("Whoever holds the key acts as %s, from anywhere, until it is revoked. It never opens the Vault.", person),
	}}
	allowed := access.AllPermissions()
	if !wanted.ApplicationID.IsZero() {
		found, err := tx.Query(`SELECT name, permissions FROM applications WHERE id = ?`, wanted.ApplicationID).Find(&application, db.JSON(&allowed))
		if !found {
			return "", cmp.Or(err, problem.Invalid("There is no such application."))
		}
		statement.Notes = append(statement.Notes, fmt.Sprintf("It is held to the permissions of %s.", application))
	}
	statement.Can = abilities(slices.DeleteFunc(allowed, func(p access.Permission) bool {
		return ((p == access.Administer || p == access.Monitor) && wanted.Role != access.Administrator) || (p == access.Curate && wanted.Role == access.Consumer)
	}))
	if key, err = access.CreateKeyFor(tx, wanted.ApplicationID, profile, wanted.Label, wanted.Role); err != nil {
		return "", err
	}
	var id db.ID
	if err := tx.Query(`SELECT id FROM api_keys WHERE key_hash = ?`, secrets.Digest(key)).Scan(&id); err != nil {
		return "", err
	}
	return key, approval.Confirm(tx, by, approval.Item{Kind: approval.Credential, ID: id.String()}, statement, wanted.Answer)
}

// approveWidening is for an application that gains a permission or is switched on again. With no key, nothing
// gains by that: a device never has more than its person agreed to.
func approveWidening(tx *db.Tx, call *access.Call, id db.ID, a Application, answer approval.Answer) error {
	labels, err := db.Column[string](tx.Query(`SELECT label FROM api_keys WHERE application_id = ? AND revoked_at IS NULL ORDER BY id`, id))
	if len(labels) == 0 {
		return err
	}
	return approval.Confirm(tx, approval.By(call.Viewer), approval.Item{Kind: approval.Application, ID: id.String()}, approval.Statement{
		Title: a.Name, KindLabel: "Application", Can: abilities(a.Permissions),
		Notes: []string{"This goes for the keys that it already has, each within its role: " + strings.Join(labels, ", ") + "."},
	}, answer)
}

func listApprovals(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[approval.Approval], err error) {
	var before db.ID
	if _, err := in.After(&before); err != nil {
		return page, err
	}
	records, err := approval.List(call.Read(ctx), before, in.Limit+1)
	return httpx.NewPage(in.Paging, records, func(a approval.Approval) any { return a.ID }), err
}
