package signin

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/mail"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	invitationLength = 10
	// handedOverFor is how long an invitation or a temporary password works.
	handedOverFor = 7 * 24 * time.Hour
)

// InvitationRequest gives a profile that cannot yet sign in its email.
type InvitationRequest struct {
	Email string `json:"email" maxLength:"254"`
	Send  bool   `json:"send,omitempty" doc:"Mail it too."`
}

// Invitation is shown only now. It replaces any earlier one.
type Invitation struct {
	Code      string    `json:"code"`
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
	MailError string    `json:"mail_error,omitempty" doc:"Why it was not mailed. It works all the same."`
}

// accountFor returns a member's account, making it or giving it that email if it has no password yet.
func accountFor(tx *db.Tx, m household.Member, email string) (household.Account, error) {
	var enabled, linkOnly bool
	exists, err := tx.Query(`SELECT is_enabled, this_computer_only FROM accounts WHERE profile_id = ?`, m.ID).Find(&enabled, &linkOnly)
	account, _, failure := household.AccountOf(tx, m.ID)
	switch err = cmp.Or(err, failure); {
	case err != nil:
		return account, err
	case exists && !enabled:
		return account, problem.Conflict("%s's sign-in is switched off. Switch it on first.", m.Name)
	case linkOnly:
		return account, problem.Conflict("%s signs in with a printed link, and sets their own password.", m.Name)
	case account.PasswordHash != "" || (exists && email == ""):
		return account, nil
	}
	if err := household.CheckEmailIsFree(tx, email, m.ID); err != nil {
		return account, err
	}
	if !exists {
		return household.CreateAccount(tx, m.ID, email), nil
	}
	household.SetEmail(tx, account.ID, email)
	account.Email = email
	return account, nil
}

// manage makes a sensitive change to the sign-in of someone else.
func manage(ctx context.Context, call *access.Call, profile db.ID, change func(*db.Tx, household.Member) error) error {
	return call.Manage(ctx, profile, func(tx *db.Tx, m household.Member) error {
		if m.ID == call.Session.OwnProfile || m.ID == call.Profile.ID {
			return problem.Conflict("That sign-in is in use here. Its holder changes it under Security.")
		}
		if err := call.RequireProof(); err != nil {
			return err
		}
		return change(tx, m)
	})
}

func (s *SignIn) invite(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body InvitationRequest
}) (i Invitation, err error) {
	code := secrets.NewCode(invitationLength)
	var account household.Account
	err = manage(ctx, call, in.ID, func(tx *db.Tx, m household.Member) (err error) {
		if account, err = accountFor(tx, m, strings.TrimSpace(in.Body.Email)); err != nil || account.PasswordHash != "" {
			return cmp.Or(err, problem.Conflict("%s can sign in already. Give them a temporary password if they have forgotten theirs.", m.Name))
		}
		call.TakingOver(tx, m)
		access.NoteWayIn(tx, m.ID, access.ByInvitation, call.Profile.Name)
		i.ExpiresAt = tx.Now.Add(handedOverFor)
		tx.Exec(`INSERT OR REPLACE INTO account_invitations VALUES (?, ?, ?)`, account.ID, secrets.Digest(code), i.ExpiresAt)
		return notify.Raise(tx, notify.Message{Event: notify.AccountInvited, About: m.ID.String(), Body: fmt.Sprintf("%s invited %s to sign in.", call.Profile.Name, m.Name)})
	})
	server, failure := mail.Settings(call.Read(ctx))
	if err = cmp.Or(err, failure); err != nil {
		return i, err
	}
	address := httpx.SiteOf(call.Request).Address()
	if server != nil {
		address = server.LinkAddress
	}
	i.Code, i.URL = grouped(code, invitationLength/2), address+"/invitation?code="+code
	if in.Body.Send {
		text := fmt.Sprintf("%s has invited you to Alcove, their library of films, music and books.\n\n"+
			"Open this link within a week to choose your password:\n\n%s\n", call.Profile.Name, i.URL)
		if err := s.Mailer.Send(ctx, call.Read(ctx), account.Email, "You are invited to Alcove", text); err != nil {
			i.MailError = httpx.Explain(s.Log, call.Request, err).Detail
		}
	}
	return i, nil
}

