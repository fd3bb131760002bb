package apptest

import (
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Monitor returns a client with a key of someone's, whose application may only monitor.
func (a *Alcove) Monitor(of *Client, role access.Role) *Client {
	monitor, application := a.Stranger(), db.NewID()
	a.Change(func(tx *db.Tx) (err error) {
		tx.Exec(`INSERT INTO applications VALUES (?1, 'Prometheus', hex(?1), '["monitor"]', 1, ?2)`, application, tx.Now)
		monitor.Key, err = access.CreateKeyFor(tx, application, of.Profile, "Prometheus", role)
		return err
	})
	return monitor
}
