package notifications

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	// A channel is sent one message about an event in each sendEvery, at most.
	sendEvery = time.Minute
	// longestBody fits every service, the strictest of which takes 1,024 characters.
	longestBody = 900
)

// waits has the wait after each failure in a row. At the one after the last, the channel switches itself off.
// They are long so that a connection which is down for an evening does not do that.
var waits = [...]time.Duration{time.Minute, 10 * time.Minute, time.Hour, 4 * time.Hour}

// message is what leaves the machine.
type message struct {
	event       notify.Event
	title, text string
	count       int
}

func compose(event notify.Event, body string, count int, withDetails bool) message {
	m := message{event, "Alcove: " + cmp.Or(event.Entry().Title, string(event)), "Open Alcove to see more.", count}
	// Going by way of runes also mends a path that is not UTF-8, for which ntfy would make the message an attachment.
	if letters := []rune(body); withDetails && len(letters) > longestBody {
		m.text = string(letters[:longestBody]) + "…"
	} else if withDetails && body != "" {
		m.text = string(letters)
	}
	if count > 1 {
		m.text += fmt.Sprintf("\nThis has happened %d times since the last message.", count)
	}
	return m
}

// Run sends until ctx ends.
func (n *Notifications) Run(ctx context.Context) {
	jobs.Rounds(ctx, n.Log, func(ctx context.Context) ([]string, error) {
		return db.Column[string](n.Store.Read(ctx).Query(`SELECT DISTINCT channel_id FROM notification_rate_marks WHERE suppressed_count > 0`))
	}, n.Send)
}

// Send sends a channel what waits for it, unless quiet hours, its last message or its last failure hold that back.
func (n *Notifications) Send(ctx context.Context, id string) error {
	for {
		c, m, due, err := nextFor(n.Store.Read(ctx), id)
		if !due || err != nil {
			return err
		}
		// Marked first, so that a store which could not record the outcome does not have it sent over and over.
		err = n.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			tx.Exec(`UPDATE notification_rate_marks SET last_sent_at = ? WHERE channel_id = ? AND event_id = ?`, tx.Now, id, m.event)
			return nil
		})
		if err != nil {
			return err
		}
		failure, err := inWords(n.transmit(ctx, n.Store.Read(ctx), c, m))
		if err != nil || (failure != "" && ctx.Err() != nil) {
			return cmp.Or(err, ctx.Err())
		}
		err = n.Store.WriteBehind(context.WithoutCancel(ctx), func(tx *db.Tx) error {
			if failure != "" {
				return noteFailure(tx, id, failure)
			}
			noteSuccess(tx, id)
			tx.Exec(`UPDATE notification_rate_marks SET suppressed_count = max(suppressed_count - ?, 0) WHERE channel_id = ? AND event_id = ?`, m.count, id, m.event)
			return nil
		})
		if err != nil {
			return err
		}
	}
}

func nextFor(read db.Reader, id string) (c NotificationChannel, m message, due bool, err error) {
	now := time.Now()
	settings, err := notify.Load(read)
	c, failure := loadChannel(read, id)
	if errors.Is(failure, db.ErrNoRows) {
		return c, m, false, err
	}
	resting := c.Failures > 0 && c.LastAttemptAt != nil && now.Sub(*c.LastAttemptAt) < waits[min(c.Failures, len(waits))-1]
	if err = cmp.Or(err, failure); err != nil || c.State != healthy || resting || settings.QuietHours.Cover(now) {
		return c, m, false, err
	}
	var body string
	due, err = read.Query(`
		SELECT event_id, latest_body, suppressed_count FROM notification_rate_marks
		WHERE channel_id = ? AND suppressed_count > 0 AND coalesce(last_sent_at, '') NOT BETWEEN ? AND ? ORDER BY last_sent_at, event_id`,
		id, now.Add(-sendEvery), now.Add(sendEvery)).Find(&m.event, &body, &m.count)
	return c, compose(m.event, body, m.count, settings.IncludeDetails), due, err
}

// errMail stands for whatever a mail server said, which may name it.
var errMail = problem.New(http.StatusBadGateway, "The mail server did not take the message. A test from the mail settings says why.")

