package notifications_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/feature/notifications"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/receiver/receivertest"
)

type body = apptest.Body

type house struct {
	*apptest.Alcove
	t     *testing.T
	world *receivertest.World
}

func newHouse(t *testing.T) house {
	t.Parallel()
	a, world := apptest.WithReceiver(t)
	return house{a, t, world}
}

func (h house) add(kind string) string {
	return apptest.Ask[notifications.NotificationChannel](h.Client, 201, "POST", "notification-channels",
		body{"kind": kind, "name": "Phone", "url": receivertest.URL + "/at", "token": "T0KEN", "recipient": "42"}).ID
}

// sent sends what is due, and returns the bodies that came.
func (h house) sent(channel string) []string {
	apptest.Must(h.t, h.Notifications.Send(h.t.Context(), channel))
	bodies := []string{}
	for _, request := range h.world.Received() {
		bodies = append(bodies, request.Body)
	}
	return bodies
}

// pass makes it as if that much time had gone by.
func (h house) pass(d time.Duration) {
	earlier := func(column string) string {
		return fmt.Sprintf(`%s = strftime('%%Y-%%m-%%dT%%H:%%M:%%fZ', %[1]s, '-%d seconds')`, column, int(d.Seconds()))
	}
	h.Exec(`UPDATE notifications SET ` + earlier("updated_at"))
	h.Exec(`UPDATE notification_rate_marks SET ` + earlier("last_sent_at"))
	h.Exec(`UPDATE notification_channel_state SET ` + earlier("last_attempt_at"))
}

func (h house) inbox() []string {
	lines := []string{}
	for _, n := range apptest.Items[notifications.Notification](h.Client, "notifications?limit=500") {
		lines = append(lines, fmt.Sprintf("%s ×%d read=%t", n.Body, n.Count, n.Read))
	}
	return lines
}

func (h house) channel(id string) notifications.NotificationChannel {
	for _, c := range apptest.Items[notifications.NotificationChannel](h.Client, "notification-channels") {
		if c.ID == id {
			return c
		}
	}
	return notifications.NotificationChannel{}
}

func (h house) set(change body) { h.Act("PATCH", "notification-settings", change) }

func TestRepeatsFoldIntoOneLineOfTheInbox(t *testing.T) {
	h := newHouse(t)
	h.Raise(notify.DiskLow, "data", "9 GB.")
	seen := apptest.Items[notifications.Notification](h.Client, "notifications")[0]
	apptest.Later()
	h.Raise(notify.DiskLow, "films", "Films.")
	h.Raise(notify.BackupCompleted, "", "Routed nowhere.")
	h.Act("POST", "notifications/read", body{"through": seen.UpdatedAt})
	apptest.Equal(t, "read as far as was seen", h.inbox(), []string{"Films. ×1 read=false", "9 GB. ×1 read=true"})

	h.pass(9 * time.Minute)
	h.Raise(notify.DiskLow, "data", "8 GB.")
	apptest.Equal(t, "a repeat", h.inbox(), []string{"8 GB. ×2 read=false", "Films. ×1 read=false"})
	h.pass(11 * time.Minute)
	h.Raise(notify.DiskLow, "data", "7 GB.")
	h.Act("PATCH", "notifications/"+seen.ID.String(), body{"read": true})
	apptest.Equal(t, "a later one", h.inbox(), []string{"7 GB. ×1 read=false", "8 GB. ×2 read=true", "Films. ×1 read=false"})
	apptest.Equal(t, "unread", apptest.Get[notifications.UnreadNotifications](h.Client, "notifications/unread").Count, 2)

	undone := errors.New("the change failed")
	err := h.Store.Write(t.Context(), "", func(tx *db.Tx) error {
		return errors.Join(notify.Raise(tx, notify.Message{Event: notify.BackupFailed}), undone)
	})
	apptest.Equal(t, "after a change that was undone", []any{errors.Is(err, undone), len(h.inbox())}, []any{true, 3})

	h.Change(func(tx *db.Tx) (err error) {
		for i := range 205 {
			err = errors.Join(err, notify.Raise(tx, notify.Message{Event: notify.DiskLow, About: fmt.Sprint(i), Body: fmt.Sprint(i)}))
		}
		return err
	})
	lines := h.inbox()
	apptest.Equal(t, "the newest 200", []any{len(lines), lines[199]}, []any{200, "5 ×1 read=false"})

	h.Write("Tide.epub", apptest.Novel("Ada Marsh", "Tide"))
	h.Scan()
	h.Delete("")
	h.Scan()
	h.Scan()
	apptest.Equal(t, "an offline drive, told once", h.inbox()[:2], []string{"The drive with " + h.Media + " is offline. Nothing has been removed. ×1 read=false", lines[0]})
}

