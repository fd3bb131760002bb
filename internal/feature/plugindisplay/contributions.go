// Package plugindisplay keeps what plugins leave to be shown, and offers their actions on a title.
// Only an action runs a plugin: all else is read from the store.
package plugindisplay

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

// How many of the strongest are shown in one place.
const (
	chipsShown    = 6
	sectionsShown = 4
	statusShown   = 20
)

// Register has a Host answer the calls about display, and check what manifests say of actions.
func Register(h *plugin.Host) {
	k := keeper{h.Store}
	plugin.Handle(h, "display.show", sdk.DisplaySlots, k.show)
	plugin.Handle(h, "display.withdraw", sdk.DisplaySlots, k.withdraw)
	h.Register(plugin.Service{Check: checkActions, Changed: dropOutOfReach})
}

// AddRoutes adds the routes that read contributions, and the one that runs an action.
func AddRoutes(r *access.Router, h *plugin.Host) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/works/{id}/plugin-display", "get-plugin-display", "Get what plugins add to a title's page"), getDisplay)
	access.Route(r, op("POST /api/v1/works/{id}/plugin-actions", "run-plugin-action", "Run a plugin's action on a title"), (&actions{host: h}).run)
	access.Route(r, op("GET /api/v1/hero-plugins", "list-hero-plugins", "List the plugins that have something for your hero"), listSwitches)
	access.Action(r, op("PUT /api/v1/hero-plugins/{plugin}", "switch-hero-plugin", "Switch a plugin's Home slides on or off for yourself"), setSwitch)
	access.Route(r, access.Administrators.Operation("GET /api/v1/plugin-status-lines", "list-plugin-status-lines", "List what plugins say of themselves"), listStatus)
}

type keeper struct{ store *db.Store }

func slots() []sdk.Slot {
	return []sdk.Slot{sdk.HomeHero, sdk.HomeHeroCandidate, sdk.ItemChip, sdk.ItemSection, sdk.TileBadge, sdk.SettingsStatus}
}

func checkSlot(slot sdk.Slot) error {
	if !slices.Contains(slots(), slot) {
		return problem.Invalid("%.32q is not one of the slots %v.", slot, slots())
	}
	return nil
}

// tidy leaves a Contribution as it is stored, or says what is wrong with it.
func tidy(c *sdk.Contribution) error {
	if c.Title, c.Text = field.Line(c.Title), field.Paragraphs(c.Text); c.Slot != sdk.ItemSection {
		c.Text = field.Line(c.Text)
	}
	fits := func(what, text string, fewest, most int) error {
		if length := utf8.RuneCountInString(text); length < fewest || length > most {
			return problem.Invalid("A contribution's %s must have from %d to %d characters.", what, fewest, most)
		}
		return nil
	}
	switch {
	case checkSlot(c.Slot) != nil:
		return checkSlot(c.Slot)
	case (c.WorkID == "") != (c.Slot == sdk.SettingsStatus):
		return problem.Invalid("A contribution needs a work_id in every slot but %s, which takes none.", sdk.SettingsStatus)
	case c.Strength < 0 || c.Strength > 100:
		return problem.Invalid("A contribution's strength must be from 0 to 100.")
	}
	return cmp.Or(fits("key", c.Key, 1, sdk.MaxContributionKey), fits("title", c.Title, 0, sdk.MaxContributionTitle),
		fits("text", c.Text, 1, sdk.MaxContributionText), fits("icon", c.Icon, 0, sdk.MaxContributionIcon))
}

// subjects returns the Work of each Contribution, which the plugin must be able to see.
func subjects(ctx context.Context, c *plugin.Call, contributions []sdk.Contribution) ([]db.ID, error) {
	viewer, err := c.Viewer(ctx)
	if err != nil {
		return nil, err
	}
	ids, isTop := make([]db.ID, len(contributions)), map[db.ID]bool{}
	for i, one := range contributions {
		_ = ids[i].UnmarshalText([]byte(one.WorkID)) // what is no id finds no title
	}
	err = viewer.Read(ctx).Query(`SELECT w.id, w.parent_id IS NULL FROM json_each(?) wanted CROSS JOIN works w ON w.id = unhex(wanted.value)`, db.IDs(ids)).
		Each(func(row db.Row) error {
			var id db.ID
			var top bool
			err := row.Scan(&id, &top)
			isTop[id] = top
			return err
		})
	if err != nil {
		return nil, err
	}
	for i, one := range contributions {
		switch top, seen := isTop[ids[i]]; {
		case one.WorkID != "" && !seen:
			return nil, sdk.Fail(sdk.ItemUnreadable, "There is no such title.")
		case !top && (one.Slot == sdk.HomeHero || one.Slot == sdk.HomeHeroCandidate):
			return nil, sdk.Fail(sdk.ItemUnsupported, "The hero shows no season, episode or track. Name its show or album.")
		}
	}
	return ids, nil
}

