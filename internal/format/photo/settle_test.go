package photo

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

var datedNames = map[string]string{
	"IMG-20230105-WA0001.jpg":                        "2023-01-05T12:00:00 name",
	"IMG_20230105_123456.jpg":                        "2023-01-05T12:34:56 name",
	"20230105_123456(1).jpg":                         "2023-01-05T12:34:56 name",
	"IMG20230105123456.jpg":                          "2023-01-05T12:34:56 name",
	"PXL_20230105_123456789.MP.jpg":                  "2023-01-05T12:34:56.789Z name utc",
	"Screenshot_20230105-123456_Maps.png":            "2023-01-05T12:34:56 name",
	"Screenshot 2023-01-05 at 1.02.03\u202fPM.png":   "2023-01-05T13:02:03 name",
	"Screen Shot 2023-01-05 at 12.02.03 AM.png":      "2023-01-05T00:02:03 name",
	"Screenshot 2023-01-05 123456.png":               "2023-01-05T12:34:56 name",
	"Captura de pantalla 2023-01-05 a las 9.34.56":   "2023-01-05T09:34:56 name",
	"signal-2023-01-05-12-34-56-250.jpg":             "2023-01-05T12:34:56.25 name",
	"1987.06.05 The quay 014.tif":                    "1987-06-05T12:00:00 name",
	"20230105_987654.jpg":                            "2023-01-05T12:00:00 name",
	"FB_IMG_1672963747000.jpg":                       "2023-01-06T00:09:07Z name utc",
	"2023-01-05/IMG_2023.jpg":                        "",
	"IMG_20231305_123456.jpg":                        "",
	"05-01-2023.jpg":                                 "",
	"120230105_4.jpg":                                "",
	"20230105-AB12-4C3D-8E9F-0123456789AB.jpg":       "",
	"a20230105bd41d8cd98f00b204e9800998ecf8427e.jpg": "",
}

func TestNamesGiveTimes(t *testing.T) {
	for name, want := range datedNames {
		testenv.Equal(t, name, told(TakenByName(name)), want)
	}
}

func FuzzTakenByName(f *testing.F) {
	for name := range datedNames {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if taken := TakenByName(name); !taken.IsZero() && (taken.Time.Year() < 1900 || taken.Time.Year() > 2099) {
			t.Fatal(taken)
		}
	})
}

