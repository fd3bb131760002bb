package app_test

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format"
)

func TestAServerTidiesAwayWhatHasRunOut(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/Ash.epub", apptest.Book(format.Facts{Title: "Ash"}, picture()))
	a.Scan()
	a.Expect(http.StatusOK, "GET", "/stream/artwork/"+a.Find("book", "Ash").ArtworkID.String()+"?size=tiny", nil)
	a.Write("Books/Ash.epub", apptest.Book(format.Facts{Title: "Ash"}, nil))
	a.Scan()
	expired, current := a.Member("Kit"), a.Member("Wren")
	a.Exec(`UPDATE auth_sessions SET expires_at = created_at WHERE active_profile_id = ?`, expired.Profile)
	a.Exec(`UPDATE application_events SET occurred_at = ? WHERE event_type = 'library.item_added'`, time.Now().AddDate(0, 0, -8))
	kept := func() [3]int {
		copies, _ := filepath.Glob(filepath.Join(a.DataDir, "cache", "artwork", "*", "*"))
		return [3]int{
			len(copies), len(a.Strings(`SELECT 1 FROM auth_sessions`)),
			len(a.Strings(`SELECT 1 FROM application_events WHERE event_type = 'library.item_added'`)),
		}
	}
	apptest.Equal(t, "copies of pictures, sessions and events", kept(), [3]int{1, 2, 1})
	a.Run(apptest.Brisk())
	for _, task := range []string{"prune_records", "sweep_artwork"} {
		a.Act(http.MethodPost, "system/scheduled-tasks/"+task+"/runs", nil)
	}
	apptest.Eventually(t, "the old copy, session and event went", func() bool { return kept() == [3]int{0, 1, 0} })
	current.Expect(http.StatusOK, "GET", "/api/v1/session", nil)
}