func TestEachServiceIsSentItsOwnForm(t *testing.T) {
	h := newHouse(t)
	h.set(body{"include_details": true})
	const title, text = "Alcove: A backup failed", `<@all> & *x*`
	const escaped = `\u003c@all\u003e \u0026 *x*`
	parted := strings.Replace(escaped, "@", "@\u200b", 1)
	for kind, want := range map[string]string{
		"ntfy":     "/at Bearer T0KEN" + title + "high " + text,
		"gotify":   `/at/message T0KEN {"message":"` + escaped + `","priority":8,"title":"` + title + `"}`,
		"pushover": `/at/1/messages.json  {"message":"` + escaped + `","title":"` + title + `","token":"T0KEN","user":"42"}`,
		"discord":  `/at  {"allowed_mentions":{"parse":[]},"content":"**` + title + `**\n\\\u003c@all\\\u003e \u0026 \\*x\\*"}`,
		"slack":    `/at  {"mrkdwn":false,"text":"` + title + `\n\u0026lt;@all\u0026gt; \u0026amp; *x*"}`,
		"telegram": `/at/botT0KEN/sendMessage  {"chat_id":"42","text":"` + title + `\n` + parted + `"}`,
		"apprise":  `/at  {"body":"` + parted + `","format":"text","title":"` + title + `","type":"failure"}`,
		"webhook":  `/at Bearer T0KEN {"count":1,"event":"backup.failed","message":"` + escaped + `","title":"` + title + `"}`,
	} {
		id := h.add(kind)
		h.Raise(notify.BackupFailed, "", text)
		apptest.Must(t, h.Notifications.Send(t.Context(), id))
		r := h.world.Received()[0]
		apptest.Equal(t, kind, r.Path+" "+r.Header.Get("Authorization")+r.Header.Get("X-Gotify-Key")+r.Header.Get("Title")+r.Header.Get("Priority")+" "+r.Body, want)
	}
	shown := h.Expect(200, "GET", "/api/v1/notification-channels", nil) + h.Expect(200, "GET", "/api/v1/approvals", nil)
	apptest.Equal(t, "a token or a path is shown", strings.Contains(shown, "T0KEN") || strings.Contains(shown, "/at"), false)
	h.Refused(422, "needs a chat id", "POST", "notification-channels", body{"kind": "telegram", "name": "x", "url": receivertest.URL, "token": "t"})
}

func TestDetailsStayHomeAndBurstsAreCounted(t *testing.T) {
	h := newHouse(t)
	id := h.add("ntfy")
	h.Raise(notify.DiskLow, "", "/mnt/films is full.")
	h.Raise(notify.ReviewWaiting, "", "Not routed to it.")
	apptest.Equal(t, "by default", h.sent(id), []string{"Open Alcove to see more."})

	h.set(body{"include_details": true, "routes": body{"review.waiting": []string{id}}})
	h.Raise(notify.DiskLow, "", "Second.")
	h.Raise(notify.DiskLow, "", "Third, in /mnt/caf\xe9.")
	h.Raise(notify.ReviewWaiting, "", strings.Repeat("é", 2000))
	apptest.Equal(t, "within the minute", h.sent(id), []string{strings.Repeat("é", 900) + "…"})
	h.pass(61 * time.Second)
	apptest.Equal(t, "after it", h.sent(id), []string{"Third, in /mnt/caf\ufffd.\nThis has happened 2 times since the last message."})
	h.pass(time.Hour)
	apptest.Equal(t, "with nothing new", h.sent(id), []string{})

	h.Refused(422, "no channel", "PATCH", "notification-settings", body{"routes": body{"disk.low": []string{"pigeon"}}})
	h.Refused(422, "not an event", "PATCH", "notification-settings", body{"routes": body{"pigeon.late": []string{}}})
	h.Act("DELETE", "notification-channels/"+id, nil)
	apptest.Equal(t, "a deleted channel is in a route", strings.Contains(h.Expect(200, "GET", "/api/v1/notification-settings", nil), id), false)
}

