package notifications_test

import (
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/notify"
)

// postbox is one connection to an SMTP server on loopback.
type postbox struct {
	conn    net.Conn
	to      string
	letters chan string
	// cut has the server hang up halfway through a message.
	cut *atomic.Bool
}

func (*postbox) Reset()                               {}
func (*postbox) Logout() error                        { return nil }
func (*postbox) Mail(string, *smtp.MailOptions) error { return nil }

func (p *postbox) Rcpt(to string, _ *smtp.RcptOptions) error {
	p.to = to
	return nil
}

func (p *postbox) Data(r io.Reader) error {
	if p.cut.Load() {
		_, _ = io.CopyN(io.Discard, r, 100)
		return p.conn.Close()
	}
	whole, err := io.ReadAll(r)
	p.letters <- p.to + "\n" + string(whole)
	return err
}

func TestEmailReachesAdministratorsAloneAndIsSentAgainIfCutOff(t *testing.T) {
	h := newHouse(t)
	letters, cut := make(chan string, 10), new(atomic.Bool)
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) {
		return &postbox{conn: c.Conn(), letters: letters, cut: cut}, nil
	}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Must(t, err)
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	t.Cleanup(func() { server.Close() })

	h.Raise(notify.DiskLow, "", "From before mail was set up.")
	h.Refused(409, "not set up", "POST", "notification-channels/email/test", nil)
	h.Act("PUT", "mail", body{
		"host": "127.0.0.1", "port": listener.Addr().(*net.TCPAddr).Port, "security": "none", "username": "",
		"sender": "alcove@example.com", "link_address": "https://media.example.com",
	})
	apptest.Equal(t, "with nobody to write to", h.channel("email").Trouble, "No administrator has an email address.")
	h.SignIn(h.Profile)
	h.Member("Kit")

	cut.Store(true)
	h.Raise(notify.BackupFailed, "", "The share /mnt/attic is gone.")
	h.sent("email")
	c := h.channel("email")
	apptest.Equal(t, "cut off", []any{len(letters), c.Failures, c.LastError}, []any{0, 1, "The mail server did not take the message. A test from the mail settings says why."})

	cut.Store(false)
	h.pass(2 * time.Minute)
	h.sent("email")
	apptest.Equal(t, "letters and failures", []int{len(letters), h.channel("email").Failures}, []int{1, 0})
	letter := <-letters
	for words, want := range map[string]bool{
		h.Profile.String() + "@example.com\n": true, "Subject: Alcove: A backup failed": true, "https://media.example.com/settings/notifications": true, "attic": false,
	} {
		apptest.Equal(t, "the letter has "+words, strings.Contains(letter, words), want)
	}
	h.Exec(`UPDATE mail_settings SET username = 'alcove', sealed_password = ''`)
	h.Refused(409, "Enter it again", "POST", "notification-channels/email/test", nil)
	h.Refused(409, "mail settings", "DELETE", "notification-channels/email", nil)
}
