// Package approval records that an administrator agreed to what something may do, in the words that they were shown.
// Records are only ever added.
package approval

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// Kind is what sort of thing is approved.
type Kind string

// The kinds.
const (
	Credential  Kind = "application_credential"
	Application Kind = "application"
	Webhook     Kind = "webhook"
	LoreSource  Kind = "lore_source"
	Channel     Kind = "notification_channel"
	Plugin      Kind = "plugin"
	AIFeature   Kind = "ai_feature"
)

// Item is one such thing.
type Item struct {
	Kind Kind
	ID   string
}

// Statement says what an Item may do. It holds no secret: a receiver is named by its host alone.
type Statement struct {
	Title     string   `json:"title"`
	KindLabel string   `json:"kind_label"`
	Can       []string `json:"can"`
	SendsTo   string   `json:"sends_to,omitempty" doc:"The host that Alcove sends data to. Absent if it sends none."`
	Notes     []string `json:"notes,omitempty"`
}

// Hash changes with any word of the Statement.
func (s Statement) Hash() string {
	canonical, _ := json.Marshal(s) // it is all text
	return secrets.Digest(string(canonical))
}

// Answer goes in the body of a request that may need approval.
type Answer struct {
	Approval string `json:"approval,omitempty" maxLength:"64" doc:"Give ask to be refused with the statement and its hash, and then that hash. A request without it approves whatever the statement is."`
}

// Approver is who agrees.
type Approver struct {
	Account, Profile, Application db.ID
	Name                          string
}

// By returns the Approver that a caller is.
func By(v *access.Viewer) Approver {
	by := Approver{v.Session.AccountID, v.Profile.ID, v.App.ID, v.Profile.Name}
	if v.Session.ID.IsZero() {
		by.Name += ", by API key"
	}
	return by
}

// Console is whoever runs a command on the server.
func Console() Approver { return Approver{Name: "The console"} }

// Confirm records an approval, unless the answer is to something other than this statement.
// The refusal then carries the statement, and undoes the transaction.
func Confirm(tx *db.Tx, by Approver, item Item, s Statement, answer Answer) error {
	if answer.Approval != "" && answer.Approval != s.Hash() {
		return &problem.Problem{
			Status: http.StatusForbidden, Step: "approval", Sentence: "Read what it may do, and approve that first.",
			Shown: map[string]any{"statement": s, "hash": s.Hash()},
		}
	}
	tx.Exec(`INSERT INTO main.approval_records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		db.NewID(), item.Kind, item.ID, s.Hash(), db.JSON(s), by.Account, by.Profile, by.Application, by.Name, tx.Now)
	return nil
}

// Require is Confirm for an item that is asked about again only when its statement has changed.
func Require(tx *db.Tx, by Approver, item Item, s Statement, answer Answer) error {
	var last string
	_, err := tx.Query(`
		SELECT statement_hash FROM main.approval_records WHERE item_kind = ? AND item_id = ? ORDER BY approved_at DESC, id DESC`,
		item.Kind, item.ID).Find(&last)
	if err != nil || last == s.Hash() {
		return err
	}
	return Confirm(tx, by, item, s, answer)
}

// Approval is one record.
type Approval struct {
	ID            db.ID     `json:"id"`
	ItemKind      Kind      `json:"item_kind" doc:"application_credential, application, webhook, notification_channel, plugin or ai_feature. Later releases may add others."`
	ItemID        string    `json:"item_id"`
	Statement     Statement `json:"statement"`
	StatementHash string    `json:"statement_hash"`
	ApprovedBy    string    `json:"approved_by" doc:"Their name at the time."`
	ApprovedAt    time.Time `json:"approved_at"`
}

// List returns the newest records from before one, or from now if that is zero.
func List(read db.Reader, before db.ID, limit int) ([]Approval, error) {
	return db.Collect(read.Query(`
		SELECT id, item_kind, item_id, statement_json, statement_hash, approved_by_name, approved_at FROM approval_records
		WHERE id < coalesce(?, x'ff') ORDER BY id DESC LIMIT CAST(? AS INTEGER)`, before, limit),
		func(a *Approval) []any {
			return []any{&a.ID, &a.ItemKind, &a.ItemID, db.JSON(&a.Statement), &a.StatementHash, &a.ApprovedBy, &a.ApprovedAt}
		})
}
