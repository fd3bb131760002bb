package pluginservices

import (
	"cmp"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// checkVault refuses a write if the plugin has gained or lost the Vault since p was read, as its saw_vault would then be untrue or come too late.
func checkVault(tx *db.Tx, p *plugin.Plugin) error {
	if same, err := tx.Query(`SELECT 1 FROM plugins WHERE id = ? AND uses_vault = ?`, p.ID, p.UsesVault).Exists(); !same {
		return cmp.Or(err, plugin.ErrNotRunning)
	}
	return nil
}

// forgetVault deletes what a plugin wrote or queued while it had the Vault, once it has it no more. It could otherwise show or send that as its own.
func forgetVault(tx *db.Tx, p *plugin.Plugin) {
	if p.UsesVault {
		return
	}
	for _, table := range []string{recordQuota.table, blobQuota.table, secretQuota.table, "plugin_outbox"} {
		tx.Exec(`DELETE FROM `+table+` WHERE plugin_id = ? AND saw_vault`, p.ID)
	}
}
