package scan

import (
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestALongScanTellsOfItsProgressTwiceAMinute(t *testing.T) {
	f := &folderScan{Folder: library.Folder{ID: db.NewID()}}
	dbtest.New(t).Change(func(tx *db.Tx) error {
		for range 8 {
			f.touch(tx)
			f.counts.added.Add(1)
			tx.Now = tx.Now.Add(10 * time.Second)
		}
		told, err := db.Column[string](tx.Query(`SELECT concat_ws(' ', event_type, payload ->> 'added') FROM application_events ORDER BY sequence`))
		testenv.Equal(t, "the events", told, []string{"ingestion.started", "ingestion.progress 3", "ingestion.progress 6"})
		return err
	})
}
