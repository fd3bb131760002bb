package signin

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/mail"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// MailSettings never holds the password.
type MailSettings struct {
	Server  *mail.Server `json:"server,omitempty" doc:"Absent until mail is set up."`
	Address string       `json:"address" doc:"Where Alcove seems to be, as a suggestion for link_address."`
}

func getMail(ctx context.Context, call *access.Call, _ *struct{}) (MailSettings, error) {
	server, err := mail.Settings(call.Read(ctx))
	return MailSettings{server, httpx.SiteOf(call.Request).Address()}, err
}

// MailChange sets mail up.
type MailChange struct {
	mail.Server
	Password string `json:"password,omitempty" maxLength:"1024" doc:"When absent, the stored one is kept, if the server and user name are the same."`
}

func (s *SignIn) setMail(ctx context.Context, call *access.Call, in *struct{ Body MailChange }) error {
	return sensitive(ctx, call, func(tx *db.Tx) error { return s.Mailer.Configure(tx, in.Body.Server, in.Body.Password) })
}

func removeMail(ctx context.Context, call *access.Call, _ *struct{}) error {
	return sensitive(ctx, call, func(tx *db.Tx) error {
		mail.SwitchOff(tx)
		return nil
	})
}

// MailTest says whom to write to.
type MailTest struct {
	To string `json:"to" maxLength:"254"`
}

func (s *SignIn) testMail(ctx context.Context, call *access.Call, in *struct{ Body MailTest }) error {
	if err := household.CheckEmail(in.Body.To); err != nil {
		return err
	}
	return s.Mailer.Send(ctx, call.Read(ctx), in.Body.To, "A test from Alcove", "Alcove can send mail. People can now reset their own passwords.\n")
}
