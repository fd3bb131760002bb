package plugin

import (
	"cmp"
	"context"
	"os"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

// Change is what an administrator changes of a plugin. What is left out stays as it is.
type Change struct {
	On        *bool           `json:"on,omitempty" doc:"True also tries again a plugin that is held back."`
	Audience  access.Audience `json:"audience,omitempty" enum:"administrators,adults,everyone"`
	UsesVault *bool           `json:"uses_vault,omitempty"`
	Libraries *[]db.ID        `json:"library_ids,omitempty" maxItems:"500" doc:"Limits it to these libraries, none of them the Vault's. Empty lifts the limit."`
	Settings  map[string]any  `json:"settings,omitempty" doc:"By key. Null takes a setting back to its default."`
	approval.Answer
}

// Change changes a plugin. If it is to be on, with a statement other than the one approved, that needs approval.
func (h *Host) Change(ctx context.Context, by approval.Approver, id string, change Change) error {
	var endsRuns bool
	err := h.Store.Write(ctx, "", func(tx *db.Tx) error {
		p, err := Get(tx, id)
		if err != nil {
			return err
		}
		was, hadVault := p.State, p.UsesVault
		if err := h.apply(tx, p, change); err != nil {
			return err
		}
		if endsRuns = p.State != On || p.UsesVault != hadVault; p.State == On {
			if err := h.approve(tx, by, p, change.Answer); err != nil {
				return err
			}
		}
		return h.settle(tx, p, was, change.Audience != "" || change.UsesVault != nil || change.Libraries != nil || change.Settings != nil)
	})
	if err == nil && endsRuns {
		h.unload(id)
	}
	return err
}

func (h *Host) apply(tx *db.Tx, p *Plugin, change Change) error {
	p.Audience = cmp.Or(change.Audience, p.Audience)
	if change.UsesVault != nil {
		p.UsesVault = *change.UsesVault
	}
	switch {
	case p.UsesVault && p.Permits(sdk.AIInfer):
		return problem.Invalid("%s uses Local AI, and nothing in the Vault is ever shown to a model.", p.Name)
	case p.UsesVault && !p.MayUseVault():
		return problem.Invalid("%s reads no titles, so it has no use for the Vault.", p.Name)
	}
	if change.On != nil {
		if p.State = Off; *change.On {
			p.State = On
		}
	}
	if change.Libraries != nil {
		if err := SetLimits(tx, p.ID, *change.Libraries); err != nil {
			return err
		}
	}
	return h.set(p, change.Settings)
}

func (h *Host) approve(tx *db.Tx, by approval.Approver, p *Plugin, answer approval.Answer) error {
	if label := h.lacking(p); label != "" {
		return problem.Invalid("%s cannot be on without its setting “%s”.", p.Name, label)
	}
	if !h.hasCode(p) {
		return problem.Conflict("%s", codeMissing)
	}
	if p.Approved() {
		return nil
	}
	p.approvedHash = p.Statement().Hash()
	return approval.Confirm(tx, by, approval.Item{Kind: approval.Plugin, ID: p.ID}, p.Statement(), answer)
}

func (h *Host) hasCode(p *Plugin) bool {
	if p.BuiltIn() {
		return true
	}
	_, err := os.Stat(h.codePath(p.digest))
	return err == nil
}

// settle saves a plugin, and tells the services what has become of it.
func (h *Host) settle(tx *db.Tx, p *Plugin, was State, changed bool) (err error) {
	p.save(tx)
	started, switchedOff := p.State == On && was != On, p.State == Off && was != Off
	if started {
		err = p.Record(tx, Activity{Kind: sdk.ActivityNote, Summary: "It was switched on."})
	} else if switchedOff {
		err = p.Record(tx, Activity{Kind: sdk.ActivityNote, Summary: "It was switched off."})
	}
	for _, s := range h.services {
		if changed && s.Changed != nil {
			err = cmp.Or(err, s.Changed(tx, p))
		}
		if started && s.Started != nil {
			err = cmp.Or(err, s.Started(tx, p, was != Off))
		}
		if switchedOff && s.SwitchedOff != nil {
			err = cmp.Or(err, s.SwitchedOff(tx, p))
		}
	}
	return err
}

// Limits lists the libraries that a plugin or a metadata source is limited to. Some may have been removed since.
func Limits(read db.Reader, id string) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`SELECT library_id FROM main.plugin_library_limits WHERE plugin_id = ?`, id))
}

// SetLimits limits a plugin or a metadata source to some libraries, or to none in particular.
func SetLimits(tx *db.Tx, id string, libraries []db.ID) error {
	tx.Exec(`DELETE FROM main.plugin_library_limits WHERE plugin_id = ?`, id)
	for _, library := range libraries {
		added := tx.Exec(`
			INSERT OR REPLACE INTO main.plugin_library_limits
			SELECT ?, id FROM main.libraries WHERE id = ? AND id NOT IN (SELECT library_id FROM main.vault_libraries)`, id, library)
		if added == 0 {
			return problem.Invalid("Choose among the libraries that there are, outside the Vault.")
		}
	}
	return nil
}
