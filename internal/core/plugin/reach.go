package plugin

import (
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

// Reaches returns the SQL condition that a plugin may work on a library. p names a row of plugins, and library is an expression.
// The Vault needs an administrator's leave and, for a plugin that sends data out, that library's own lookups to be on.
func Reaches(p, library string) string {
	return `(` + WithinLimits(p+`.id`, library) + ` AND (` + library + ` NOT IN (SELECT library_id FROM main.vault_libraries)
		OR (` + p + `.uses_vault AND (NOT ` + p + `.sends_data OR ` + library + ` IN (SELECT library_id FROM main.vault_library_lookups)))))`
}

// WithinLimits returns the SQL condition that a plugin or a metadata source is not limited to other libraries.
func WithinLimits(id, library string) string {
	return `coalesce((SELECT max(chosen.library_id = ` + library + `) FROM main.plugin_library_limits chosen WHERE chosen.plugin_id = ` + id + `), true)`
}

// MayUseVault reports whether an administrator may give the plugin the Vault: it must work on titles, and not with a model.
func (p *Plugin) MayUseVault() bool {
	return !p.Permits(sdk.AIInfer) && (p.Permits(sdk.MediaRead) || p.Permits(sdk.MediaAnalyse))
}

// Libraries lists the libraries that the plugin may work on.
func (p *Plugin) Libraries(read db.Reader) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`
		SELECT l.id FROM main.plugins p, main.libraries l WHERE p.id = ? AND `+Reaches("p", "l.id")+` ORDER BY l.id`, p.ID))
}

// Serves reports whether a profile is in the plugin's audience.
func (p *Plugin) Serves(read db.Reader, profile db.ID) (bool, error) {
	members, err := household.Members(read, "main.profiles", `p.id = ?`, profile)
	return len(members) > 0 && p.Audience.Includes(members[0].Rights), err
}

// Viewer returns what a plugin sees on a profile's behalf, which never has the Vault, or on nobody's if profile is zero.
// It sees nothing for someone outside its audience.
func (h *Host) Viewer(ctx context.Context, p *Plugin, profile db.ID) (*access.Viewer, error) {
	return (&Call{Plugin: p, Run: Run{Profile: profile}, host: h}).Viewer(ctx)
}

// Viewer returns what the plugin sees in this run: its libraries, and of those only what the person that it runs for sees.
func (c *Call) Viewer(ctx context.Context) (*access.Viewer, error) {
	libraries, err := c.Plugin.Libraries(c.host.Store.Read(ctx))
	if err != nil {
		return nil, err
	}
	if c.Run.Profile.IsZero() {
		return access.OfLibraries(c.host.Store, libraries), nil
	}
	person := c.Run.Viewer
	if person == nil {
		person, err = access.OnBehalfOf(ctx, c.host.Store, c.Run.Profile)
	} else {
		person, err = person.Beside(ctx, c.Run.Work)
	}
	if err != nil {
		return nil, err
	}
	if !c.Plugin.Audience.Includes(person.Rights) {
		libraries = nil
	}
	return person.Within(libraries), nil
}

// errNoSuchItem is the one answer for a title that is absent and for one that is out of reach.
var errNoSuchItem = sdk.Fail(sdk.ItemUnreadable, "There is no such title.")

// Work reads the id of a title that the plugin names, which it must be able to see in this run.
func (c *Call) Work(ctx context.Context, id string) (work db.ID, err error) {
	if work.UnmarshalText([]byte(id)) != nil {
		return db.ID{}, errNoSuchItem
	}
	return work, c.sees(ctx, work)
}

func (c *Call) sees(ctx context.Context, work db.ID) error {
	viewer, err := c.Viewer(ctx)
	if err != nil {
		return err
	}
	if seen, err := viewer.Read(ctx).Query(`SELECT 1 FROM works WHERE id = ?`, work).Exists(); seen || err != nil {
		return err
	}
	return errNoSuchItem
}

// admit says why a run may not begin.
func (c *Call) admit(ctx context.Context) error {
	if err := c.admitPerson(ctx); err != nil || c.Run.Work.IsZero() {
		return err
	}
	read := c.host.Store.Read(ctx)
	var library db.ID
	var inVault bool
	found, err := read.Query(`SELECT library_id, library_id IN (SELECT library_id FROM vault_libraries) FROM works WHERE id = ?`, c.Run.Work).
		Find(&library, &inVault)
	if err != nil {
		return err
	}
	switch libraries, err := c.Plugin.Libraries(read); {
	case err != nil:
		return err
	case !found || slices.Contains(libraries, library):
		return c.sees(ctx, c.Run.Work)
	case inVault:
		return sdk.Fail(sdk.NotAllowedVault, "It may not work on the Vault.")
	}
	return sdk.Fail(sdk.NotAllowedAudience, "It is limited to other libraries.")
}

func (c *Call) admitPerson(ctx context.Context) error {
	if c.Run.Profile.IsZero() {
		return nil
	}
	if serves, err := c.Plugin.Serves(c.host.Store.Read(ctx), c.Run.Profile); serves || err != nil {
		return err
	}
	return sdk.Fail(sdk.NotAllowedAudience, "It was asked for by someone outside its audience.")
}
