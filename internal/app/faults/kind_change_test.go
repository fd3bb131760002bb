package faults_test

import (
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format"
)

func changingKind() []scenario {
	return []scenario{{name: "change what a folder is", scans: true, prepare: func(_ *testing.T, a *apptest.Alcove, w *world) {
		folder := w.Folder("videos")
		a.Write(folder+"/Coast/Coast S01E01.mp4", apptest.Film(format.Facts{}))
		a.Write(folder+"/Gulls/Gulls S01E01.mp4", apptest.Film(format.Facts{}))
		a.AddFolder(folder, "other_videos")
		a.Scan()
		a.Expect(http.StatusAccepted, http.MethodPost, "/api/v1/folders/"+a.FolderAt(folder).String()+"/kind-change", apptest.Body{"kind": "tv"})
	}}}
}
