package plugin

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

const codeMissing = "Its code is not on this server, or has been altered. Choose Update and give it its file; its settings will be kept."

// Stop ends every run of the plugin, and holds it back until an administrator tries it again. It returns the failure, as an *sdk.Error.
// summary is a sentence of Alcove's that begins "It"; detail may be the plugin's. No transaction may be open.
func (c *Call) Stop(ctx context.Context, cause sdk.Cause, summary, detail string) error {
	if c.Plugin.UsesVault && cause == sdk.NotAllowedPermission {
		summary = Explain(cause).Sentence // the host that it tried for is a word of its own
	}
	failure := &sdk.Error{Cause: cause, Message: redact(summary, c.concealed())}
	c.overstep.CompareAndSwap(nil, failure)
	defer c.host.unload(c.Plugin.ID)
	return cmp.Or[error](c.host.Store.WriteBehind(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		on, err := load(tx, `id = ? AND state = 'on' AND code_sha256 IS ?`, c.Plugin.ID, db.OrNull(c.Plugin.digest))
		if len(on) == 0 {
			return err
		}
		return holdBack(tx, on[0], Activity{Cause: cause, Work: c.Run.Work, Summary: failure.Message, Detail: c.OwnWords(detail)})
	}), failure)
}

// Stop is Call.Stop for a fault that is found after a run, as in what a hook returned.
func (h *Host) Stop(ctx context.Context, p *Plugin, cause sdk.Cause, summary string) error {
	return (&Call{Plugin: p, host: h, shared: &shared{}}).Stop(ctx, cause, summary, "")
}

func holdBack(tx *db.Tx, p *Plugin, failure Activity) error {
	failure.Kind = sdk.ActivityFailure
	p.State, p.Attention = NeedsAttention, Attention{failure.Cause, failure.Summary}
	p.save(tx)
	return cmp.Or(p.Record(tx, failure), notify.Raise(tx, notify.Message{
		Event: notify.PluginBroken, About: p.ID, Body: p.Name + " was stopped. " + failure.Summary,
		Payload: map[string]any{"plugin_id": p.ID, "cause": failure.Cause, "message": failure.Summary},
	}))
}
