package sdk

// The limits on a plugin's secrets. A write that would pass one is refused, and stops the plugin.
const (
	MaxSecretBytes = 8 << 10
	MaxSecrets     = 100
)

// Secret is text that a plugin has come by and that Alcove seals, such as a session token. Key is of 1 to 128 printable characters.
type Secret struct {
	Key string `json:"key"`
	// Value is absent if there is no such secret.
	Value string `json:"value,omitempty"`
}

// PutSecret keeps value, which must not be empty, in place of what the key held. Like the other calls about secrets, it needs PluginSecrets.
func (h *Host) PutSecret(key, value string) error {
	return h.Call("secrets.put", Secret{key, value}, nil)
}

// GetSecret returns a secret, or "" if there is none, a restore could not bring it, or a setting that names a host has changed since.
func (h *Host) GetSecret(key string) (string, error) {
	secret, err := ask[Secret](h, "secrets.get", Secret{Key: key})
	return secret.Value, err
}

// DeleteSecret deletes a secret, if there is one.
func (h *Host) DeleteSecret(key string) error { return h.Call("secrets.delete", Secret{Key: key}, nil) }