func TestQuietHoursHoldMessagesUntilTheyEnd(t *testing.T) {
	h := newHouse(t)
	id := h.add("ntfy")
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	apptest.Must(t, err)
	quiet := func(from, until time.Duration) {
		now := time.Now().In(tokyo)
		h.set(body{"quiet_hours": body{"from": now.Add(from).Format("15:04"), "until": now.Add(until).Format("15:04"), "time_zone": "Asia/Tokyo"}})
	}
	quiet(-time.Hour, time.Hour)
	h.Raise(notify.DiskLow, "", "")
	apptest.Equal(t, "sent, and in the inbox", []int{len(h.sent(id)), len(h.inbox())}, []int{0, 1})
	quiet(time.Hour, -time.Hour)
	apptest.Equal(t, "sent afterwards", len(h.sent(id)), 1)

	night := &notify.QuietHours{From: "22:00", Until: "7:00", TimeZone: "Europe/London"}
	apptest.Must(t, night.Check())
	for moment, want := range map[string]bool{"01-10T21:59": false, "01-10T22:00": true, "01-11T06:59": true, "01-11T07:00": false, "07-10T21:00": true, "07-11T06:00": false} {
		at, _ := time.Parse(time.RFC3339, "2030-"+moment+":00Z")
		apptest.Equal(t, moment+" UTC is quiet", night.Cover(at), want)
	}
	for words, hours := range map[string]body{
		"such as 22:00":   {"from": "25:00", "until": "07:00", "time_zone": "UTC"},
		"they start":      {"from": "07:00", "until": "07:00", "time_zone": "UTC"},
		"not a time zone": {"from": "22:00", "until": "07:00", "time_zone": "Mars/Olympus"},
	} {
		h.Refused(422, words, "PATCH", "notification-settings", body{"quiet_hours": hours})
	}
	h.set(body{"quiet_hours": body{"from": "", "until": "", "time_zone": ""}})
	apptest.Equal(t, "with none", apptest.Get[notifications.NotificationSettings](h.Client, "notification-settings").QuietHours, nil)
}

func TestAChannelSwitchesItselfOffAfterFiveFailuresInARow(t *testing.T) {
	h := newHouse(t)
	id := h.add("ntfy")
	path := "notification-channels/" + id
	h.world.Answer(500)
	h.Raise(notify.DiskLow, "", "Full.")
	var tries []int
	for _, wait := range []time.Duration{0, 30 * time.Second, time.Minute, 9 * time.Minute, 2 * time.Minute, 61 * time.Minute, 5 * time.Hour, 24 * time.Hour} {
		h.pass(wait)
		tries = append(tries, len(h.sent(id)))
	}
	apptest.Equal(t, "tries after each wait", tries, []int{1, 0, 1, 0, 1, 1, 1, 0})
	c := h.channel(id)
	apptest.Equal(t, "the channel", []any{c.State, c.Failures, c.LastError}, []any{"needs_attention", 5, "The receiver answered HTTP 500."})
	apptest.Equal(t, "the inbox tells of it", strings.HasPrefix(h.inbox()[0], "Phone failed 5 times"), true)

	h.Refused(502, "HTTP 500", "POST", path+"/test", nil)
	h.world.Answer(200)
	h.Raise(notify.DiskLow, "", "While it was off.")
	h.Act("POST", path+"/test", nil)
	apptest.Equal(t, "after a test that works", []any{h.channel(id).State, h.sent(id)}, []any{"healthy", []string{"This channel works.", "This channel works."}})

	h.Act("PATCH", path, body{"enabled": false})
	h.Act("POST", path+"/test", nil)
	h.Raise(notify.DiskLow, "", "")
	apptest.Equal(t, "one that a person switched off", []any{h.channel(id).State, len(h.sent(id))}, []any{"off", 1})
	h.Act("PATCH", path, body{"enabled": true})
	h.Raise(notify.DiskLow, "", "")
	h.Run(apptest.Brisk())
	apptest.Eventually(t, "the server sent it", func() bool { return len(h.world.Received()) > 0 })
}

func TestAChannelObeysTheAddressRulesAndKeepsItsTokenToItsAddress(t *testing.T) {
	h := newHouse(t)
	path := "notification-channels/" + h.add("ntfy")
	h.world.Name("example.com", "10.0.0.5")
	h.Refused(502, "private network", "POST", path+"/test", nil)
	h.Refused(422, "never sends", "PUT", path, body{"kind": "ntfy", "name": "x", "url": "http://169.254.1.1/x", "allow_private": true})
	id := strings.TrimPrefix(path, "notification-channels/")
	h.Raise(notify.DiskLow, "", "")
	apptest.Equal(t, "sent and dialled", [][]string{h.sent(id), h.world.Dialled()}, [][]string{{}, {}})
	h.Exec(`UPDATE notification_channel_state SET consecutive_failures = 4`)
	h.Act("PUT", path, body{"kind": "ntfy", "name": "x", "allow_private": true})
	h.pass(2 * time.Minute)
	apptest.Equal(t, "soon after it is mended", []any{h.channel(id).LastError, len(h.sent(id))}, []any{"", 1})

	tokenAfter := func(change body) string {
		h.Act("PUT", path, change)
		h.Act("POST", path+"/test", nil)
		return h.world.Received()[0].Header.Get("Authorization")
	}
	apptest.Equal(t, "at the same address", tokenAfter(body{"kind": "ntfy", "name": "x", "allow_private": true}), "Bearer T0KEN")
	apptest.Equal(t, "at another", tokenAfter(body{"kind": "ntfy", "name": "x", "url": "http://10.0.0.6/x", "allow_private": true}), "")
}
