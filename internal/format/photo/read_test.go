package photo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av/avtest"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func read[T string | []byte](t *testing.T, file T) Facts {
	t.Helper()
	facts, err := readertest.From(Read, []byte(file))
	testenv.Must(t, err)
	return facts
}

func told(m Moment) string {
	if m.IsZero() {
		return ""
	}
	if m.Zone == WallOnly {
		return m.Time.Format("2006-01-02T15:04:05.999") + " " + string(m.Source)
	}
	return fmt.Sprint(m.Time.Format(time.RFC3339Nano), " ", m.Source, " ", m.Zone)
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	pixels := []byte(plainJPEG(40, 30))
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.StringMatching(`[A-Zé猫<&"]{1,6}( [a-z]{1,6})?x`)
		names := rapid.SliceOfNDistinct(text, 1, 3, strings.ToLower)
		zone := time.FixedZone("", 3600*rapid.IntRange(-12, 14).Draw(r, "offset"))
		p := synth.Photo{
			Taken: time.UnixMilli(rapid.Int64Range(1e11, 2e12).Draw(r, "time")).In(zone), WithOffset: true,
			Orientation: raster.Orientation(rapid.IntRange(1, 8).Draw(r, "orientation")),
			Latitude:    float64(rapid.IntRange(-90, 89).Draw(r, "north")) + 0.25, Longitude: float64(rapid.IntRange(-180, 180).Draw(r, "east")),
			Model: text.Draw(r, "model"), Lens: text.Draw(r, "lens"), Title: text.Draw(r, "title"), Description: text.Draw(r, "description"),
			Keywords: names.Draw(r, "keywords"), People: names.Draw(r, "people"), Rating: rapid.IntRange(-1, 5).Draw(r, "rating"),
			ExposureSeconds: 0.004, Aperture: 1.8, ISO: 200, FocalLengthMM: 4.25, ContentID: "A-LONG-IDENTIFIER", Motion: []byte(clip),
		}
		file := p.Tag(pixels)
		want := Facts{
			Container: "jpg", MIMEType: "image/jpeg", Orientation: p.Orientation, Position: &Position{p.Latitude, p.Longitude},
			Taken: Moment{Time: p.Taken, Source: FromCamera, Zone: ZoneStated}, Make: "Apple", Model: p.Model, Lens: p.Lens,
			ExposureSeconds: 0.004, Aperture: 1.8, ISO: 200, FocalLengthMM: 4.25, ContentID: p.ContentID,
			Title: p.Title, Description: p.Description, Keywords: p.Keywords, People: p.People, Rating: p.Rating,
			Motion: Section{int64(len(file) - len(clip)), length(clip)},
		}
		want.Width, want.Height = p.Orientation.Size(40, 30)
		readertest.Equal(t, "facts", read(t, file), want)
	})
}

func TestEachContainerGivesItsMetadataAndSurvivesDamage(t *testing.T) {
	plain := func(file io.ReaderAt, size int64) (format.Facts, error) {
		_, err := Read(file, size)
		return format.Facts{}, err
	}
	for name, file := range containers() {
		facts := read(t, file)
		container, _, _ := strings.Cut(name, ",")
		testenv.Equal(t, name, []any{facts.Container, facts.Width, facts.Height, facts.Model, facts.Title, told(facts.Taken)},
			[]any{container, 30, 40, "Heron 2", "Picnic", "2023-01-05T16:09:07.25-08:00 camera stated"})
		readertest.CheckTruncations(t, plain, []byte(file))
		readertest.CheckDiskErrors(t, plain, []byte(file))
	}
}

func TestARawFileIsShownByItsLargestOrdinaryJPEG(t *testing.T) {
	for container, file := range rawFiles() {
		facts := read(t, file)
		testenv.Equal(t, container, []any{facts.Container, facts.Raw, facts.Preview.Offset, facts.Width, facts.Height}, []any{container, true, int64(1000), 30, 40})
		if preview := file[1000:][:facts.Preview.Length]; !strings.HasSuffix(preview, "\xff\xd9") {
			t.Errorf("%s: the preview does not end as a JPEG", container)
		}
	}
}

