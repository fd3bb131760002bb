// Package mail sends plain messages through the household's own mail server.
package mail

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	sealedAs   = "mail_settings.sealed_password"
	sendWithin = 20 * time.Second
)

// ErrNotSetUp means that there is no mail server to send through.
var ErrNotSetUp = problem.Conflict("Mail is not set up on this server.")

// Server says how mail is sent.
type Server struct {
	Host        string `json:"host" minLength:"1" maxLength:"253"`
	Port        int    `json:"port" minimum:"1" maximum:"65535"`
	Security    string `json:"security" enum:"starttls,tls,none"`
	Username    string `json:"username" maxLength:"254" doc:"Empty if the server asks for none."`
	Sender      string `json:"sender" maxLength:"254"`
	LinkAddress string `json:"link_address" maxLength:"2000" doc:"Where Alcove is, for the links in its messages."`
}

// Mailer sends messages.
type Mailer struct{ key *secrets.MachineKey }

// New returns a Mailer that seals its password with key.
func New(key *secrets.MachineKey) *Mailer { return &Mailer{key} }

func load(read db.Reader) (_ *Server, sealed string, err error) {
	var s Server
	found, err := read.Query(`SELECT host, port, security, username, sender, link_address, sealed_password FROM mail_settings`).
		Find(&s.Host, &s.Port, &s.Security, &s.Username, &s.Sender, &s.LinkAddress, &sealed)
	if !found {
		return nil, "", err
	}
	return &s, sealed, nil
}

// Settings returns nil if mail is not set up.
func Settings(read db.Reader) (*Server, error) {
	s, _, err := load(read)
	return s, err
}

// Configure stores the settings. An empty password keeps the one that there is, unless it would go somewhere else.
func (m *Mailer) Configure(tx *db.Tx, s Server, password string) error {
	s.Host, s.LinkAddress = strings.TrimSpace(s.Host), strings.TrimRight(strings.TrimSpace(s.LinkAddress), "/")
	former, sealed, err := load(tx)
	if err = cmp.Or(err, household.CheckEmail(s.Sender)); err != nil {
		return err
	}
	link, err := url.Parse(s.LinkAddress)
	switch {
	case err != nil || link.Host == "" || (link.Scheme != "http" && link.Scheme != "https") || link.RawQuery+link.Fragment != "":
		return problem.Invalid("Alcove's address should look like https://media.example.com.")
	case s.Host == "" || strings.ContainsAny(s.Host, "/ @"):
		return problem.Invalid("Give the mail server's name alone, such as smtp.example.com.")
	case s.Username == "":
		sealed = ""
	case s.Security == "none":
		return problem.Invalid("A password is not sent without encryption. Choose STARTTLS or TLS, or leave the user name empty.")
	case password != "":
		sealed = m.key.Seal(sealedAs, []byte(password))
	case sealed == "" || former.Host != s.Host || former.Port != s.Port || former.Username != s.Username:
		return problem.Invalid("Give the password for %s at %s.", s.Username, s.Host)
	}
	tx.Exec(`INSERT OR REPLACE INTO mail_settings VALUES (1, ?, ?, ?, ?, ?, ?, ?)`,
		s.Host, s.Port, s.Security, s.Username, db.OrNull(sealed), s.Sender, s.LinkAddress)
	return nil
}

// SwitchOff forgets the settings.
func SwitchOff(tx *db.Tx) { tx.Exec(`DELETE FROM mail_settings`) }

// Send returns once the mail server has taken the message. read must not be a transaction.
func (m *Mailer) Send(ctx context.Context, read db.Reader, to, subject, text string) error {
	s, sealed, err := load(read)
	if s == nil {
		return cmp.Or(err, ErrNotSetUp)
	}
	options := []gomail.Option{gomail.WithTimeout(sendWithin), map[string]gomail.Option{
		"starttls": gomail.WithTLSPolicy(gomail.TLSMandatory), "tls": gomail.WithSSL(), "none": gomail.WithTLSPolicy(gomail.NoTLS),
	}[s.Security], gomail.WithPort(s.Port)}
	if s.Username != "" {
		password, err := m.key.Open(sealedAs, sealed)
		if err != nil {
			return problem.Conflict("The mail password was sealed on another machine. Enter it again in Settings.")
		}
		options = append(options, gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover), gomail.WithUsername(s.Username), gomail.WithPassword(string(password)))
	}
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.Subject(subject)
	message.SetBodyString(gomail.TypeTextPlain, text)
	client, err := gomail.NewClient(s.Host, options...)
	if err = cmp.Or(err, message.FromFormat("Alcove", s.Sender), message.To(to)); err == nil {
		err = client.DialAndSendWithContext(ctx, message)
	}
	if err != nil && strings.Contains(err.Error(), "does not support STARTTLS") { // the library has no error value for it
		return problem.New(http.StatusBadGateway, "The mail server does not offer STARTTLS on that port. Try TLS, which is usually on 465.")
	} else if err != nil {
		return problem.New(http.StatusBadGateway, "The mail server did not take the message: %v.", problem.Cause(err))
	}
	return nil
}