// transmit returns a Problem if the channel fails, and any other error if Alcove does.
func (n *Notifications) transmit(ctx context.Context, read db.Reader, c NotificationChannel, m message) error {
	if c.ID == notify.Email {
		return n.mail(ctx, read, m)
	}
	d, err := n.unseal(c)
	if err != nil {
		return err
	}
	to, err := n.Client.Parse(d.URL, c.AllowPrivate)
	if err != nil {
		return err
	}
	p := services()[c.Kind].compose(to, d, m)
	switch outcome := n.Client.Post(ctx, p.to, p.header, p.body); {
	case outcome.Delivered:
		return nil
	case outcome.Status != 0:
		return problem.New(http.StatusBadGateway, "The receiver answered %s.", outcome.Result)
	default:
		return problem.New(http.StatusBadGateway, "%s.", strings.TrimSuffix(outcome.Result, "."))
	}
}

// mail succeeds if any administrator's copy is taken, or one bad mailbox would have the others sent theirs five times.
func (n *Notifications) mail(ctx context.Context, read db.Reader, m message) error {
	server, everyone, err := recipients(read)
	if err != nil {
		return err
	}
	var refusals []error
	for _, to := range everyone {
		if err := n.Mailer.Send(ctx, read, to, m.title, m.text+"\n\n"+server.LinkAddress+"/settings/notifications\n"); err != nil {
			refusals = append(refusals, err)
			n.Log.Warn("a notification was not mailed", "cause", err)
		}
	}
	if len(refusals) < len(everyone) {
		return nil
	}
	if ours, worded := errors.AsType[*problem.Problem](refusals[0]); worded && ours.Status == http.StatusConflict {
		return ours // such as a password that did not come with a restore
	}
	return errMail
}

// inWords parts a Problem, which is for a person to mend, from any other error.
func inWords(err error) (sentence string, other error) {
	if refusal, worded := errors.AsType[*problem.Problem](err); worded {
		return refusal.Sentence, nil
	}
	return "", err
}

// exists is a condition on the channel ?1, which may have been deleted during a send.
const exists = `(?1 = 'email' OR ?1 IN (SELECT id FROM notification_channels))`

// noteSuccess also brings back a channel that had switched itself off, though not one that a person had.
func noteSuccess(tx *db.Tx, id string) {
	tx.Exec(`
		INSERT INTO notification_channel_state (channel_id, last_success_at, last_attempt_at) SELECT ?1, ?2, ?2 WHERE `+exists+`
		ON CONFLICT DO UPDATE SET consecutive_failures = 0, last_error = NULL, last_success_at = ?2, last_attempt_at = ?2,
			state = iif(state = ?3, state, ?4), switched_off_at = iif(state = ?3, switched_off_at, NULL)`, id, tx.Now, off, healthy)
}

func noteFailure(tx *db.Tx, id, sentence string) error {
	tx.Exec(`
		INSERT INTO notification_channel_state (channel_id, consecutive_failures, last_error, last_attempt_at) SELECT ?1, 1, ?2, ?3 WHERE `+exists+`
		ON CONFLICT DO UPDATE SET consecutive_failures = consecutive_failures + 1, last_error = ?2, last_attempt_at = ?3`, id, sentence, tx.Now)
	c, err := loadChannel(tx, id)
	if errors.Is(err, db.ErrNoRows) {
		return nil
	} else if err != nil || c.State != healthy || c.Failures <= len(waits) {
		return err
	}
	switchOff(tx, id, needsAttention)
	body := fmt.Sprintf("%s failed %d times in a row, and sends nothing until it is switched on again or a test works. %s", c.Name, c.Failures, sentence)
	activity.Record(tx, activity.Entry{Action: "ChannelSwitchedOff", Category: activity.Problem, Headline: notify.ChannelFailed.Entry().Title, Detail: body})
	return notify.Raise(tx, notify.Message{Event: notify.ChannelFailed, About: id, Body: body})
}

// test counts only when it works: someone who is still finding the right token must not switch the channel off.
func (n *Notifications) test(ctx context.Context, call *access.Call, in *ByChannel) error {
	c, err := loadChannel(call.Read(ctx), in.ID)
	if err == nil {
		err = n.transmit(ctx, call.Read(ctx), c, message{"notification.test", "Alcove: A test", "This channel works.", 1})
	}
	if err != nil {
		return err
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		noteSuccess(tx, c.ID)
		return nil
	})
}
