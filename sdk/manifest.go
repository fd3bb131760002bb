package sdk

import "slices"

// Manifest says what a plugin is, and all that it may do.
type Manifest struct {
	// ID is lower-case words joined by dots or hyphens, such as org.example.weather. Those that begin "alcove." are built in.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Version is three numbers, such as 1.4.0.
	Version string `json:"version"`
	// Contract is the version of the contract that it was written against.
	Contract    int    `json:"contract"`
	Description string `json:"description,omitempty"`
	Author      string `json:"author,omitempty"`

	Permissions []Permission `json:"permissions,omitempty"`
	// Hosts needs NetworkHTTP.
	Hosts []DeclaredHost `json:"hosts,omitempty"`
	// Hooks names the hooks that Alcove is to call.
	Hooks []string `json:"hooks,omitempty"`
	// Settings is the form that an administrator fills in.
	Settings []Setting `json:"settings,omitempty"`
	// Credentials are what each person may link for themselves. They need PluginSecrets.
	Credentials []Credential `json:"credentials,omitempty"`

	// When it runs.

	// Events are those that OnEvent hears.
	Events []EventType `json:"events,omitempty"`
	// Tasks are those that RunTask does.
	Tasks []Task `json:"tasks,omitempty"`

	// What it offers on a title.

	// Actions go with the hook RunAction, and Lore with ProvideLore.
	Actions []Action     `json:"actions,omitempty"`
	Lore    *LoreSources `json:"lore,omitempty"`
}

// Permits reports whether the manifest declares a permission.
func (m Manifest) Permits(p Permission) bool { return slices.Contains(m.Permissions, p) }

// HasHook reports whether the manifest lists a hook.
func (m Manifest) HasHook(name string) bool { return slices.Contains(m.Hooks, name) }

// DeclaredHost is a host that the plugin may contact. It has a Host or a Setting.
type DeclaredHost struct {
	// Host is one exact name, perhaps with a port.
	Host string `json:"host,omitempty"`
	// Setting is the key of a URL setting, for a host that the administrator chooses.
	Setting string `json:"setting,omitempty"`
	// Sends says what it is sent, in words that follow "It sends", such as "the name of each track that is played".
	Sends string `json:"sends"`
}

// Credential is a secret that belongs to one person, such as their token for a service.
type Credential struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	Help  string `json:"help,omitempty"`
}
