package signin_test

import (
	"bytes"
	"io"
	"mime/quotedprintable"
	"net"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/format/synth"
)

type letter struct{ to, text string }

// postbox is an SMTP server on loopback.
type postbox struct {
	letters chan letter
	to      string
}

func (p *postbox) Reset()                               {}
func (p *postbox) Logout() error                        { return nil }
func (p *postbox) Mail(string, *smtp.MailOptions) error { return nil }

func (p *postbox) Rcpt(to string, _ *smtp.RcptOptions) error {
	if p.to = to; strings.HasPrefix(to, "nobody") {
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	}
	return nil
}

func (p *postbox) Data(r io.Reader) error {
	whole, err := io.ReadAll(r)
	_, encoded, _ := bytes.Cut(whole, []byte("\r\n\r\n"))
	text, _ := io.ReadAll(quotedprintable.NewReader(bytes.NewReader(encoded)))
	p.letters <- letter{p.to, string(text)}
	return err
}

func openPostbox(t *testing.T) (settings body, letters chan letter) {
	letters = make(chan letter, 10)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &postbox{letters: letters}, nil }))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Must(t, err)
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	t.Cleanup(func() { server.Close() })
	return body{
		"host": "127.0.0.1", "port": listener.Addr().(*net.TCPAddr).Port, "security": "none", "username": "",
		"sender": "alcove@example.com", "link_address": "https://media.example.com/alcove/",
	}, letters
}

func TestAPasswordIsResetByMail(t *testing.T) {
	t.Parallel()
	a, c := owner(t)
	a.Upload("a.jpg", apptest.Photo(synth.Photo{}))
	a.Run(apptest.Brisk())
	stranger := from(a, outside)
	stranger.Refused(409, "not set up", "POST", "password-reset-requests", body{"email": email})
	settings, letters := openPostbox(t)
	c.Act("PUT", "mail", settings)

	stranger.Act("POST", "password-reset-requests", body{"email": "unknown@example.com"})
	ask := func() string {
		stranger.Act("POST", "password-reset-requests", body{"email": "ADA@example.com"})
		apptest.Eventually(t, "a message came", func() bool { return len(letters) > 0 })
		sent := <-letters
		link := regexp.MustCompile(`https://media\.example\.com/alcove/reset-password\?token=(\S+)`).FindStringSubmatch(sent.text)
		if sent.to != email || link == nil {
			t.Fatalf("the message was %+v", sent)
		}
		return link[1]
	}
	reset := func(token, password string) int {
		return a.Stranger().Elsewhere().Do("POST", "/api/v1/password-resets", body{"token": token, "password": password}).Code
	}
	expired := ask()
	a.Exec(`UPDATE password_reset_challenges SET expires_at = ?`, time.Now().Add(-time.Second))
	first, second := ask(), ask()
	apptest.Equal(t, "too old, a poor password, a good one, again, and the other link",
		[]int{reset(expired, otherPassword), reset(first, "short"), reset(first, otherPassword), reset(first, password), reset(second, password)},
		[]int{403, 422, 204, 403, 403})
	apptest.Equal(t, "the session and both passwords", []any{signedIn(c), try(a, email, password, ""), try(a, email, otherPassword, "")}, []any{false, 401, 200})
	apptest.Equal(t, "what the owner's Personal Space tells of it", a.Strings(`SELECT kind FROM view_space_notices WHERE kind <> 'console_reset'`), []string{"mailed_reset"})
}

func TestMailSettingsAreTriedAndKeepTheirPassword(t *testing.T) {
	t.Parallel()
	a, c := owner(t)
	settings, letters := openPostbox(t)
	c.Act("PUT", "mail", settings)
	c.Act("POST", "mail/test", body{"to": email})
	apptest.Equal(t, "the test", (<-letters).to, email)
	c.Refused(502, "no such mailbox", "POST", "mail/test", body{"to": "nobody@example.com"})

	invitation := apptest.Ask[signin.Invitation](c, 200, "POST", "profiles/"+c.AddProfile("Kit", nil).String()+"/invitation", body{"email": "kit@example.com", "send": true})
	apptest.Equal(t, "the invitation is in its message", strings.Contains((<-letters).text, invitation.URL), true)

	settings["username"], settings["password"] = "ada", "hunter-and-heron"
	c.Refused(422, "without encryption", "PUT", "mail", settings)
	settings["security"] = "starttls"
	c.Act("PUT", "mail", settings)
	c.Refused(502, "does not offer STARTTLS", "POST", "mail/test", body{"to": email})
	shown := c.Expect(200, "GET", "/api/v1/mail", nil) + a.Strings(`SELECT sealed_password FROM mail_settings`)[0]
	apptest.Equal(t, "the password is shown or stored", strings.Contains(shown, "hunter"), false)
	delete(settings, "password")
	c.Act("PUT", "mail", settings)
	settings["host"] = "localhost"
	c.Refused(422, "Give the password", "PUT", "mail", settings)
}
