package household

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func seeded(t *testing.T) (dbtest.Store, db.ID) {
	store := dbtest.New(t)
	store.Change(Seed)
	owner, err := Owner(store.Read(t.Context()))
	testenv.Must(t, err)
	return store, owner
}

// refusal returns the sentence that a person would be shown, or "" if there is no error.
func refusal(t *testing.T, err error) string {
	t.Helper()
	if shown, ok := errors.AsType[*problem.Problem](err); ok {
		return shown.Sentence
	}
	testenv.Must(t, err)
	return ""
}

func TestSeedMakesOneOwnerWithEveryAreaAndNoAccount(t *testing.T) {
	store, owner := seeded(t)
	store.Change(Seed)
	testenv.Equal(t, "profiles", store.Strings(`SELECT concat_ws(' ', display_name, role, is_server_admin) FROM profiles`), []string{"Owner Administrator 1"})
	testenv.Equal(t, "areas", store.Strings(`SELECT feature_id FROM profile_feature_grants WHERE profile_id = ? ORDER BY 1`, owner),
		[]string{"listen", "read", "view", "watch"})
	setUp, err := AnyAccount(store.Read(t.Context()))
	testenv.Must(t, err)
	testenv.Equal(t, "set up", setUp, false)
}

func TestRename(t *testing.T) {
	store, owner := seeded(t)
	rename := func(name string) string {
		return refusal(t, store.Try(func(tx *db.Tx) error { return Rename(tx, owner, name) }))
	}
	testenv.Equal(t, "sixty letters", rename(strings.Repeat("é", 60)), "")
	testenv.Equal(t, "with spaces round it", rename("  Zoë "), "")
	for _, name := range []string{"", "  ", "two\nlines", "\x1b[2J", strings.Repeat("a", 61)} {
		testenv.Equal(t, name, rename(name), "A name needs 1 to 60 characters, on one line.")
	}
	testenv.Equal(t, "name", store.Strings(`SELECT display_name FROM profiles`), []string{"Zoë"})
}

func TestAccountIsFoundByEmailInAnyCaseWhileItIsEnabled(t *testing.T) {
	store, owner := seeded(t)
	read := store.Read(t.Context())
	var made Account
	store.Do(func(tx *db.Tx) {
		made = CreateAccount(tx, owner, "Zoë@Example.com")
		SetPassword(tx, made.ID, "first hash")
		SetPassword(tx, made.ID, "second hash")
	})
	account, _, err := AccountByEmail(read, " ZOË@example.COM ")
	testenv.Must(t, err)
	testenv.Equal(t, "account", account, Account{made.ID, owner, "Zoë@Example.com", "Owner", "second hash", time.Time{}})

	store.Exec(`UPDATE accounts SET is_enabled = 0`)
	_, byEmail, emailErr := AccountByEmail(read, made.Email)
	_, byProfile, profileErr := AccountOf(read, owner)
	setUp, err := AnyAccount(read)
	testenv.Must(t, errors.Join(emailErr, profileErr, err))
	testenv.Equal(t, "once disabled: found by email, by profile, set up", []bool{byEmail, byProfile, setUp}, []bool{false, false, true})
}

func TestAccountWithNoEmailIsForThisComputerAndNoEmailFindsIt(t *testing.T) {
	store, owner := seeded(t)
	store.Do(func(tx *db.Tx) { CreateAccount(tx, owner, "") })
	testenv.Equal(t, "this computer only", store.Strings(`SELECT this_computer_only FROM accounts`), []string{"1"})
	_, byEmail, emailErr := AccountByEmail(store.Read(t.Context()), "")
	account, byProfile, err := AccountOf(store.Read(t.Context()), owner)
	testenv.Must(t, errors.Join(emailErr, err))
	testenv.Equal(t, "found by email, by profile; its hash", []any{byEmail, byProfile, account.PasswordHash}, []any{false, true, ""})
}

func TestCheckEmail(t *testing.T) {
	for email, good := range map[string]bool{
		"ada@example.com": true, "zoë+films@example.com": true, "ada@nas": true,
		"": false, "ada": false, "ada@": false, "Ada <ada@example.com>": false, "a@example.com, b@example.com": false,
		"ada@example.com\r\nBcc: b@example.com": false, strings.Repeat("a", 250) + "@example.com": false,
	} {
		testenv.Equal(t, email, refusal(t, CheckEmail(email)) == "", good)
	}
}

func TestCheckPassword(t *testing.T) {
	const long = "the quick brown fox jumps over a lazy dog"
	for says, passwords := range map[string][]string{
		"": {
			"plum ladder9", "seven red kettles", "kT9#vq2Lx!7d", "my password is a heron", "correcthorsebattery",
			"あさひがのぼるうみのそばで", strings.Repeat(long, 4)[:128],
		},
		"12 to 128 characters":            {"", "plum ladder", "あさひがのぼる", strings.Repeat(long, 4)[:129]},
		"your name or your email address": {"Ada.Lovelock@Example.com", "ada lovelock"},
		"more different characters":       {"aaaaaaaaaaaa", "abababababab"},
		"Avoid common words": {
			"password1234", "Password123!", "P@ssw0rd2026!", "123456789012", "098765432109876", "qwertyuiop123", "qwertyasdfgh",
			"1q2w3e4r5t6y", "1qaz2wsx3edc", "abcdefghijkl", "administrator", "iloveyouiloveyou", "abc123abc123", "lovelock123456",
		},
	} {
		for _, password := range passwords {
			got := refusal(t, CheckPassword(password, "ada.lovelock@example.com", "Ada Lovelock"))
			if !strings.Contains(got, says) || (got == "") != (says == "") {
				t.Errorf("%q: got %q, want %q", password, got, says)
			}
		}
	}
}
