package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

const longestSetting = 4000

// Settled returns the plugin's settings with their defaults, secrets apart.
func (p *Plugin) Settled() map[string]any {
	values := map[string]any{}
	for _, setting := range p.Settings {
		if setting.Default != nil {
			values[setting.Key] = setting.Default
		}
	}
	maps.Copy(values, p.Values)
	return values
}

func secretsPurpose(p *Plugin) string { return "plugin_settings:" + p.ID }

// secretsOf returns a plugin's secret settings. Those sealed by another machine's key are as if never given.
func (h *Host) secretsOf(p *Plugin) map[string]string {
	secrets := map[string]string{}
	if opened, err := h.Key.Open(secretsPurpose(p), p.sealedSettings); err == nil {
		_ = json.Unmarshal(opened, &secrets) // it was sealed as such
	}
	return secrets
}

func (h *Host) seal(p *Plugin, secrets map[string]string) {
	if p.sealedSettings = ""; len(secrets) > 0 {
		encoded, _ := json.Marshal(secrets) // it is all text
		p.sealedSettings = h.Key.Seal(secretsPurpose(p), encoded)
	}
}

// SecretsGiven lists the keys of the secret settings that have a value.
func (h *Host) SecretsGiven(p *Plugin) []string { return slices.Sorted(maps.Keys(h.secretsOf(p))) }

func (h *Host) answerSettings(_ context.Context, c *Call, _ None) (map[string]any, error) {
	values := c.Plugin.Settled()
	for key, secret := range h.secretsOf(c.Plugin) {
		values[key] = secret
		c.Conceal(secret)
	}
	return values, nil
}

// set applies the settings given. Null or empty text takes one back to its default.
// If a host changes, the secrets that are not given again are dropped.
func (h *Host) set(p *Plugin, given map[string]any) error {
	secrets, before := h.secretsOf(p), p.Destinations()
	for _, key := range slices.Sorted(maps.Keys(given)) {
		at := slices.IndexFunc(p.Settings, func(s sdk.Setting) bool { return s.Key == key })
		if at < 0 {
			return problem.Invalid("%s has no setting named %.64q.", p.Name, key)
		}
		setting, value := p.Settings[at], given[key]
		if text, isText := value.(string); isText {
			value = strings.TrimSpace(text)
		}
		delete(secrets, key)
		delete(p.Values, key)
		if value == nil || value == "" {
			continue
		}
		if fault := misfit(setting, value); fault != "" {
			return problem.Invalid("%s %s.", setting.Label, fault)
		}
		if setting.Type == sdk.SecretSetting {
			secrets[key], _ = value.(string)
		} else if value != setting.Default {
			p.Values[key] = value
		}
	}
	if secretsWouldStray(before, p.Destinations()) {
		maps.DeleteFunc(secrets, func(key, _ string) bool { return given[key] == nil })
	}
	h.seal(p, secrets)
	return nil
}

// secretsWouldStray reports whether secrets that were given for some hosts could now reach another, or go unencrypted.
// A secret may be given before any address is, so an address that is taken away counts too: any other could come next.
func secretsWouldStray(before, after []Destination) bool {
	among := func(all []Destination, d Destination) bool {
		return slices.ContainsFunc(all, func(other Destination) bool { return other.Host == d.Host && other.plain() == d.plain() })
	}
	return (len(before) > 0 && slices.ContainsFunc(after, func(d Destination) bool { return !among(before, d) })) ||
		slices.ContainsFunc(before, func(d Destination) bool { return d.Chosen != nil && !among(after, d) })
}

// takeManifest gives a plugin another version's manifest. It drops the settings that the new form has no place for, and the secrets if a host changes.
func (h *Host) takeManifest(p *Plugin, m sdk.Manifest) {
	values, secrets, before := p.Values, h.secretsOf(p), p.Destinations()
	keptSecrets := map[string]string{}
	p.Manifest, p.Values = m, map[string]any{}
	for _, setting := range p.Settings {
		if secret, given := secrets[setting.Key]; given && setting.Type == sdk.SecretSetting {
			keptSecrets[setting.Key] = secret
		} else if value, given := values[setting.Key]; given && setting.Type != sdk.SecretSetting && misfit(setting, value) == "" {
			p.Values[setting.Key] = value
		}
	}
	if secretsWouldStray(before, p.Destinations()) {
		clear(keptSecrets)
	}
	h.seal(p, keptSecrets)
}

// lacking returns the label of a required setting that has no value, if there is one.
func (h *Host) lacking(p *Plugin) string {
	values, secrets := p.Settled(), h.secretsOf(p)
	for _, setting := range p.Settings {
		if setting.Required && values[setting.Key] == nil && secrets[setting.Key] == "" {
			return setting.Label
		}
	}
	return ""
}

// misfit says what is wrong with a value, in words that follow the setting's label. It never repeats the value.
func misfit(s sdk.Setting, value any) string {
	text, isText := value.(string)
	switch s.Type {
	case sdk.SwitchSetting:
		if _, is := value.(bool); !is {
			return "must be true or false"
		}
		return ""
	case sdk.NumberSetting:
		return numberMisfit(s, value)
	case sdk.ChoiceSetting:
		if !slices.ContainsFunc(s.Choices, func(c sdk.Choice) bool { return isText && c.Value == text }) {
			return "must be one of its choices"
		}
	case sdk.URLSetting:
		if address, err := url.Parse(text); err != nil || address.Hostname() == "" || address.User != nil || (address.Scheme != "https" && address.Scheme != "http") {
			return "must be an address that begins with https:// or http://, and has no password in it"
		}
	}
	switch {
	case !isText:
		return "must be text"
	case len(text) > longestSetting:
		return fmt.Sprintf("must be no longer than %d bytes", longestSetting)
	}
	return ""
}

func numberMisfit(s sdk.Setting, value any) string {
	number, is := value.(float64)
	if whole, isWhole := value.(int); isWhole {
		number, is = float64(whole), true
	}
	switch {
	case !is:
		return "must be a number"
	case s.Min != nil && number < *s.Min:
		return fmt.Sprintf("must be at least %v", *s.Min)
	case s.Max != nil && number > *s.Max:
		return fmt.Sprintf("must be at most %v", *s.Max)
	}
	return ""
}
