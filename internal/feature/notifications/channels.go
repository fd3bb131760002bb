package notifications

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/mail"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const sealedAs = "notification_channels.sealed_destination"

// The states of a channel.
const (
	healthy        = "healthy"
	needsAttention = "needs_attention"
	off            = "off"
)

// NotificationChannel is a way out, as it is shown: with nothing of where it leads but the host.
type NotificationChannel struct {
	ID            string     `json:"id" doc:"A UUID, or email."`
	Kind          string     `json:"kind" enum:"email,ntfy,gotify,pushover,discord,slack,telegram,apprise,webhook"`
	Name          string     `json:"name"`
	Host          string     `json:"host" doc:"Empty for email."`
	AllowPrivate  bool       `json:"allow_private"`
	State         string     `json:"state" enum:"healthy,needs_attention,off" doc:"It needs attention once it has switched itself off."`
	Failures      int        `json:"consecutive_failures"`
	LastError     string     `json:"last_error,omitempty"`
	LastSuccessAt *time.Time `json:"last_success_at"`
	LastAttemptAt *time.Time `json:"last_attempt_at"`
	SwitchedOffAt *time.Time `json:"switched_off_at"`
	Trouble       string     `json:"trouble,omitempty" doc:"What must be set up before it can send."`

	sealed string
}

func loadChannels(read db.Reader) ([]NotificationChannel, error) {
	return db.Collect(read.Query(`
		SELECT c.*, coalesce(s.state, ?2), s.consecutive_failures, s.last_error, s.last_success_at, s.last_attempt_at, s.switched_off_at
		FROM (SELECT ?1 AS id, ?1, 'Email', '', false, '' UNION ALL SELECT id, kind, name, host, allow_private, sealed_destination FROM notification_channels) c
		LEFT JOIN notification_channel_state s ON s.channel_id = c.id ORDER BY c.id <> ?1, c.id`, notify.Email, healthy),
		func(c *NotificationChannel) []any {
			return []any{
				&c.ID, &c.Kind, &c.Name, &c.Host, &c.AllowPrivate, &c.sealed,
				&c.State, &c.Failures, &c.LastError, &c.LastSuccessAt, &c.LastAttemptAt, &c.SwitchedOffAt,
			}
		})
}

func loadChannel(read db.Reader, id string) (NotificationChannel, error) {
	all, err := loadChannels(read)
	if at := slices.IndexFunc(all, func(c NotificationChannel) bool { return c.ID == id }); at >= 0 {
		return all[at], err
	}
	return NotificationChannel{}, cmp.Or(err, db.ErrNoRows)
}

// destination is what a channel keeps sealed.
type destination struct {
	URL       string `json:"url"`
	Token     string `json:"token"`
	Recipient string `json:"recipient"`
}

func (n *Notifications) unseal(c NotificationChannel) (d destination, err error) {
	opened, err := n.Key.Open(sealedAs, c.sealed)
	if err != nil || json.Unmarshal(opened, &d) != nil {
		return d, problem.Conflict("Its address did not come with it to this machine. Edit it, and give the address again.")
	}
	return d, nil
}

// recipients returns the email of each administrator, or the Problem that keeps mail from being sent.
func recipients(read db.Reader) (_ *mail.Server, to []string, err error) {
	server, err := mail.Settings(read)
	if server == nil {
		return nil, nil, cmp.Or(err, mail.ErrNotSetUp)
	}
	to, err = db.Column[string](read.Query(`
		SELECT a.email FROM accounts a JOIN profiles p ON p.id = a.profile_id WHERE p.is_server_admin AND a.is_enabled AND a.email IS NOT NULL ORDER BY a.id`))
	if len(to) == 0 {
		err = cmp.Or(err, problem.Conflict("No administrator has an email address."))
	}
	return server, to, err
}

func (n *Notifications) listChannels(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[NotificationChannel], err error) {
	if page.Items, err = loadChannels(call.Read(ctx)); err != nil {
		return page, err
	}
	for i, c := range page.Items {
		if c.ID == notify.Email {
			_, _, err = recipients(call.Read(ctx))
		} else {
			_, err = n.unseal(c)
		}
		if page.Items[i].Trouble, err = inWords(err); err != nil {
			return page, err
		}
	}
	return page, nil
}

// ChannelSettings add a channel, or replace those of one.
type ChannelSettings struct {
	Kind         string `json:"kind" enum:"ntfy,gotify,pushover,discord,slack,telegram,apprise,webhook"`
	Name         string `json:"name" maxLength:"60"`
	URL          string `json:"url,omitempty" maxLength:"2000" doc:"When it is absent, a change keeps it, and the token and recipient unless they are given."`
	Token        string `json:"token,omitempty" maxLength:"500" pattern:"^[!-~]*$" patternDescription:"a token without spaces"`
	Recipient    string `json:"recipient,omitempty" maxLength:"200" doc:"Pushover's user key, or Telegram's chat id."`
	AllowPrivate bool   `json:"allow_private,omitempty" doc:"Lets it be on a private network, and there take plain HTTP."`
	approval.Answer
}

