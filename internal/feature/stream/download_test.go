package stream_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
)

func TestAnAlbumDownloadsAsOneZipOfItsFiles(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	var want []string
	for _, disc := range []string{"CD1", "CD2"} {
		song := apptest.MP3(apptest.Song("Herons", "Tides: Live", 1, disc))
		a.Write("Music/Tides/"+disc+"/01.mp3", song)
		want = append(want, string(song))
	}
	a.Scan()
	route := "/stream/works/" + a.Works("")[0].ID.String() + "/download"
	reply := a.Do("GET", route, nil)
	apptest.Equal(t, "its name", reply.Header().Get("Content-Disposition"), `attachment; filename="Tides_ Live.zip"`)
	archive, err := zip.NewReader(bytes.NewReader(reply.Body.Bytes()), int64(reply.Body.Len()))
	apptest.Must(t, err)
	for _, name := range []string{"01.mp3", "01 (2).mp3"} {
		contents, err := fs.ReadFile(archive, name)
		apptest.Must(t, err)
		want = slices.DeleteFunc(want, func(song string) bool { return song == string(contents) })
	}
	apptest.Equal(t, "songs left out", len(want), 0)

	a.Delete("Music/Tides/CD2")
	a.Refused(503, "cannot be reached", "GET", route, nil)
}
