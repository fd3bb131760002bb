package sdk

// Connection is what links one person to a plugin, which they make for themselves.
type Connection struct {
	ProfileID string `json:"profile_id"`
	// Credentials holds what they gave, by the keys in the manifest.
	Credentials map[string]string `json:"credentials"`
}

// Account is whom a person's credentials belong to.
type Account struct {
	// Name is shown to them. If it differs when they link again, what was waiting in the outbox is dropped.
	Name string `json:"name,omitempty"`
}

// Connection returns that of the person for whom this run is, and never another's. It needs PluginSecrets.
// In CheckConnection it is the one that they are trying to make. It fails with DependencyOff if there is none,
// and with KeyRejected while its service refuses it.
func (h *Host) Connection() (Connection, error) { return ask[Connection](h, "connection.get", nil) }
