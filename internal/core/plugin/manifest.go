package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/sdk"
)

const (
	mostHosts       = 16
	mostSettings    = 40
	mostCredentials = 4
)

// matches compiles its pattern each time, since manifests are seldom checked and start-up should pay nothing.
func matches(pattern, text string) bool {
	return regexp.MustCompile(`^(?:` + pattern + `)$`).MatchString(text)
}

// CheckName refuses what a manifest gives as the key of something, unless it is a short lower-case word.
func CheckName(what, name string) error {
	if !matches(`[a-z][a-z0-9_-]{0,63}`, name) {
		return fmt.Errorf("%s must be up to 64 lower-case letters, digits, hyphens and underscores, which %.64q is not", what, name)
	}
	return nil
}

// CheckText refuses a manifest's words for people if they are too few, too many, or could pass for something else when drawn.
func CheckText(what, text string, fewest, most int) error {
	switch {
	case utf8.RuneCountInString(strings.TrimSpace(text)) < fewest:
		return fmt.Errorf("%s is missing", what)
	case utf8.RuneCountInString(text) > most:
		return fmt.Errorf("%s is longer than %d characters", what, most)
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }):
		return fmt.Errorf("%s has a line break or another control character", what)
	}
	return nil
}

func checkManifest(m sdk.Manifest) error {
	switch {
	case m.Contract > sdk.Contract:
		return fmt.Errorf("it is written for contract %d, and this Alcove speaks contract %d, so update Alcove", m.Contract, sdk.Contract)
	case m.Contract < 1:
		return fmt.Errorf(`it must say which contract it is written for, as "contract": %d`, sdk.Contract)
	case len(m.ID) > 64 || !matches(`[a-z][a-z0-9]*([.-][a-z0-9]+)*`, m.ID):
		return fmt.Errorf("its id must be up to 64 lower-case letters and digits, with dots or hyphens between, which %.64q is not", m.ID)
	case !matches(`\d{1,6}\.\d{1,6}\.\d{1,6}`, m.Version):
		return fmt.Errorf("its version must be three numbers, such as 1.4.0, which %.32q is not", m.Version)
	case len(m.Hosts) > mostHosts || len(m.Settings) > mostSettings || len(m.Credentials) > mostCredentials:
		return fmt.Errorf("it may have up to %d hosts, %d settings and %d credentials", mostHosts, mostSettings, mostCredentials)
	}
	return cmp.Or(
		CheckText("its name", m.Name, 1, 64), CheckText("its description", m.Description, 0, 400), CheckText("its author", m.Author, 0, 80),
		checkPermissions(m), checkHooks(m), checkSettings(m), checkHosts(m), checkCredentials(m))
}

func checkPermissions(m sdk.Manifest) error {
	for i, permission := range m.Permissions {
		switch {
		case permission == "process.execute" || permission == "tool.download":
			return fmt.Errorf("it asks for %s, but a plugin cannot run programs; Alcove analyses media for it with %s", permission, sdk.MediaAnalyse)
		case permission.Allows() == "":
			return fmt.Errorf("it asks for the permission %.64q, which this Alcove does not have", permission)
		case slices.Contains(m.Permissions[:i], permission):
			return fmt.Errorf("it asks for %s twice", permission)
		}
	}
	return nil
}

func checkHooks(m sdk.Manifest) error {
	hooks := sdk.Hooks()
	for _, name := range m.Hooks {
		at := slices.IndexFunc(hooks, func(hook sdk.Hook) bool { return hook.Name == name })
		if at < 0 {
			return fmt.Errorf("it lists the hook %.64q, which this Alcove does not have", name)
		}
		if needs := hooks[at].Needs; len(needs) > 0 && !slices.ContainsFunc(needs, m.Permits) {
			return fmt.Errorf("its hook %s needs the permission %s", name, needs[0])
		}
	}
	return nil
}

func checkHosts(m sdk.Manifest) error {
	if m.Permits(sdk.NetworkHTTP) != (len(m.Hosts) > 0 || m.Lore != nil) {
		return fmt.Errorf("the permission %s goes with a list of hosts or sources of lore, and they with it", sdk.NetworkHTTP)
	}
	for _, declared := range m.Hosts {
		switch {
		case (declared.Host == "") == (declared.Setting == ""):
			return errors.New(`each of its hosts needs either "host" or "setting"`)
		case declared.Host != "" && (len(declared.Host) > 253 || !matches(`[a-z0-9-]+(\.[a-z0-9-]+)*(:\d{1,5})?`, declared.Host)):
			return fmt.Errorf("a host must be one exact name in lower case, with no scheme, path or wildcard, which %.64q is not", declared.Host)
		case declared.Setting != "" && !slices.ContainsFunc(m.Settings, func(s sdk.Setting) bool { return s.Key == declared.Setting && s.Type == sdk.URLSetting }):
			return fmt.Errorf("a host comes from the setting %.64q, but it has no url setting of that key", declared.Setting)
		}
		if err := CheckText("what it sends to "+declared.Host+declared.Setting, declared.Sends, 1, 200); err != nil {
			return err
		}
	}
	return nil
}

func checkSettings(m sdk.Manifest) error {
	types := []sdk.SettingType{sdk.TextSetting, sdk.URLSetting, sdk.NumberSetting, sdk.SwitchSetting, sdk.ChoiceSetting, sdk.SecretSetting}
	for i, s := range m.Settings {
		if err := cmp.Or(CheckName("a setting's key", s.Key), CheckText("the label of "+s.Key, s.Label, 1, 80), CheckText("the help of "+s.Key, s.Help, 0, 280)); err != nil {
			return err
		}
		switch {
		case slices.ContainsFunc(m.Settings[:i], func(other sdk.Setting) bool { return other.Key == s.Key }):
			return fmt.Errorf("it has two settings named %s", s.Key)
		case !slices.Contains(types, s.Type):
			return fmt.Errorf("the type of the setting %s must be one of %v", s.Key, types)
		case s.Type == sdk.SecretSetting && (!m.Permits(sdk.PluginSecrets) || s.Default != nil):
			return fmt.Errorf("the secret setting %s needs the permission %s, and can have no default", s.Key, sdk.PluginSecrets)
		case (s.Type == sdk.ChoiceSetting) != (len(s.Choices) > 0) || len(s.Choices) > 100:
			return fmt.Errorf("the setting %s must have from 1 to 100 choices if it is a choice, and none if not", s.Key)
		case s.Min != nil && s.Max != nil && *s.Min > *s.Max:
			return fmt.Errorf("the min of the setting %s is above its max", s.Key)
		case s.Default != nil && misfit(s, s.Default) != "":
			return fmt.Errorf("the default of the setting %s %s", s.Key, misfit(s, s.Default))
		}
		for _, choice := range s.Choices {
			if err := cmp.Or(CheckText("the value of a choice of "+s.Key, choice.Value, 1, 80), CheckText("the label of a choice of "+s.Key, choice.Label, 1, 80)); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkCredentials(m sdk.Manifest) error {
	for i, c := range m.Credentials {
		switch {
		case !m.Permits(sdk.PluginSecrets):
			return fmt.Errorf("its credentials need the permission %s", sdk.PluginSecrets)
		case slices.ContainsFunc(m.Credentials[:i], func(other sdk.Credential) bool { return other.Key == c.Key }):
			return fmt.Errorf("it has two credentials named %.64q", c.Key)
		}
		if err := cmp.Or(CheckName("a credential's key", c.Key), CheckText("the label of "+c.Key, c.Label, 1, 80), CheckText("the help of "+c.Key, c.Help, 0, 280)); err != nil {
			return err
		}
	}
	return nil
}
