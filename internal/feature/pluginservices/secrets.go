package pluginservices

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

var secretQuota = quota{"plugin_secrets", "secret", sdk.MaxSecrets, sdk.MaxSecretBytes, sdk.MaxSecrets * sdk.MaxSecretBytes}

func (s *Services) handleSecrets() {
	plugin.Handle(s.host, "secrets.put", sdk.PluginSecrets, s.putSecret)
	plugin.Handle(s.host, "secrets.get", sdk.PluginSecrets, s.getSecret)
	plugin.Handle(s.host, "secrets.delete", sdk.PluginSecrets, s.deleteSecret)
}

// secretPurpose names the hosts that an administrator chose, so that what one of them gave does not follow the plugin to another, nor to plain HTTP.
func secretPurpose(p *plugin.Plugin, key string) string {
	purpose := "plugin_secrets:" + p.ID + ":" + key
	for _, d := range p.Destinations() {
		if d.Chosen != nil {
			purpose += "\n" + d.Chosen.Scheme + "://" + d.Host
		}
	}
	return purpose
}

func (s *Services) putSecret(ctx context.Context, c *plugin.Call, secret sdk.Secret) (none plugin.None, err error) {
	if err := checkKey("key", secret.Key); err != nil {
		return none, err
	}
	if secret.Value == "" {
		return none, problem.Invalid("A secret cannot be empty.")
	}
	c.Conceal(secret.Value)
	return none, s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		return secretQuota.keep(tx, c.Plugin, len(secret.Value), func() {
			tx.Exec(`INSERT OR REPLACE INTO plugin_secrets VALUES (?, ?, ?, ?, ?)`,
				c.Plugin.ID, secret.Key, len(secret.Value), c.Plugin.UsesVault, s.host.Key.Seal(secretPurpose(c.Plugin, secret.Key), []byte(secret.Value)))
		})
	})
}

func (s *Services) getSecret(ctx context.Context, c *plugin.Call, asked sdk.Secret) (sdk.Secret, error) {
	var sealed string
	_, err := s.store.Read(ctx).Query(`SELECT secret_ciphertext FROM plugin_secrets WHERE plugin_id = ? AND secret_key = ?`, c.Plugin.ID, asked.Key).Find(&sealed)
	value, _ := s.host.Key.Open(secretPurpose(c.Plugin, asked.Key), sealed) // one that does not open is as if never kept
	c.Conceal(string(value))
	return sdk.Secret{Key: asked.Key, Value: string(value)}, err
}

func (s *Services) deleteSecret(ctx context.Context, c *plugin.Call, secret sdk.Secret) (plugin.None, error) {
	return plugin.None{}, s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM plugin_secrets WHERE plugin_id = ? AND secret_key = ?`, c.Plugin.ID, secret.Key)
		return nil
	})
}
