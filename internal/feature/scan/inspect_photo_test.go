package scan_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestInspectReadsPhotosAndTheirSidecars(t *testing.T) {
	shot := synth.Photo{Taken: time.Date(2023, 1, 5, 16, 9, 0, 0, time.FixedZone("", -8*3600)), WithOffset: true, Orientation: 6, People: []string{"Ada Vell"}}
	for name, c := range map[string]struct {
		kind     library.Kind
		contents []byte
		want     scan.Inspection
	}{
		"misnamed.png": {library.Mixed, shot.JPEG(), scan.Inspection{"mime_type": "image/jpeg", "width": 64, "captured_at": "2023-01-05T16:09:00", "captured_offset": "-08:00"}},
		"a.xmp":        {library.Photos, shot.XMP(), scan.Inspection{"people": shot.People}},
		"a.mp4.json":   {library.PersonalVideos, []byte(`{"photoTakenTime":{"timestamp":"86400"}}`), scan.Inspection{"captured_at": nil, "captured_at_utc": "1970-01-02T00:00:00Z"}},
		"cut.jpg":      {library.Photos, shot.JPEG()[:40], scan.Inspection{"error": "The file is damaged: it is cut short before its picture begins."}},
	} {
		path := filepath.Join(t.TempDir(), name)
		testenv.Must(t, os.WriteFile(path, c.contents, 0o600))
		got := scan.Inspect(t.Context(), nil, c.kind, path)
		for key, want := range c.want {
			testenv.Equal(t, name+" "+key, got[key], want)
		}
	}
	testenv.Equal(t, "by name", scan.InspectName(library.Photos, "IMG_20230105_123456.jpg")["captured_at"], "2023-01-05T12:34:56")
}
