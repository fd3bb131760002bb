package pluginclaims

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// takenBackAtOnce keeps the writer free, however many titles a plugin has spoken of.
const takenBackAtOnce = 50

type takeBackJob struct {
	Plugin string `json:"plugin"`
}

func (takeBackJob) Kind() string    { return "take_back_plugin_claims" }
func (takeBackJob) Lane() jobs.Lane { return jobs.Background }

func (s *Claims) removing(tx *db.Tx, p *plugin.Plugin, removal plugin.Removal) error {
	notify.Withdraw(tx, notify.ReviewWaiting, p.ID)
	if !removal.DropOutput {
		return nil
	}
	ctx := context.Background() // the transaction has its own
	if more, err := s.takeBack(ctx, tx, p.ID); !more || err != nil {
		return err
	}
	return s.Queue.Enqueue(ctx, tx, takeBackJob{p.ID})
}

// finishTakingBack stops if the plugin is installed again, as the claims may then be new.
func (s *Claims) finishTakingBack(ctx context.Context, job takeBackJob) (err error) {
	for more := true; more && err == nil; {
		err = s.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			isBack, err := tx.Query(`SELECT 1 FROM plugins WHERE id = ?`, job.Plugin).Exists()
			if more = false; !isBack && err == nil {
				more, err = s.takeBack(ctx, tx, job.Plugin)
			}
			return err
		})
	}
	return err
}

func (s *Claims) takeBack(ctx context.Context, tx *db.Tx, id string) (more bool, err error) {
	works, err := metadata.ClaimedBy(tx, id, takenBackAtOnce)
	if err != nil {
		return false, err
	}
	for _, one := range works {
		work, found, err := catalog.Get(tx, one)
		if !found {
			return false, cmp.Or(err, db.ErrNoRows)
		}
		if _, err := s.hear(ctx, tx, &work, metadata.Statement{Replacing: []metadata.Source{metadata.OfPlugin(id)}}); err != nil {
			return false, err
		}
	}
	return len(works) == takenBackAtOnce, nil
}

// dropOutOfReach withdraws the suggestions that a plugin could no longer make.
func dropOutOfReach(tx *db.Tx, p *plugin.Plugin) error {
	tx.Exec(`
		DELETE FROM plugin_suggestions AS s WHERE s.plugin_id = ?1 AND s.declined_at IS NULL AND EXISTS (
			SELECT 1 FROM plugins p, works w WHERE p.id = ?1 AND w.id = s.work_id AND NOT `+plugin.Reaches("p", "w.library_id")+`)`, p.ID)
	return nil
}