func TestAHEIFIsTurnedByItsOwnPropertiesOrElseByEXIF(t *testing.T) {
	turn, flip := func(n int64) string { return box("irot", be(1, n)) }, func(n int64) string { return box("imir", be(1, n)) }
	baked := "II*\x00" + le(4, 8) + directoryOf(0, tagOrientation, 6, tagDetails, 38) + directoryOf(0, tagPixelWidth, 30, tagPixelHeight, 40)
	for name, c := range map[string]struct {
		file string
		want raster.Orientation
	}{
		"both say it":          {heifOf(picnic.EXIF(), nil, turn(3)), 6},
		"only EXIF says it":    {heifOf(picnic.EXIF(), nil), 6},
		"they disagree":        {heifOf(picnic.EXIF(), nil, turn(0)), 1},
		"pixels turned since":  {heifOf([]byte(baked), nil), 1},
		"mirrored sideways":    {heifOf(nil, nil, flip(1)), 2},
		"turned, then flipped": {heifOf(nil, nil, turn(1), flip(0)), 5},
	} {
		testenv.Equal(t, name, read(t, c.file).Orientation, c.want)
	}
}

func TestTheVideoOfAMotionPhotoIsFound(t *testing.T) {
	block := le(2, 0) + le(2, 0xa30) + le(4, 16) + "MotionPhoto_Data" + clip
	directory := "SEFH" + le(4, 107) + le(4, 1) + le(2, 0) + le(2, 0xa30) + le(4, length(block)) + le(4, length(block))
	item := func(semantic string, size int) string {
		return fmt.Sprintf(`<rdf:li rdf:parseType="Resource"><Container:Item Item:Semantic="%s" Item:Length="%d"/></rdf:li>`, semantic, size)
	}
	listed := xmpOf(`GCamera:MotionPhoto="1"`, "<Container:Directory><rdf:Seq>"+item("Primary", 0)+item("GainMap", 4)+item("MotionPhoto", len(clip))+item("Depth", 5)+"</rdf:Seq></Container:Directory>")
	for name, file := range map[string]string{
		"Google":      withSegment(markerEXIF, xmpPrefix+string(listed)) + "gain" + clip + "depth",
		"Samsung":     plainJPEG(40, 30) + block + directory + le(4, length(directory)) + "SEFT",
		"HEIC":        heifOf(nil, listed) + box("mpvd", clip, box("sefd", "directory")),
		"unannounced": plainJPEG(40, 30) + clip,
	} {
		motion := read(t, file).Motion
		testenv.Equal(t, name, file[motion.Offset:][:motion.Length], clip)
	}
	testenv.Equal(t, "once an editor has dropped it", read(t, withSegment(markerEXIF, xmpPrefix+string(listed))).Motion, Section{})
}

func TestIPTCIsRead(t *testing.T) {
	var records string
	for _, record := range []string{"\x05Quay", "\x19boats", "\x19caf\xe9", "\x3719870605", "\x3c101112+0000"} {
		records += "\x1c\x02" + record[:1] + be(2, length(record)-1) + record[1:]
	}
	facts := read(t, withSegment(markerPhotoshop, "Photoshop 3.0\x008BIM\x04\x04\x00\x00"+be(4, length(records))+records))
	testenv.Equal(t, "facts", []any{facts.Title, facts.Keywords, told(facts.Taken)}, []any{"Quay", []string{"boats", "café"}, "1987-06-05T10:11:12 camera"})
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	for says, file := range map[string]string{
		"it is empty":                     "",
		"not in a format":                 "<svg onload='alert(1)'></svg>",
		"cut short before its picture":    plainJPEG(40, 30)[:60],
		"at most 250 megapixels":          "GIF89a" + le(2, 20_000) + le(2, 12_501),
		"names no picture":                heifOf(nil, nil)[:30],
		"holds only sound":                string(synth.MP4(format.Facts{}, nil, synth.Movie{Sound: synth.Tone(0.1, 220)})),
		"a tag block is larger than 64 M": pngOf("zTXtXML:com.adobe.xmp\x00\x00" + packed(make([]byte, format.MaxDocumentBytes+1))),
	} {
		if _, err := readertest.From(Read, []byte(file)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %s", err, says)
		}
	}
}

