package plugin

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

const (
	activityKept  = 1000
	reportsPerRun = 100
)

// Activity is a line in the list of what a plugin or a metadata source has done.
type Activity struct {
	Kind sdk.ActivityKind
	// Cause is for a failure or a skip.
	Cause sdk.Cause
	// Work is the title concerned. If that is in the Vault, only the Kind, the Cause and the count are kept,
	// and are shown only to someone who has it open.
	Work         db.ID
	ItemsChanged int
	// Summary is one sentence, and names no title. It is by default the Cause's own.
	Summary string
	Detail  string

	inVault bool
}

// Record adds to the plugin's Activity, unless it has been removed.
func (p *Plugin) Record(tx *db.Tx, a Activity) error {
	if there, err := tx.Query(`SELECT 1 FROM main.plugins WHERE id = ?`, p.ID).Exists(); !there {
		return err
	}
	// Its counts may be of the Vault's titles too.
	a.inVault = p.UsesVault && a.Work.IsZero() && (a.Kind == sdk.ActivityRun || a.Kind == sdk.ActivitySkipped)
	return Record(tx, p.ID, p.Version, a)
}

// Record adds to the calling plugin's Activity, in a transaction of its own.
func (c *Call) Record(ctx context.Context, a Activity) error {
	a.Summary, a.Detail = redact(a.Summary, c.concealed()), redact(a.Detail, c.concealed())
	return c.host.Store.WriteBehind(ctx, func(tx *db.Tx) error { return c.Plugin.Record(tx, a) })
}

// Record adds to the Activity of a plugin or a metadata source.
func Record(tx *db.Tx, id, version string, a Activity) error {
	var inVault bool
	found, err := tx.Query(`SELECT library_id IN (SELECT library_id FROM main.vault_libraries) FROM main.works WHERE id = ?`, a.Work).Find(&inVault)
	if !found || inVault {
		a.Work = db.ID{}
	}
	if inVault {
		a.Summary, a.Detail, a.inVault = "", "", true
	}
	if a.Kind != sdk.ActivityFailure && a.Kind != sdk.ActivitySkipped {
		a.Cause = ""
	} else if Explain(a.Cause).Sentence == "" {
		a.Cause = sdk.PluginCrashed
	}
	a.Summary, a.Detail = redact(cmp.Or(a.Summary, Explain(a.Cause).Sentence, "It ran."), nil), redact(a.Detail, nil)
	// A failure or a skip that only repeats the last takes its place, so that a service that is down does not push out all else.
	tx.Exec(`
		DELETE FROM main.plugin_activity WHERE id = (SELECT max(id) FROM main.plugin_activity WHERE plugin_id = ?)
			AND kind = ? AND reason = ? AND item_id IS ? AND in_vault = ? AND summary = ? AND detail = ?`,
		id, a.Kind, a.Cause, a.Work, a.inVault, a.Summary, a.Detail)
	tx.Exec(`INSERT INTO main.plugin_activity VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		tx.Now, id, version, a.Kind, db.OrNull(a.Cause), a.Work, a.inVault, max(a.ItemsChanged, 0), a.Summary, a.Detail)
	tx.Exec(`
		DELETE FROM main.plugin_activity WHERE plugin_id = ?1
			AND id <= (SELECT id FROM main.plugin_activity WHERE plugin_id = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)`, id, activityKept)
	return err
}

func answerReport(ctx context.Context, c *Call, a sdk.Activity) (_ None, err error) {
	needsCause := a.Kind == sdk.ActivityFailure || a.Kind == sdk.ActivitySkipped
	switch {
	case !needsCause && !slices.Contains([]sdk.ActivityKind{sdk.ActivityRun, sdk.ActivityNote}, a.Kind):
		return None{}, problem.Invalid("The kind of an activity is run, failure, skipped or note.")
	case needsCause && Explain(a.Cause).Sentence == "":
		return None{}, problem.Invalid("A failure or a skip needs one of the contract's causes.")
	case c.Count("activity") > reportsPerRun:
		return None{}, sdk.Fail(sdk.LimitRequests, "A run may report %d lines of activity.", reportsPerRun)
	}
	line := Activity{Kind: a.Kind, Cause: a.Cause, Work: c.Run.Work, ItemsChanged: a.ItemsChanged, Summary: c.OwnWords(a.Summary), Detail: c.OwnWords(a.Detail)}
	if a.Kind == sdk.ActivityNote && line.Summary == "" {
		return None{}, nil
	}
	if a.WorkID != "" {
		if line.Work, err = c.Work(ctx, a.WorkID); err != nil {
			return None{}, err
		}
	}
	return None{}, c.Record(ctx, line)
}
