package vault_test

import (
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
)

func TestAVaultFolderThatIsMovedIntoAnOrdinaryOneStaysOffItsShelves(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	inside, drive := a.Keyholder(), apptest.RealTempDir(t)
	a.Write(drive+"/Stuff/Private/Secret.epub", apptest.Novel("Ada Marsh", "Secret"))
	inside.AddToVault(drive+"/Stuff/Private", library.Books)
	a.Expect(201, "POST", "/api/v1/folders", body{"path": drive})
	a.Scan()
	a.Move(drive+"/Stuff", drive+"/Things")
	a.Write(drive+"/Things/Open.epub", apptest.Novel("Ada Marsh", "Open"))
	apptest.Equal(t, "added, and on the shelves", []any{int(a.Scan().Added), a.Titles("")}, []any{1, []string{"Open"}})
	a.Move(drive+"/Things", drive+"/Stuff")
	a.Scan()
	apptest.Equal(t, "in the Vault, once it is back", len(apptest.Items[any](inside, "vault/titles")), 1)
}