func TestAHomeVideoTellsWhenWhereAndWithWhat(t *testing.T) {
	const created = "-metadata creation_time=2023-01-06T00:09:07Z "
	for name, c := range map[string]struct{ options, taken, rest string }{
		"keys.mov": {created + "-movflags use_metadata_tags -metadata com.apple.quicktime.creationdate=2023-01-05T16:09:07-0800 " +
			"-metadata com.apple.quicktime.location.ISO6709=+37.5000-122.2500+010.000/ -metadata com.apple.quicktime.model=Heron " +
			"-metadata com.apple.quicktime.content.identifier=AB-12", "2023-01-05T16:09:07-08:00 camera stated", "&{37.5 -122.25} Heron AB-12"},
		"older.mov": {"-metadata location=+3730-12215/ -metadata model=Heron", "", "&{37.5 -122.25} Heron "},
		"plain.mp4": {created + "-metadata location=-37.5+122.25/", "2023-01-06T00:09:07Z camera utc", "&{-37.5 122.25}  "},
		"zero.mp4": {created + "-movflags use_metadata_tags -metadata location=+00.0000+000.0000/ -metadata com.samsung.android.utc_offset=+0900",
			"2023-01-06T09:09:07+09:00 camera stated", "<nil>  "},
		"plain.mkv": {created, "2023-01-06T00:09:07Z camera utc", "<nil>  "},
	} {
		facts := read(t, avtest.Load(t, avtest.Encode(t, name, "-f lavfi -i color=s=32x16:d=0.2 -c:v mpeg4 "+c.options)))
		testenv.Equal(t, name, []any{facts.IsVideo(), told(facts.Taken), fmt.Sprintf("%v %s %s", facts.Position, facts.Model, facts.ContentID)}, []any{true, c.taken, c.rest})
	}
}

type countingDisk struct {
	io.ReaderAt
	reads int
}

func (d *countingDisk) ReadAt(p []byte, offset int64) (int, error) {
	d.reads++
	return d.ReaderAt.ReadAt(p, offset)
}

func TestSamples(t *testing.T) {
	for line := range bytes.Lines(readertest.Sample(t, "expected.jsonl")) {
		var sample struct {
			Path, Kind string
			Expect     map[string]any
		}
		if testenv.Must(t, json.Unmarshal(line, &sample)); sample.Kind != "photos" {
			continue
		}
		file := readertest.Sample(t, sample.Path)
		disk := &countingDisk{ReaderAt: bytes.NewReader(file)}
		facts, err := Read(disk, int64(len(file)))
		testenv.Must(t, err)
		got := map[string]any{
			"width": float64(facts.Width), "height": float64(facts.Height), "duration_seconds": facts.DurationSeconds,
			"captured_at": facts.Taken.Time.Format("2006-01-02T15:04:05"), "camera_model": facts.Model,
		}
		if facts.Position != nil {
			got["latitude"], got["longitude"] = facts.Position.Latitude, facts.Position.Longitude
		}
		for key, want := range sample.Expect {
			if value, isNumber := got[key].(float64); !isNumber || math.Abs(value-want.(float64)) > 0.004 {
				testenv.Equal(t, sample.Path+" "+key, got[key], want)
			}
		}
		if most := map[bool]int{false: 8, true: 20}[facts.Raw]; disk.reads > most {
			t.Errorf("%s took %d reads", sample.Path, disk.reads)
		}
		if strings.Contains(sample.Path, "sg22") || strings.Contains(sample.Path, "isom") {
			if video, err := Read(facts.Motion.In(disk), facts.Motion.Length); err != nil || !video.IsVideo() {
				t.Errorf("%s: its video: %v", sample.Path, err)
			}
		}
	}
	testenv.Equal(t, "a turned video", read(t, readertest.Sample(t, "video/photoprism/quicktime-hvc1.mov")).Orientation, 6)
}

func FuzzRead(f *testing.F) {
	for _, files := range []map[string]string{containers(), rawFiles()} {
		for _, file := range files {
			f.Add([]byte(file[:min(len(file), 6000)]))
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		facts, err := readertest.From(Read, file)
		if err != nil && strings.Contains(err.Error(), "could not be read (") {
			t.Fatal(err)
		}
		checkFacts(t, facts, err)
		for _, section := range []Section{facts.Motion, facts.Preview} {
			if section.Offset < 0 || section.Offset+section.Length > int64(len(file)) {
				t.Fatalf("%v is outside the file", section)
			}
		}
	})
}

// checkFacts holds that whatever is read can be settled and stored.
func checkFacts(t *testing.T, facts Facts, err error) {
	readertest.CheckOutcome(t, facts, err)
	_, err = json.Marshal(Settle(Evidence{File: facts}, Zones{}))
	testenv.Must(t, err)
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"exif-samples/DSCN0010.jpg", "photoprism/Iceland-sRGB.jpg", "photoprism/iphone_15_pro.heic", "photoprism/canon_eos_6d.dng"} {
		b.Run(name, func(b *testing.B) {
			file := readertest.Sample(b, "photos/"+name)
			for b.Loop() {
				_, _ = readertest.From(Read, file)
			}
		})
	}
}
