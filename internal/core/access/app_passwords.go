package access

import (
	"cmp"
	"crypto/md5"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	maxAppPasswords = 50
	maxLabelLength  = 60
	sealedAs        = "app_password"
)

// Why an app is not let in.
var (
	ErrWrongAppPassword = problem.New(http.StatusUnauthorized,
		"That user name or app password is wrong. Your own password does not work here: make an app password in Alcove, under Connect an app.")
	ErrAppIsAway = problem.Forbidden("This app password works only at home.")
)

// AppPassword is the one by which another app has come in. It is zero for any other credential.
type AppPassword struct {
	ID          db.ID
	User, Label string
	// PhotoBackup opens the Personal Space to it, which is shut to any other.
	PhotoBackup bool
}

// IssuedAppPassword is what to type into another app. The password is shown only once.
type IssuedAppPassword struct {
	ID       db.ID  `json:"id"`
	User     string `json:"user"`
	Password string `json:"password"`
}

// NewAppPassword asks for one.
type NewAppPassword struct {
	Label       string `json:"label" doc:"The app or device that will use it."`
	HomeOnly    bool   `json:"home_only,omitempty" doc:"Refuse it from outside the home network."`
	PhotoBackup bool   `json:"photo_backup,omitempty" doc:"Let it add photos to your Personal Space by WebDAV."`
}

// CreateAppPassword makes one for a profile, on the console's word.
func CreateAppPassword(tx *db.Tx, key *secrets.MachineKey, profile household.Profile, wanted NewAppPassword) (IssuedAppPassword, error) {
	return createAppPassword(tx, key, profile, wanted, db.ID{}, false)
}

// CreateAppPassword makes one for the profile that the Viewer, a person, is in. It lasts as long as their way into that profile.
func (v *Viewer) CreateAppPassword(tx *db.Tx, key *secrets.MachineKey, wanted NewAppPassword) (IssuedAppPassword, error) {
	if !v.Session.Proven {
		return IssuedAppPassword{}, ErrUnproven
	}
	var byPIN bool
	// The session may have been ended, and the account's app passwords with it, since the request began.
	found, err := tx.Query(`SELECT entered_by_pin AND active_profile_id <> ? FROM auth_sessions WHERE id = ? AND revoked_at IS NULL`,
		v.Session.OwnProfile, v.Session.ID).Find(&byPIN)
	if !found {
		return IssuedAppPassword{}, cmp.Or(err, errSignIn)
	}
	return createAppPassword(tx, key, v.Profile, wanted, v.Session.AccountID, byPIN)
}

func createAppPassword(tx *db.Tx, key *secrets.MachineKey, profile household.Profile, wanted NewAppPassword, account db.ID, byPIN bool) (IssuedAppPassword, error) {
	var held int
	label := strings.Join(strings.Fields(wanted.Label), " ")
	switch err := tx.Query(`SELECT count(*) FROM main.app_passwords WHERE profile_id = ?`, profile.ID).Scan(&held); {
	case err != nil:
		return IssuedAppPassword{}, err
	case label == "" || utf8.RuneCountInString(label) > maxLabelLength:
		return IssuedAppPassword{}, problem.Invalid("Say which app or device it is for, in at most %d characters.", maxLabelLength)
	case held >= maxAppPasswords:
		return IssuedAppPassword{}, problem.Conflict("A profile may have %d app passwords. Revoke one first.", maxAppPasswords)
	}
	// It has 80 random bits, which nobody can guess, and nothing that an e-reader's keyboard makes hard to type.
	code := strings.ToLower(secrets.NewCode(16))
	made := IssuedAppPassword{db.NewID(), userNameOf(profile.Name), code[:4] + "-" + code[4:8] + "-" + code[8:12] + "-" + code[12:]}
	tx.Exec(`INSERT INTO main.app_passwords VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?)`, made.ID, profile.ID, account, byPIN, label,
		made.User, secrets.Digest(made.Password), key.Seal(sealedAs, []byte(made.Password)), wanted.HomeOnly, tx.Now, wanted.PhotoBackup)
	return made, nil
}

// userNameOf spells a profile's name as every protocol can carry it. Two profiles may share one: the password tells them apart.
func userNameOf(profileName string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf || r == ' ' {
			return -1
		}
		return r
	}, fold.Text(profileName)), "alcove")
}

