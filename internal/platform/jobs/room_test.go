package jobs

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAJobWhoseEndWasNeverRecordedRunsAgainAndOneAtWorkDoesNot(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	p := start(t, dbtest.New(t), func(ctx context.Context, job chore) error {
		if job.Name == "long" {
			select {
			case <-release:
			case <-ctx.Done():
			}
		}
		return nil
	})
	p.strandedAfter = 600 * time.Millisecond
	p.enqueue(chore{"short"}, chore{"long"})
	p.run()
	p.expect("short", "long")
	testenv.Eventually(t, "the first ended", func() bool { return p.states()[0] == "short completed 1" })
	p.store.Exec(`UPDATE river_job SET state = 'running', finalized_at = NULL WHERE args ->> 'name' = 'short'`)
	testenv.Eventually(t, "it alone was freed", func() bool { return slices.Equal(p.states(), []string{"short available 0", "long running 1"}) })
	close(release)
	p.expect("short")
}