func TestTheTimeIsSettled(t *testing.T) {
	pacific, err := time.LoadLocation("America/Los_Angeles")
	testenv.Must(t, err)
	zones := Zones{At: func(float64, float64) *time.Location { return pacific }, Home: time.FixedZone("", 3600)}
	shot := func(p synth.Photo) Facts { return read(t, p.JPEG()) }
	at, exported := picnic.Taken.Truncate(time.Second), sidecar(t, takeout)
	placeless := exported
	placeless.Position = nil
	filmed := Facts{Taken: Moment{Time: at.Add(10 * time.Minute).UTC(), Source: FromCamera, Zone: InstantOnly}, DurationSeconds: 600}
	edited := Facts{Taken: parseMoment("2024:02:03 04:05:06", FromLastEdit)}
	dated := func(text string) []Facts { return []Facts{sidecar(t, xmpOf(`exif:DateTimeOriginal="`+text+`"`, ""))} }

	for name, c := range map[string]struct {
		Evidence
		want string
	}{
		"the day is the photographer's":  {Evidence{File: shot(picnic)}, "2023-01-05T16:09:07.25-08:00 camera stated"},
		"GPS time gives the offset":      {Evidence{File: shot(synth.Photo{Taken: at, WithGPSTime: true})}, "2023-01-05T16:09:07-08:00 camera derived"},
		"the place gives summer time":    {Evidence{File: shot(synth.Photo{Taken: at.AddDate(0, 6, 0), Latitude: 37})}, "2023-07-05T16:09:07-07:00 camera place"},
		"a sidecar gives the offset":     {Evidence{File: shot(synth.Photo{Taken: at}), Sidecars: []Facts{placeless}}, "2023-01-05T16:09:07-08:00 camera derived"},
		"nothing gives the offset":       {Evidence{File: shot(synth.Photo{Taken: at}), Name: "IMG_20200101_101010.jpg"}, "2023-01-05T16:09:07+01:00 camera assumed"},
		"a sidecar before the name":      {Evidence{Name: "IMG-20200101-WA0001.jpg", Sidecars: []Facts{exported}}, "2023-01-05T16:09:07-08:00 takeout_sidecar place"},
		"the name before the last edit":  {Evidence{Name: "IMG-20230105-WA0001.jpg", File: edited}, "2023-01-05T12:00:00+01:00 name assumed"},
		"the named day, the file's hour": {Evidence{Name: "IMG-20230106-WA0001.jpg", Modified: at}, "2023-01-06T01:09:07+01:00 name assumed"},
		"the last edit before the file":  {Evidence{File: edited, Modified: at}, "2024-02-03T04:05:06+01:00 last_edit assumed"},
		"the file's time last":           {Evidence{Name: "scan.jpg", Modified: at}, "2023-01-06T01:09:07+01:00 file_time assumed"},
		"a Live Photo's video":           {Evidence{Companions: []Facts{filmed}, Modified: at}, "2023-01-06T01:19:07+01:00 camera assumed"},
		"a video named in local time":    {Evidence{Name: "VID_20230105_160907.mp4", File: filmed}, "2023-01-05T16:09:07-08:00 camera derived"},
		"a corrected date":               {Evidence{File: shot(picnic), Sidecars: append(dated("1987-06-05T10:11:12"), placeless)}, "1987-06-05T10:11:12+01:00 xmp_sidecar assumed"},
		"a repeated date loses nothing":  {Evidence{File: shot(picnic), Sidecars: dated("2023-01-05T16:09:07")}, "2023-01-05T16:09:07.25-08:00 xmp_sidecar stated"},
		"a repeated day loses nothing":   {Evidence{File: shot(picnic), Sidecars: dated("2023-01-05")}, "2023-01-05T16:09:07.25-08:00 camera stated"},
		"an unset date":                  {Evidence{File: shot(picnic), Sidecars: dated("0000:00:00 00:00:00")}, "2023-01-05T16:09:07.25-08:00 camera stated"},
	} {
		testenv.Equal(t, name, told(Settle(c.Evidence, zones).Taken), c.want)
	}
}

func TestCamerasInDifferentZonesSortByTheTrueInstant(t *testing.T) {
	settled := func(hour, offset int) time.Time {
		p := synth.Photo{Taken: time.Date(2023, 6, 1, hour, 0, 0, 0, time.FixedZone("", offset*3600)), WithOffset: true}
		return Settle(Evidence{File: read(t, p.JPEG())}, Zones{}).Taken.Time
	}
	testenv.Equal(t, "from the phone's 14:00 to the camera's 13:00", settled(13, 0).Sub(settled(14, 2)), time.Hour)
}

func TestAnXMPSidecarOverrulesAndTakeoutFillsGaps(t *testing.T) {
	file := read(t, synth.Photo{Title: "Old", Rating: 1, Model: "Heron 2", People: []string{"Ivo Lark"}, Latitude: 1, Longitude: 2}.JPEG())
	f := Settle(Evidence{File: file, Sidecars: []Facts{sidecar(t, takeout), sidecar(t, regions)}}, Zones{})
	testenv.Equal(t, "facts", []any{f.Container, f.Width, f.Model, f.Title, f.Description, f.Rating, f.Favorite, f.Position, f.People},
		[]any{"jpg", 64, "Heron 2", "Café & quay", "At the café", 4, true, &Position{-34.5, -10.25}, []string{"Ada Vell", "Zoë Marsh", "Tom Reed", "Ivo Lark"}})
}

func TestAPositionOfZeroIsNoPlace(t *testing.T) {
	// Any smaller fraction is written as zero.
	testenv.Equal(t, "in EXIF", read(t, synth.Photo{Latitude: 1e-9}.JPEG()).Position, nil)
	testenv.Equal(t, "in XMP", sidecar(t, xmpOf(`exif:GPSLatitude="0,0.0N" exif:GPSLongitude="0,0.0E"`, "")).Position, nil)
}