// ByChannel is the input of a route about one.
type ByChannel struct {
	ID string `path:"channel" doc:"Its id, or email."`
}

// createChannel sends it what is urgent, which is what email is sent.
func (n *Notifications) createChannel(ctx context.Context, call *access.Call, in *struct{ Body ChannelSettings }) (added NotificationChannel, err error) {
	id := db.NewID().String()
	err = call.Write(ctx, func(tx *db.Tx) error {
		if err := n.save(tx, call, id, in.Body); err != nil {
			return err
		}
		added, err = loadChannel(tx, id)
		return cmp.Or(err, reroute(tx, func(entry notify.Entry, channels []string) []string {
			if entry.Urgent() {
				return append(channels, id)
			}
			return channels
		}))
	})
	return added, err
}

var errEmailIsFixed = problem.Conflict("Email goes through the server's mail settings, and can only be switched on or off here.")

func (n *Notifications) changeChannel(ctx context.Context, call *access.Call, in *struct {
	ByChannel
	Body ChannelSettings
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		was, err := loadChannel(tx, in.ID)
		if err != nil || was.ID == notify.Email {
			return cmp.Or(err, errEmailIsFixed)
		}
		// A token is never kept for another address, or whoever may edit a channel could have it sent to them.
		s := in.Body
		if kept, err := n.unseal(was); err == nil && s.URL == "" && s.Kind == was.Kind {
			s.URL, s.Token, s.Recipient = kept.URL, cmp.Or(s.Token, kept.Token), cmp.Or(s.Recipient, kept.Recipient)
		}
		// What waits is tried at once, and not after the rest that the old settings earned.
		tx.Exec(`UPDATE notification_channel_state SET consecutive_failures = 0, last_error = NULL WHERE channel_id = ?`, was.ID)
		return n.save(tx, call, was.ID, s)
	})
}

func (n *Notifications) save(tx *db.Tx, call *access.Call, id string, s ChannelSettings) error {
	service, d := services()[s.Kind], destination{strings.TrimSpace(s.URL), s.Token, strings.TrimSpace(s.Recipient)}
	if s.Name = strings.TrimSpace(s.Name); s.Name == "" {
		return problem.Invalid("A channel needs a name.")
	}
	to, err := n.Client.Parse(d.URL, s.AllowPrivate)
	if err = cmp.Or(err, service.check(d), call.RequireProof()); err != nil {
		return err
	}
	statement := approval.Statement{
		Title: s.Name, KindLabel: service.name + " channel", SendsTo: to.Host(), Can: []string{"Hear the notifications that are routed to it"},
		Notes: []string{"Only their titles are sent, unless details are switched on."},
	}
	if s.AllowPrivate {
		statement.Notes = append(statement.Notes, "It may be on a private network, where what is sent to http:// is not encrypted.")
	}
	if err := approval.Require(tx, approval.By(call.Viewer), approval.Item{Kind: approval.Channel, ID: id}, statement, s.Answer); err != nil {
		return err
	}
	plain, err := json.Marshal(d)
	tx.Exec(`
		INSERT INTO notification_channels VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT DO UPDATE SET kind = ?2, name = ?3, host = ?4, sealed_destination = ?5, allow_private = ?6`,
		id, s.Kind, s.Name, to.Host(), n.Key.Seal(sealedAs, plain), s.AllowPrivate, tx.Now)
	return err
}

// ChannelSwitch turns one on or off.
type ChannelSwitch struct {
	Enabled bool `json:"enabled"`
}

func switchChannel(ctx context.Context, call *access.Call, in *struct {
	ByChannel
	Body ChannelSwitch
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if _, err := loadChannel(tx, in.ID); err != nil {
			return err
		}
		if !in.Body.Enabled {
			switchOff(tx, in.ID, off)
			return nil
		}
		tx.Exec(`UPDATE notification_channel_state SET state = ?, consecutive_failures = 0, last_error = NULL, switched_off_at = NULL WHERE channel_id = ?`, healthy, in.ID)
		return nil
	})
}

// switchOff drops what was waiting, which would be stale news by the time the channel is on again.
func switchOff(tx *db.Tx, id, state string) {
	tx.Exec(`
		INSERT INTO notification_channel_state (channel_id, state, switched_off_at) VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET state = ?2, switched_off_at = ?3`, id, state, tx.Now)
	tx.Exec(`UPDATE notification_rate_marks SET suppressed_count = 0, latest_body = '' WHERE channel_id = ?`, id)
}

func deleteChannel(ctx context.Context, call *access.Call, in *ByChannel) error {
	if in.ID == notify.Email {
		return errEmailIsFixed
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		if tx.Exec(`DELETE FROM notification_channels WHERE id = ?`, in.ID) == 0 {
			return db.ErrNoRows
		}
		return reroute(tx, func(_ notify.Entry, channels []string) []string {
			return slices.DeleteFunc(channels, func(id string) bool { return id == in.ID })
		})
	})
}