// RevokeAppPassword stops one that tx sees from working, at once.
func RevokeAppPassword(tx *db.Tx, id db.ID) error {
	if tx.Exec(`DELETE FROM app_passwords WHERE id = (SELECT id FROM app_passwords WHERE id = ?)`, id) == 0 {
		return problem.ErrNotFound
	}
	return nil
}

// ListedAppPassword describes one, without the password.
type ListedAppPassword struct {
	ID          db.ID      `json:"id"`
	Label       string     `json:"label"`
	User        string     `json:"user"`
	ProfileID   db.ID      `json:"profile_id"`
	ProfileName string     `json:"profile_name"`
	HomeOnly    bool       `json:"home_only"`
	PhotoBackup bool       `json:"photo_backup"`
	CreatedAt   time.Time  `json:"created_at"`
	LastUsedAt  *time.Time `json:"last_used_at"`
}

// AppPasswords lists those that act as a profile or that its sign-in made or, if it is zero, all that read sees.
func AppPasswords(read db.Reader, profile db.ID) ([]ListedAppPassword, error) {
	return db.Collect(read.Query(`
		SELECT a.id, a.label, a.user_name, p.id, p.display_name, a.home_only, a.photo_backup, a.created_at, a.last_used_at
		FROM app_passwords a JOIN profiles p ON p.id = a.profile_id
		WHERE ?1 IS NULL OR ?1 IN (a.profile_id, (SELECT profile_id FROM accounts WHERE id = a.account_id)) ORDER BY a.id DESC`, profile),
		func(a *ListedAppPassword) []any {
			return []any{&a.ID, &a.Label, &a.User, &a.ProfileID, &a.ProfileName, &a.HomeOnly, &a.PhotoBackup, &a.CreatedAt, &a.LastUsedAt}
		})
}

// AppProof is how an app shows that it has an app password: by the password itself,
// which needs no User, or by Token, the MD5 in hex of the password followed by Salt.
type AppProof struct{ User, Password, Token, Salt string }

func (p AppProof) fitsToken(key *secrets.MachineKey, sealed string) bool {
	password, err := key.Open(sealedAs, sealed)
	sum := md5.Sum(append(password, p.Salt...))
	return err == nil && subtle.ConstantTimeCompare([]byte(hex.EncodeToString(sum[:])), []byte(strings.ToLower(p.Token))) == 1
}

func grantOfAppPassword(read db.Reader, key *secrets.MachineKey, proof AppProof, from httpx.Ingress) (grant, error) {
	type candidate struct {
		AppPassword
		profile, visitor db.ID
		sealed           string
		homeOnly, given  bool
		lastUsed         time.Time
	}
	user := strings.ToLower(strings.TrimSpace(proof.User))
	condition, value := `p.user_name = ?`, user
	if proof.Token == "" {
		condition, value = `p.password_hash = ?`, secrets.Digest(proof.Password)
	}
	candidates, err := db.Collect(read.Query(`
		SELECT p.id, p.user_name, p.label, p.profile_id, iif(p.entered_by_pin, NULL, nullif(maker.profile_id, p.profile_id)),
			p.sealed_password, p.home_only, p.photo_backup, p.last_used_at, `+byGivenPIN("p", "maker", "p.profile_id")+`
		FROM app_passwords p LEFT JOIN accounts maker ON maker.id = p.account_id LEFT JOIN accounts own ON own.profile_id = p.profile_id
		WHERE `+condition+` AND maker.is_enabled IS NOT false AND own.is_enabled IS NOT false`, value),
		func(c *candidate) []any {
			return []any{&c.ID, &c.User, &c.Label, &c.profile, &c.visitor, &c.sealed, &c.homeOnly, &c.PhotoBackup, &c.lastUsed, &c.given}
		})
	if err != nil {
		return grant{}, err
	}
	for _, c := range candidates {
		if (user != "" && user != c.User) || (proof.Token != "" && !proof.fitsToken(key, c.sealed)) {
			continue
		}
		if stays, err := mayStay(read, c.visitor, c.profile); !stays {
			return grant{}, cmp.Or(err, ErrWrongAppPassword)
		}
		if c.homeOnly && from == httpx.Remote {
			return grant{}, ErrAppIsAway
		}
		g := grant{profile: c.profile, role: Consumer, appPassword: c.AppPassword, row: c.ID, visiting: c.given || !c.visitor.IsZero()}
		if time.Since(c.lastUsed) >= noteUseEvery {
			g.noteUse = `UPDATE app_passwords SET last_used_at = ?1 WHERE id = ?2`
		}
		return g, nil
	}
	return grant{}, ErrWrongAppPassword
}