// InvitationCode is as it was handed over, in any case and grouping.
type InvitationCode struct {
	Code string `json:"code" maxLength:"64"`
}

func (c InvitationCode) holder(read db.Reader) (household.Account, error) {
	var id db.ID
	_, err := read.Query(`SELECT account_id FROM account_invitations WHERE token_hash = ? AND expires_at > ?`,
		secrets.Digest(secrets.TidyCode(c.Code)), time.Now()).Find(&id)
	account, found, failure := household.AccountByID(read, id)
	if !found {
		return account, cmp.Or(err, failure, problem.Forbidden("That invitation is wrong, used or too old. Ask for another."))
	}
	return account, nil
}

// Invitee is whom an invitation is for.
type Invitee struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

func (s *SignIn) checkInvitation(ctx context.Context, call *access.Call, in *struct{ Body InvitationCode }) (Invitee, error) {
	if err := s.limiter.Admit(call.Request); err != nil {
		return Invitee{}, err
	}
	account, err := in.Body.holder(call.Read(ctx))
	return Invitee{account.Name, account.Email}, err
}

// Acceptance takes up an invitation.
type Acceptance struct {
	InvitationCode
	NewPassword
}

func (s *SignIn) acceptInvitation(ctx context.Context, call *access.Call, in *struct{ Body Acceptance }) (Session, error) {
	invitee, err := s.checkInvitation(ctx, call, &struct{ Body InvitationCode }{in.Body.InvitationCode})
	if err != nil {
		return Session{}, err
	}
	hash, err := s.hashNew(ctx, household.Account{Name: invitee.Name, Email: invitee.Email}, in.Body.Password)
	if err != nil {
		return Session{}, err
	}
	return s.enter(ctx, call, "Password", func(tx *db.Tx) (household.Account, error) {
		account, err := in.Body.holder(tx)
		if err == nil {
			replacePassword(tx, account, hash, db.ID{})
		}
		return account, err
	})
}

// TemporaryPasswordRequest is for someone who is locked out, or has no sign-in yet.
type TemporaryPasswordRequest struct {
	Email        string `json:"email,omitempty" maxLength:"254" doc:"For a profile that has no sign-in."`
	PasswordOnly bool   `json:"password_only,omitempty" doc:"Also removes their two-step codes, recovery codes, passkeys and linked sign-ins."`
}

// TemporaryPassword is shown only now.
type TemporaryPassword struct {
	Email     string    `json:"email"`
	Password  string    `json:"password"`
	ExpiresAt time.Time `json:"expires_at"`
}

func (s *SignIn) issueTemporaryPassword(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body TemporaryPasswordRequest
}) (t TemporaryPassword, err error) {
	t.Password = strings.ToLower(grouped(secrets.NewCode(recoveryCodeLength), 4))
	hash := secrets.HashPassword(t.Password)
	err = manage(ctx, call, in.ID, func(tx *db.Tx, m household.Member) error {
		account, err := accountFor(tx, m, strings.TrimSpace(in.Body.Email))
		if err != nil {
			return err
		}
		call.TakingOver(tx, m)
		access.NoteWayIn(tx, m.ID, access.ByTemporaryPassword, call.Profile.Name)
		t.Email, t.ExpiresAt = account.Email, tx.Now.Add(handedOverFor)
		replacePassword(tx, account, hash, db.ID{})
		household.MakePasswordTemporary(tx, account.ID, t.ExpiresAt)
		if in.Body.PasswordOnly {
			leaveOnlyPassword(tx, account.ID)
		}
		return nil
	})
	return t, err
}

// AccountChange lets someone sign in, or stops them.
type AccountChange struct {
	Enabled bool `json:"enabled"`
}

func enableAccount(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body AccountChange
}) error {
	return manage(ctx, call, in.ID, func(tx *db.Tx, m household.Member) error {
		var account db.ID
		if err := tx.Query(`SELECT id FROM accounts WHERE profile_id = ?`, m.ID).Scan(&account); err != nil {
			return err
		}
		if !in.Body.Enabled { // so that none comes back with the account
			access.EndSessions(tx, account, db.ID{}, "disabled")
		}
		return household.SetEnabled(tx, m, in.Body.Enabled)
	})
}

func deleteAccount(ctx context.Context, call *access.Call, in *access.ByID) error {
	return manage(ctx, call, in.ID, household.DeleteAccount)
}
