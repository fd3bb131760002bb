package intake_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/devices"
	"github.com/alcove-library/alcove/internal/feature/intake"
)

const deviceUploads = "/api/v1/backup/uploads"

func TestAPairedDeviceBacksUpToTheSpaceChosenForIt(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit, photo := a.Member("Kit"), still()
	child := a.AddProfile("Pip", apptest.Body{"kids": true})
	phone := a.Pair(kit, "", access.Backup)
	target := "/api/v1/backup-devices/" + phone.ID.String()
	apptest.Equal(t, "with no target, and with no leave", []int{
		phone.BeginUpload(deviceUploads, "a.jpg", 1).Code, a.Pair(kit, "", access.View).BeginUpload(deviceUploads, "a.jpg", 1).Code,
	}, []int{http.StatusConflict, http.StatusForbidden})
	apptest.Equal(t, "choices", apptest.Items[intake.BackupDevice](kit, "backup-devices")[0].Choices,
		[]intake.BackupChoice{{ID: kit.Profile, Name: "Kit"}, {ID: child, Name: "Pip"}})
	kit.Expect(http.StatusNotFound, http.MethodPut, target, apptest.Body{"profile_id": a.Profile})
	a.SignIn(a.Profile).Expect(http.StatusNotFound, http.MethodPut, target, apptest.Body{"profile_id": a.Profile})
	kit.Expect(http.StatusNoContent, http.MethodPut, target, apptest.Body{"profile_id": kit.Profile})

	digest := fmt.Sprintf("%x", sha256.Sum256(photo))
	needless := func() int {
		return len(apptest.Ask[intake.BackupCheckResult](phone.Client, http.StatusOK, http.MethodPost, "backup/checks", apptest.Body{"sha256": []string{digest}}).Received)
	}
	a.Upload("a.jpg", photo)
	apptest.Equal(t, "while only someone else has it", needless(), 0)
	apptest.Equal(t, "the first backup", phone.UploadTo(deviceUploads, "a.jpg", photo), "filed")
	apptest.Equal(t, "files counted", apptest.Items[intake.Backup](kit, "view/backups")[0].FileCount, 1)
	phone.Expect(http.StatusForbidden, http.MethodGet, "/api/v1/view/items", nil)

	deleteForGood(kit, "")
	apptest.Equal(t, "once deleted", needless(), 1)
	apptest.Equal(t, "by a backup, and then on purpose", []string{phone.UploadTo(deviceUploads, "a.jpg", photo), kit.Upload("a.jpg", photo)}, []string{"duplicate", "filed"})

	kit.Expect(http.StatusNoContent, http.MethodPut, target, apptest.Body{"profile_id": child})
	phone.UploadTo(deviceUploads, "pip.jpg", still())
	apptest.Equal(t, "the child's", a.SignIn(child).PhotoNames(""), []string{"pip.jpg"})
	apptest.Equal(t, "once the child has a sign-in", phone.BeginUpload(deviceUploads, "a.jpg", 1).Code, http.StatusConflict)
}

func TestADeviceListsThePhotosThatItKeeps(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit := a.Member("Kit")
	a.Upload("private.jpg", still())
	kit.Upload("a.jpg", still())
	kit.Upload("b.jpg", still())
	tablet, own := a.Pair(kit, "", access.View), kit.Photos("")
	const downloads = "/api/v1/view/photo-downloads"
	tablet.Expect(http.StatusNotFound, http.MethodPost, downloads, apptest.Body{"item_id": a.Photos("")[0].ID, "stored_bytes": 1})
	for i, size := range []int{900, -5, 70} {
		tablet.Expect(http.StatusNoContent, http.MethodPost, downloads, apptest.Body{"item_id": own[i%2].ID, "stored_bytes": size})
	}
	apptest.Equal(t, "as its person sees it", apptest.Items[devices.OwnDevice](kit, "devices")[0].Photos, devices.KeptPhotos{Count: 2, StoredBytes: 70})
	tablet.Expect(http.StatusNoContent, http.MethodDelete, downloads+"/"+own[0].ID.String(), nil)
	apptest.Equal(t, "after one is dropped", apptest.Items[intake.PhotoDownloadReport](tablet.Client, "view/photo-downloads")[0].ItemID, own[1].ID)
	deleteForGood(kit, "")
	apptest.Equal(t, "after the other is deleted", len(apptest.Items[intake.PhotoDownloadReport](tablet.Client, "view/photo-downloads")), 0)
}
