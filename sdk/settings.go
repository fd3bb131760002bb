package sdk

// SettingType says what a Setting holds, and how it is drawn.
type SettingType string

// The types of setting. A SwitchSetting's value is a boolean, a NumberSetting's a number, and the others' a string.
const (
	TextSetting   SettingType = "text"
	URLSetting    SettingType = "url"
	NumberSetting SettingType = "number"
	SwitchSetting SettingType = "switch"
	ChoiceSetting SettingType = "choice"
	// SecretSetting is sealed, and never shown again. It needs PluginSecrets.
	SecretSetting SettingType = "secret"
)

// Setting is one field of a plugin's form.
type Setting struct {
	Key   string      `json:"key"`
	Label string      `json:"label"`
	Type  SettingType `json:"type"`
	Help  string      `json:"help,omitempty"`
	// Required keeps the plugin off until the setting has a value.
	Required bool     `json:"required,omitempty"`
	Default  any      `json:"default,omitempty"`
	Min      *float64 `json:"min,omitempty"`
	Max      *float64 `json:"max,omitempty"`
	Choices  []Choice `json:"choices,omitempty"`
}

// Choice is one value of a ChoiceSetting.
type Choice struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// Settings decodes the plugin's settings, an object by key with defaults filled in, into a struct or a map.
func (h *Host) Settings(into any) error { return h.Call("settings.get", nil, into) }