func (k keeper) show(ctx context.Context, c *plugin.Call, in sdk.ShowRequest) (none plugin.None, err error) {
	if len(in.Contributions) > sdk.MaxContributionsInCall {
		return none, problem.Invalid("One call takes up to %d contributions.", sdk.MaxContributionsInCall)
	}
	for i := range in.Contributions {
		if err := tidy(&in.Contributions[i]); err != nil {
			return none, err
		}
	}
	ids, err := subjects(ctx, c, in.Contributions)
	if err != nil {
		return none, err
	}
	return none, k.store.WriteBehind(ctx, func(tx *db.Tx) error {
		for i, one := range in.Contributions {
			if one.Slot == sdk.SettingsStatus && c.Plugin.UsesVault {
				continue // it is on no title, so nothing would hide one of the Vault's that it named
			}
			// The plugin or the title may have gone since they were read.
			tx.Exec(`
				INSERT OR REPLACE INTO plugin_display_contributions SELECT NULL, id, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10
				FROM plugins WHERE id = ?1 AND (?3 IS NULL OR EXISTS (SELECT 1 FROM works WHERE id = ?3))`,
				c.Plugin.ID, one.Slot, ids[i], one.Key, one.Title, one.Text, one.Icon, one.Strength, one.FromLocalAI || c.HeardModel(), tx.Now)
		}
		tx.Exec(`
			DELETE FROM plugin_display_contributions WHERE id IN (
				SELECT id FROM plugin_display_contributions WHERE plugin_id = ? ORDER BY id DESC LIMIT -1 OFFSET CAST(? AS INTEGER))`,
			c.Plugin.ID, sdk.MaxContributions)
		return nil
	})
}

func (k keeper) withdraw(ctx context.Context, c *plugin.Call, in sdk.Withdrawal) (none plugin.None, err error) {
	var work db.ID
	if in.Slot != "" && checkSlot(in.Slot) != nil {
		return none, checkSlot(in.Slot)
	}
	if in.WorkID != "" && (work.UnmarshalText([]byte(in.WorkID)) != nil || work.IsZero()) {
		return none, problem.Invalid("The work_id is not the id of a title.")
	}
	return none, k.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM plugin_display_contributions WHERE plugin_id = ?1 AND ?2 IN ('', slot) AND (?3 IS NULL OR subject_id = ?3) AND ?4 IN ('', key)`,
			c.Plugin.ID, in.Slot, work, in.Key)
		return nil
	})
}

// dropOutOfReach takes away what a plugin may no longer show.
func dropOutOfReach(tx *db.Tx, p *plugin.Plugin) error {
	tx.Exec(`
		DELETE FROM plugin_display_contributions AS d WHERE d.plugin_id = ?1 AND (NOT ?2 OR (?3 AND d.subject_id IS NULL) OR EXISTS (
			SELECT 1 FROM plugins p, works w WHERE p.id = ?1 AND w.id = d.subject_id AND NOT `+plugin.Reaches("p", "w.library_id")+`))`,
		p.ID, p.Permits(sdk.DisplaySlots), p.UsesVault)
	return nil
}

// PluginDisplay is what plugins add to one title's page.
type PluginDisplay struct {
	Chips    []shelf.PluginContribution `json:"chips"`
	Sections []shelf.PluginContribution `json:"sections"`
	Actions  []PluginAction             `json:"actions"`
}

func getDisplay(ctx context.Context, call *access.Call, in *access.ByID) (d PluginDisplay, err error) {
	read := call.WithUnmatched().Read(ctx)
	if d.Actions, err = actionsOn(read, in.ID); err != nil {
		return d, err
	}
	if d.Chips, err = shelf.Contributions(read, sdk.ItemChip, in.ID, chipsShown); err != nil {
		return d, err
	}
	d.Sections, err = shelf.Contributions(read, sdk.ItemSection, in.ID, sectionsShown)
	return d, err
}

// PluginStatusLines is what plugins say of how they are doing.
type PluginStatusLines struct {
	Items []shelf.PluginContribution `json:"items"`
}

func listStatus(ctx context.Context, call *access.Call, _ *struct{}) (PluginStatusLines, error) {
	lines, err := shelf.Contributions(call.Read(ctx), sdk.SettingsStatus, db.ID{}, statusShown)
	return PluginStatusLines{lines}, err
}
