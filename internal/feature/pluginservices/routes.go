package pluginservices

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

const (
	checkHook = "check_connection"
	// checkWithin is how long a person is kept waiting.
	checkWithin        = 30 * time.Second
	longestCredential  = 4096
	longestAccountName = 80
)

// AddRoutes adds the routes by which each person connects to plugins. Nobody reads another's, administrators included.
func (s *Services) AddRoutes(r *access.Router) {
	op := access.InPerson.Operation
	access.Route(r, op("GET /api/v1/plugin-connections", "list-plugin-connections", "List the plugins that you may connect to"), listConnections)
	access.Route(r, op("PUT /api/v1/plugin-connections/{plugin}", "connect-to-plugin", "Connect to one, which checks your credentials"), s.connect)
	access.Action(r, op("DELETE /api/v1/plugin-connections/{plugin}", "disconnect-from-plugin", "Disconnect, and drop what is waiting"), disconnect)
	access.Action(r, op("POST /api/v1/plugin-connections/{plugin}/retry", "retry-plugin-connection", "Try now to send what is waiting"), retry)
}

// PluginConnection is a plugin that asks for each person's leave, and how the caller stands with it.
type PluginConnection struct {
	PluginID    string             `json:"plugin_id"`
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Disclosure  []string           `json:"disclosure" doc:"Sentences that say what it hears and sends."`
	Terms       string             `json:"terms" doc:"Stands for what connecting agrees to."`
	Credentials []PluginCredential `json:"credentials" doc:"What it asks for. Their values are never returned."`
	Available   bool               `json:"available" doc:"False while the plugin is not on, or not for you."`
	State       string             `json:"state" enum:"unconnected,connected,refused,outdated" doc:"The last two need connecting again: its service refused the credentials, or the terms have changed."`
	Account     string             `json:"account,omitempty"`
	LinkedAt    *time.Time         `json:"linked_at,omitempty"`
	LastSentAt  *time.Time         `json:"last_sent_at,omitempty"`
	Waiting     int                `json:"waiting" doc:"Items that are still to be sent."`
	Delay       string             `json:"delay,omitempty" doc:"Why they wait, in a sentence."`
	NextTryAt   *time.Time         `json:"next_try_at,omitempty"`
}

// PluginCredential is one thing that a plugin asks of a person.
type PluginCredential struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	Help  string `json:"help,omitempty"`
}

// standing describes a plugin to the caller. It is problem.ErrNotFound unless they could connect to it, or have.
func standing(read db.Reader, call *access.Call, p *plugin.Plugin) (PluginConnection, error) {
	c := PluginConnection{
		PluginID: p.ID, Name: p.Name, Description: p.Description, Disclosure: disclosure(p), Terms: termsOf(p), Credentials: []PluginCredential{},
		Available: p.State == plugin.On && p.Audience.Includes(call.Rights) && asksToConnect(p), State: "unconnected",
	}
	for _, credential := range p.Credentials {
		c.Credentials = append(c.Credentials, PluginCredential{credential.Key, credential.Label, credential.Help})
	}
	linked, found, err := findConnection(read, p, call.Profile.ID)
	switch {
	case err != nil, !found && c.Available:
		return c, err
	case !found:
		return c, problem.ErrNotFound
	case linked.outdated:
		c.State = "outdated"
	case linked.refused:
		c.State = "refused"
	default:
		c.State = "connected"
	}
	c.Account, c.LinkedAt, c.LastSentAt = linked.account, &linked.linkedAt, linked.lastSentAt
	var cause sdk.Cause
	var next time.Time
	// With min, the other columns are those of the oldest.
	err = read.Query(`SELECT count(*), min(sequence), last_reason, next_attempt_at FROM plugin_outbox WHERE plugin_id = ?`, p.ID).Scan(&c.Waiting, new(int), &cause, &next)
	if cause != "" && c.Available && c.State == "connected" && next.After(time.Now()) {
		c.Delay, c.NextTryAt = plugin.Explain(cause).Sentence, &next
	}
	return c, err
}

func listConnections(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[PluginConnection], err error) {
	all, err := plugin.All(call.Read(ctx))
	if err != nil {
		return page, err
	}
	var shown []PluginConnection
	for _, p := range all {
		if c, err := standing(call.Read(ctx), call, p); err == nil {
			shown = append(shown, c)
		} else if !errors.Is(err, problem.ErrNotFound) {
			return page, err
		}
	}
	return httpx.PageOf(in.Paging, shown, func(c PluginConnection) string { return c.PluginID })
}

// ByPlugin is the input of a route about the caller's connection to one plugin.
type ByPlugin struct {
	Plugin string `path:"plugin" doc:"Its id."`
}

// find returns a plugin whose connection the caller may change. A profile that has a sign-in of its own takes that, and not a housemate's.
func (in ByPlugin) find(read db.Reader, call *access.Call) (p *plugin.Plugin, c PluginConnection, err error) {
	if p, err = plugin.Get(read, in.Plugin); err == nil {
		c, err = standing(read, call, p)
	}
	if err != nil {
		return p, c, err
	}
	if _, hasOwn, err := household.AccountOf(read, call.Profile.ID); !hasOwn {
		return p, c, err
	}
	return p, c, call.Meets(access.AccountHolders)
}

