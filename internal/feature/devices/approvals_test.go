package devices_test

import (
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	records "github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/feature/devices"
)

func TestAKeyIsRecordedInTheWordsThatWereApproved(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	owner := a.SignIn(a.Profile)
	application := register(a, "shelf", access.Browse, access.Curate)
	wanted := apptest.Body{"label": "Shelf display", "role": "consumer", "application_id": strings.TrimPrefix(application, "applications/")}
	shown := owner.Statement("POST", "keys", wanted)
	apptest.Equal(t, "what it could do", shown.Can, []string{"See and search titles"})
	apptest.Equal(t, "keys, after asking", len(apptest.Items[access.Key](owner, "keys")), 1)

	wanted["role"] = "curator"
	owner.Refused(403, "needs:approval", "POST", "keys", wanted)
	wanted["role"] = "consumer"
	key := apptest.Ask[devices.IssuedKey](owner, 201, "POST", "keys", wanted).Key
	id := apptest.Items[access.Key](owner, "keys")[1].ID.String()
	owner.Act("DELETE", application, nil)

	listed := apptest.Items[records.Approval](owner, "approvals")
	apptest.Equal(t, "the record, which outlives the key", []any{len(listed), listed[0].ItemID, listed[0].Statement, listed[0].StatementHash, listed[0].ApprovedBy},
		[]any{1, id, shown, wanted["approval"], "Owner"})
	apptest.Equal(t, "it holds the key", strings.Contains(owner.Expect(200, "GET", "/api/v1/approvals", nil), key), false)
}

func TestAnApplicationIsApprovedWhenItsKeysGain(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	application := register(a, "shelf", access.Browse)
	a.Act("PATCH", application, body{"permissions": []string{"browse", "play"}, "approval": "ask"})
	keyFor(a, application, access.Curator)
	a.Act("PATCH", application, body{"permissions": []string{"browse"}, "enabled": false, "approval": "ask"})
	for _, gain := range []apptest.Body{{"enabled": true}, {"permissions": []string{"browse", "curate"}}} {
		a.Statement("PATCH", application, gain)
		a.Act("PATCH", application, gain)
	}
	var told []string
	for _, record := range apptest.Items[records.Approval](a.Client, "approvals") {
		told = append(told, string(record.ItemKind)+": "+strings.Join(record.Statement.Can, "; "))
	}
	apptest.Equal(t, "the records", told, []string{
		"application: See and search titles; Edit and review titles, for everyone",
		"application: See and search titles",
		"application_credential: See and search titles; Play, read and download their files",
	})
}
