package ai

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	confidence      = 0.70
	withdrawnAtOnce = 20
)

// say puts claims in place of what a feature has said of a Work before.
func (a *AI) say(ctx context.Context, tx *db.Tx, f feature, id db.ID, claims []metadata.Claim) error {
	work, found, err := catalog.Get(tx, id)
	if !found {
		return err
	}
	for i := range claims {
		claims[i].Source, claims[i].Confidence = metadata.LocalAI, confidence
	}
	before := work
	err = a.Resolver.Hear(tx, &work, metadata.Statement{Claims: claims, Replacing: []metadata.Source{metadata.LocalAI}, Within: f.fields})
	if err != nil || (work.Title == before.Title && work.Year == before.Year) {
		return err
	}
	return a.Renamed(ctx, tx)
}

// withdrawal is the job that takes back all that a feature has said.
type withdrawal struct {
	Feature string `json:"feature"`
}

func (withdrawal) Kind() string    { return "withdraw_ai_claims" }
func (withdrawal) Lane() jobs.Lane { return jobs.Upkeep }

func (a *AI) requestWithdrawal(ctx context.Context, call *access.Call, in *FeatureKey) error {
	f := featureCalled(in.Key)
	if f.pose == nil {
		return problem.ErrNotFound
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		if state, err := f.state(tx); err != nil {
			return err
		} else if state == on {
			return problem.Conflict("Switch it off first, or it would only say the same again.")
		}
		tx.Exec(`DELETE FROM main.ai_asked_titles WHERE feature_key = ?`, f.key)
		tx.Exec(`DELETE FROM ai_import_guesses WHERE ?`, f.key == typeGuessing)
		return a.Queue.Enqueue(ctx, tx, withdrawal{f.key})
	})
}

// withdraw goes by the claims, some of which a backup may have restored with no note that they were asked for.
func (a *AI) withdraw(ctx context.Context, job withdrawal) error {
	f := featureCalled(job.Feature)
	for after := (db.ID{}); ; {
		works, err := db.Column[db.ID](a.Store.Read(ctx).Query(`
			SELECT DISTINCT entity_id FROM metadata_claims
			WHERE entity_id > coalesce(?, x'') AND source_id = ? AND +field_key IN (SELECT value FROM json_each(?)) ORDER BY entity_id LIMIT ?`,
			after, metadata.LocalAI, db.JSON(f.fields), withdrawnAtOnce))
		if len(works) == 0 {
			return err
		}
		err = a.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			for _, work := range works {
				if err := a.say(ctx, tx, f, work, nil); err != nil {
					return err
				}
				// It may have been switched on again meanwhile.
				tx.Exec(`DELETE FROM ai_asked_titles WHERE feature_key = ? AND work_id = ?`, f.key, work)
			}
			return nil
		})
		if err != nil {
			return err
		}
		after = works[len(works)-1]
	}
}
