package plugins

import (
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

// Plugin is one as it is shown: without its secrets.
type Plugin struct {
	ID          string       `json:"id"`
	Name        string       `json:"name"`
	Version     string       `json:"version"`
	Description string       `json:"description"`
	Author      string       `json:"author" doc:"As its manifest has it. Nothing vouches for it."`
	BuiltIn     bool         `json:"built_in"`
	State       plugin.State `json:"state" enum:"off,on,needs_approval,needs_attention" doc:"Only one that is on runs."`
	// Trouble is set while it needs attention.
	Trouble     *PluginTrouble     `json:"trouble,omitempty"`
	Permissions []sdk.Permission   `json:"permissions"`
	Statement   approval.Statement `json:"statement" doc:"What it may do once it is on."`
	Audience    access.Audience    `json:"audience" enum:"administrators,adults,everyone"`
	HasAudience bool               `json:"has_audience" doc:"False for one that can only mark parts to skip, which everyone gets."`
	UsesVault   bool               `json:"uses_vault"`
	MayUseVault bool               `json:"may_use_vault" doc:"False for one that uses Local AI, or reads no titles."`
	LibraryIDs  []db.ID            `json:"library_ids" doc:"The libraries that it is limited to, of which some may have been removed. Empty is all."`
	Settings    []PluginSetting    `json:"settings"`
	HasCheck    bool               `json:"has_health_check"`
	LinksPeople bool               `json:"links_accounts" doc:"Each person may link an account of their own to it."`
	InstalledAt time.Time          `json:"installed_at"`
	UpdatedAt   time.Time          `json:"updated_at"`
}

// PluginTrouble is why a plugin cannot work.
type PluginTrouble struct {
	Cause   sdk.Cause `json:"cause"`
	Summary string    `json:"summary"`
	Advice  string    `json:"advice,omitempty"`
}

func troubleOf(cause sdk.Cause, summary string) *PluginTrouble {
	return &PluginTrouble{cause, summary, plugin.Explain(cause).Advice}
}

// PluginSetting is a field of a plugin's form, with its value.
type PluginSetting struct {
	Key      string          `json:"key"`
	Label    string          `json:"label"`
	Type     sdk.SettingType `json:"type" enum:"text,url,number,switch,choice,secret"`
	Help     string          `json:"help,omitempty"`
	Required bool            `json:"required"`
	Min      *float64        `json:"min,omitempty"`
	Max      *float64        `json:"max,omitempty"`
	Choices  []PluginChoice  `json:"choices,omitempty"`
	Default  any             `json:"default,omitempty"`
	Value    any             `json:"value,omitempty" doc:"The one in force. A secret's is never given."`
	HasValue bool            `json:"has_value"`
}

// PluginChoice is a value that a setting may have.
type PluginChoice sdk.Choice

func (r routes) show(read db.Reader, p *plugin.Plugin) (Plugin, error) {
	libraries, err := plugin.Limits(read, p.ID)
	shown := Plugin{
		ID: p.ID, Name: p.Name, Version: p.Version, Description: p.Description, Author: p.Author, BuiltIn: p.BuiltIn(), State: p.State,
		Permissions: append([]sdk.Permission{}, p.Permissions...), Statement: p.Statement(), Audience: p.Audience,
		HasAudience: p.HasAudience(), UsesVault: p.UsesVault, MayUseVault: p.MayUseVault(), LibraryIDs: append([]db.ID{}, libraries...), Settings: []PluginSetting{},
		HasCheck: p.HasHook(sdk.HealthHook), LinksPeople: len(p.Credentials) > 0, InstalledAt: p.InstalledAt, UpdatedAt: p.UpdatedAt,
	}
	if p.State == plugin.NeedsAttention {
		shown.Trouble = troubleOf(p.Attention.Cause, p.Attention.Summary)
	}
	values, secrets := p.Settled(), r.host.SecretsGiven(p)
	for _, s := range p.Settings {
		field := PluginSetting{
			Key: s.Key, Label: s.Label, Type: s.Type, Help: s.Help, Required: s.Required, Min: s.Min, Max: s.Max,
			Default: s.Default, Value: values[s.Key], HasValue: values[s.Key] != nil || slices.Contains(secrets, s.Key),
		}
		for _, choice := range s.Choices {
			field.Choices = append(field.Choices, PluginChoice(choice))
		}
		shown.Settings = append(shown.Settings, field)
	}
	return shown, err
}
