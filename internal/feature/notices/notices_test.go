package notices_test

import (
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestADismissedNoticeReturnsOnlyForSomethingNew(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, title := range []string{"Ebb", "Flow", "Neap"} {
		a.Write("Books/"+title+".epub", apptest.Novel("Ada Marsh", title))
	}
	a.Scan()
	ask := func(title string) {
		a.Exec(`INSERT INTO review_queue SELECT ?, id, 'uncertain_match', '[]', created_at FROM works WHERE title = ?`, db.NewID(), title)
	}
	told := func(c *apptest.Client) string {
		for _, notice := range apptest.Items[access.Notice](c, "notices") {
			if notice.Key == "needs-review" {
				return notice.Text
			}
		}
		return ""
	}
	c := a.SignIn(a.Profile)
	apptest.Equal(t, "at first", told(c), "")
	ask("Ebb")
	ask("Flow")
	apptest.Equal(t, "the Owner, and a member", []string{told(c), told(a.Member("Kit"))}, []string{"2 titles need review.", ""})
	c.Act("DELETE", "notices/needs-review", nil)
	a.Exec(`DELETE FROM review_queue WHERE id = (SELECT max(id) FROM review_queue)`)
	apptest.Equal(t, "in another browser, with one settled", told(a.SignIn(a.Profile)), "")
	ask("Neap")
	apptest.Equal(t, "with a new one", told(c), "2 titles need review.")
	c.Expect(404, "DELETE", "/api/v1/notices/unknown", nil)
}

func TestOnlyAnAdministratorIsToldOfAnUntrustedProxy(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	relayed := a.Stranger()
	relayed.Header.Set("X-Forwarded-For", "203.0.113.7")
	relayed.Expect(401, "GET", "/api/v1/works", nil)
	told := func(c *apptest.Client) bool {
		return strings.Contains(c.Expect(200, "GET", "/api/v1/notices", nil), "untrusted-proxy")
	}
	apptest.Equal(t, "the Owner, and a member", []bool{told(a.SignIn(a.Profile)), told(a.Member("Kit"))}, []bool{true, false})
}

func TestWithNoProgramsAndNoFilesOnlyFFmpegIsMissed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	a := apptest.New(t)
	if told := a.SignIn(a.Profile).Expect(200, "GET", "/api/v1/notices", nil); !strings.Contains(told, "has ffmpeg.") {
		t.Errorf("the notices are %s", told)
	}
}
