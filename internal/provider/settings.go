package provider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Settings is what holds for every service.
type Settings struct {
	Enabled  bool   `json:"enabled" doc:"Nothing leaves the machine without it."`
	Language string `json:"language" doc:"In which titles and descriptions are asked for."`
	Country  string `json:"country" doc:"Whose content ratings and store are used."`
	Contact  string `json:"contact" doc:"Sent with each request, so that a service can reach whoever runs this server."`
}

// LoadSettings returns the settings, which start with lookups off.
func LoadSettings(read db.Reader) (Settings, error) {
	s := Settings{Language: "en", Country: "US"}
	_, err := read.Query(`SELECT enabled, language, country, contact FROM lookup_settings`).Find(&s.Enabled, &s.Language, &s.Country, &s.Contact)
	return s, err
}

// Save stores the settings.
func (s Settings) Save(tx *db.Tx) error {
	if strings.ContainsFunc(s.Contact, func(r rune) bool { return r < ' ' || r > '~' || r == '(' || r == ')' }) {
		return problem.Invalid("The contact must be an email or a web address, in plain letters and without brackets.")
	}
	tx.Exec(`INSERT OR REPLACE INTO lookup_settings VALUES (1, ?, ?, ?, ?)`, s.Enabled, s.Language, s.Country, s.Contact)
	return nil
}

// Configured is a service with what an administrator has set for it.
type Configured struct {
	Service
	Enabled bool
	// OwnBaseURL and OwnFilesURL are empty for the service's usual addresses.
	OwnBaseURL, OwnFilesURL string

	key   string
	order int
}

// HasKey is false too for a key that was sealed on another machine.
func (c Configured) HasKey() bool { return c.key != "" }

func keyPurpose(id string) string { return "provider key of " + id }

// Configured returns every service, in the administrator's order.
func (e *Exchange) Configured(read db.Reader) ([]Configured, error) {
	all := make([]Configured, len(e.services))
	for i, service := range e.services {
		c, sealed := Configured{Service: service, Enabled: true, order: i}, ""
		_, err := read.Query(`SELECT enabled, sort_order, base_url, files_url, sealed_key FROM metadata_providers WHERE id = ?`, service.ID).
			Find(&c.Enabled, &c.order, &c.OwnBaseURL, &c.OwnFilesURL, &sealed)
		if err != nil {
			return nil, err
		}
		key, _ := e.key.Open(keyPurpose(service.ID), sealed) // one that does not open is no key
		c.key = string(key)
		all[i] = c
	}
	slices.SortStableFunc(all, func(a, b Configured) int { return cmp.Compare(a.order, b.order) })
	return all, nil
}

// Change is what to alter about a service. What is absent stays.
type Change struct {
	Enabled  *bool   `json:"enabled,omitempty"`
	Key      *string `json:"key,omitempty" maxLength:"2000" doc:"Empty removes it. It is sealed, and never shown again."`
	BaseURL  *string `json:"base_url,omitempty" maxLength:"500" doc:"A mirror to ask instead. Empty is the service itself. Another mirror needs the key again."`
	FilesURL *string `json:"files_url,omitempty" maxLength:"500" doc:"A mirror of its pictures and downloads. Empty is the service itself."`
	Position *int    `json:"position,omitempty" minimum:"0" doc:"Its place in the order of asking, from 0."`
}

// Configure changes one service.
func (e *Exchange) Configure(tx *db.Tx, id string, change Change) error {
	all, err := e.Configured(tx)
	i := slices.IndexFunc(all, func(c Configured) bool { return c.ID == id })
	if err != nil || i < 0 {
		return cmp.Or(err, problem.ErrNotFound)
	}
	c := all[i]
	if err := c.apply(change); err != nil {
		return err
	}
	position := *cmp.Or(change.Position, &i)
	all = slices.Insert(slices.Delete(all, i, i+1), min(position, len(all)-1), c)
	for order, one := range all {
		tx.Exec(`
			INSERT INTO metadata_providers (id, enabled, sort_order, base_url, files_url) VALUES (?1, ?2, ?3, ?4, ?5)
			ON CONFLICT DO UPDATE SET enabled = ?2, sort_order = ?3, base_url = ?4, files_url = ?5`,
			one.ID, one.Enabled, order, db.OrNull(one.OwnBaseURL), db.OrNull(one.OwnFilesURL))
	}
	if change.Key != nil || change.BaseURL != nil {
		tx.Exec(`UPDATE metadata_providers SET sealed_key = iif(?, ?, NULL) WHERE id = ?`, c.HasKey(), e.key.Seal(keyPurpose(id), []byte(c.key)), id)
	}
	return nil
}

func (c *Configured) apply(change Change) error {
	c.Enabled = *cmp.Or(change.Enabled, &c.Enabled)
	// A key goes only to the address that it was given for, or to the service itself.
	if address := strings.TrimSpace(*cmp.Or(change.BaseURL, &c.OwnBaseURL)); address != c.OwnBaseURL && address != "" {
		c.key = ""
	}
	c.key = strings.TrimSpace(*cmp.Or(change.Key, &c.key))
	c.OwnBaseURL = strings.TrimSpace(*cmp.Or(change.BaseURL, &c.OwnBaseURL))
	c.OwnFilesURL = strings.TrimSpace(*cmp.Or(change.FilesURL, &c.OwnFilesURL))
	if c.key != "" && !c.NeedsKey() {
		return problem.Invalid("%s takes no key.", c.Name)
	}
	return CheckAccess(c.key, c.OwnBaseURL, c.OwnFilesURL)
}

// CheckAccess refuses a key, or an address, that no request could carry. An empty one passes.
func CheckAccess(key string, addresses ...string) error {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return problem.Invalid("That is not a key: it has a space or an unusual character in it.")
	}
	for _, address := range addresses {
		if _, err := parseAddress(address, "en"); address != "" && err != nil {
			return err
		}
	}
	return nil
}