// PluginConnectionRequest is what a person gives a plugin.
type PluginConnectionRequest struct {
	Credentials map[string]string `json:"credentials,omitempty" doc:"By key."`
	Terms       string            `json:"terms,omitempty" doc:"As they were listed. If they have changed since, nothing is sent or saved."`
}

func (r PluginConnectionRequest) credentialsFor(p *plugin.Plugin) (map[string]string, error) {
	credentials := map[string]string{}
	for _, asked := range p.Credentials {
		value := strings.TrimSpace(r.Credentials[asked.Key])
		if value == "" || len(value) > longestCredential || strings.ContainsFunc(value, unicode.IsControl) {
			return nil, problem.Invalid("“%s” needs one line of text, of up to %d bytes.", asked.Label, longestCredential)
		}
		credentials[asked.Key] = value
	}
	if len(r.Credentials) > len(credentials) {
		return nil, problem.Invalid("Give %s only what it asks for.", p.Name)
	}
	return credentials, nil
}

var errChanged = problem.Conflict("This plugin has just been changed or switched off. Look at it again.")

func (s *Services) connect(ctx context.Context, call *access.Call, in *struct {
	ByPlugin
	Body PluginConnectionRequest
}) (now PluginConnection, err error) {
	p, offered, err := in.find(call.Read(ctx), call)
	if err != nil {
		return now, err
	}
	if !offered.Available || cmp.Or(in.Body.Terms, offered.Terms) != offered.Terms {
		return now, errChanged
	}
	credentials, err := in.Body.credentialsFor(p)
	if err != nil {
		return now, err
	}
	account, err := s.check(ctx, p, call.Profile.ID, credentials)
	if err != nil {
		return now, err
	}
	encoded, _ := json.Marshal(credentials) // it is all text
	err = call.Write(ctx, func(tx *db.Tx) error {
		p, was, err := in.find(tx, call)
		if err != nil || was.Terms != offered.Terms {
			return cmp.Or(err, errChanged)
		}
		if was.Account != account { // what is waiting was meant for the other
			tx.Exec(`DELETE FROM main.plugin_profile_connections WHERE plugin_id = ? AND profile_id = ?`, p.ID, call.Profile.ID)
		}
		tx.Exec(`
			INSERT INTO main.plugin_profile_connections VALUES (?1, ?2, ?3, ?4, ?5, false, false, ?6, NULL)
			ON CONFLICT DO UPDATE SET secret_ciphertext = ?3, terms = ?5, is_outdated = false, is_refused = false, linked_at = iif(terms = ?5, linked_at, ?6)`,
			p.ID, call.Profile.ID, s.host.Key.Seal(connectionPurpose(p, call.Profile.ID), encoded), account, offered.Terms, tx.Now)
		bringForward(tx, `plugin_id = ? AND profile_id = ?`, p.ID, call.Profile.ID)
		now, err = standing(tx, call, p)
		return err
	})
	return now, err
}

// check has the plugin try a person's credentials, and returns the name of their account.
func (s *Services) check(ctx context.Context, p *plugin.Plugin, profile db.ID, credentials map[string]string) (string, error) {
	if !p.HasHook(checkHook) {
		return "", nil
	}
	waiting, cancel := context.WithTimeout(ctx, checkWithin)
	defer cancel()
	var account sdk.Account
	err := s.host.Invoke(waiting, p.ID, plugin.Run{Hook: checkHook, Profile: profile, Quiet: true, With: onTrial{termsOf(p), credentials}}, &account)
	switch cause := sdk.CauseOf(err); {
	case errors.Is(err, plugin.ErrNotRunning):
		return "", errChanged
	case cause == sdk.KeyRejected, cause == sdk.KeyExpired:
		return "", problem.Invalid("%s did not accept that. Check that you copied all of it, and that it is still valid.", p.Name)
	case cause != "":
		return "", problem.New(http.StatusBadGateway, "%s could not check that. %s", p.Name, plugin.Explain(cause).Sentence)
	case errors.Is(err, context.DeadlineExceeded):
		return "", problem.New(http.StatusBadGateway, "%s took too long to check that. Try again later.", p.Name)
	case err == nil && plugin.CheckText("name", account.Name, 0, longestAccountName) != nil:
		return "", problem.New(http.StatusBadGateway, "%s gave the account a name that cannot be shown.", p.Name)
	}
	return account.Name, err
}

func disconnect(ctx context.Context, call *access.Call, in *ByPlugin) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		_, _, err := in.find(tx, call)
		tx.Exec(`DELETE FROM main.plugin_profile_connections WHERE plugin_id = ? AND profile_id = ?`, in.Plugin, call.Profile.ID)
		return err
	})
}

func retry(ctx context.Context, call *access.Call, in *ByPlugin) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		_, _, err := in.find(tx, call)
		bringForward(tx, `plugin_id = ? AND profile_id = ?`, in.Plugin, call.Profile.ID)
		return err
	})
}
