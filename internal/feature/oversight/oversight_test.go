package oversight_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/feature/oversight"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

func do(a *apptest.Alcove, change func(*db.Tx)) {
	a.Change(func(tx *db.Tx) error {
		change(tx)
		return nil
	})
}

func TestAnOperationIsPausedResumedFailedRetriedAndCancelled(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	var told []string
	tell := func(what string) func(context.Context, *db.Tx, operations.Operation) error {
		return func(context.Context, *db.Tx, operations.Operation) error {
			told = append(told, what)
			return nil
		}
	}
	a.Operations["chore"] = operations.Hooks{Retry: tell("queued"), Cancelled: tell("cancelled"), Stoppable: true}
	var id db.ID
	do(a, func(tx *db.Tx) { id = operations.Add(tx, operations.Operation{Kind: "chore", Title: "Wash up"}) })
	path := "operations/" + id.String()
	stands := func(state operations.State, flagged int, actions ...operations.Action) {
		t.Helper()
		op := apptest.Get[oversight.OperationView](a.Client, path)
		apptest.Equal(t, "how it stands", []any{op.State, op.FlaggedFiles, op.Actions}, []any{state, flagged, append([]operations.Action{}, actions...)})
	}
	goesOn := func(want bool) {
		t.Helper()
		do(a, func(tx *db.Tx) {
			apptest.Equal(t, "its job goes on", []bool{operations.Begin(tx, id), operations.Progress(tx, id, 1, 2, "Rinsing")}, []bool{want, want})
		})
	}
	goesOn(true)
	stands(operations.Running, 0, operations.Pause, operations.Cancel)
	a.Refused(http.StatusConflict, "cannot retry", http.MethodPost, path+"/retry", nil)
	a.Act(http.MethodPost, path+"/pause", nil)
	goesOn(false)
	a.Act(http.MethodPost, path+"/resume", nil)
	goesOn(true)

	do(a, func(tx *db.Tx) {
		for _, name := range []string{"cup\xff", "bowl", "pan", "bowl"} {
			operations.Flag(tx, id, operations.FlaggedFile{Path: name, Reason: "Stuck."})
		}
		operations.Finish(tx, id, "Mostly done.")
	})
	stands(operations.Failed, 3, operations.Retry, operations.Dismiss)
	first := apptest.Get[httpx.Page[operations.FlaggedFile]](a.Client, path+"/files?limit=2")
	rest := apptest.Items[operations.FlaggedFile](a.Client, path+"/files?cursor="+*first.NextCursor)
	apptest.Equal(t, "the files", []any{first.Items[0].Path, len(rest), rest[0].Path}, []any{"bowl", 1, "pan"})
	a.Act(http.MethodPost, path+"/retry", nil)
	stands(operations.Waiting, 0, operations.Pause, operations.Cancel)
	a.Act(http.MethodPost, path+"/cancel", nil)
	goesOn(false)
	stands(operations.Cancelled, 0)
	apptest.Equal(t, "what its kind was told", told, []string{"queued", "queued", "cancelled"})
}

func TestAnOperationOfTheVaultOrOfAnotherPersonIsNotShownAndOneWithoutAJobFails(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, vault := a.Member("Kit"), a.Keyholder().AddToVault(apptest.RealTempDir(t), library.Books)
	var hidden []db.ID
	do(a, func(tx *db.Tx) {
		hidden = []db.ID{
			operations.Add(tx, operations.Operation{Title: "Kit's", ProfileID: kit.Profile}),
			operations.Add(tx, operations.Operation{Title: "The Vault's", LibraryID: vault}),
		}
		operations.Add(tx, operations.Operation{Title: "Waits for a drive", Reason: "The drive is away."})
		shown := operations.Add(tx, operations.Operation{Title: "Abandoned"})
		operations.Flag(tx, shown, operations.FlaggedFile{Path: "Kit's file", ProfileID: kit.Profile})
	})
	a.Work()
	a.Work() // the Vault's scan was waiting the first time
	var got []any
	for _, op := range apptest.Items[oversight.OperationView](a.Client, "operations") {
		got = append(got, op.Title, op.State, op.FlaggedFiles)
	}
	apptest.Equal(t, "operations", got, []any{"Abandoned", operations.Failed, 0, "Waits for a drive", operations.Waiting, 0})
	for _, id := range hidden {
		a.Expect(http.StatusNotFound, http.MethodPost, "/api/v1/operations/"+id.String()+"/dismiss", nil)
	}
	kit.Expect(http.StatusForbidden, http.MethodGet, "/api/v1/operations", nil)
}
