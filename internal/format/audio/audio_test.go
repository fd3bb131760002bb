package audio

import (
	"bytes"
	"encoding/base64"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av/asf"
	"github.com/alcove-library/alcove/internal/format/av/avtest"
)

func xingFrame(frames int64) string {
	return headerFrame("Xing" + avtest.BE(4, 3) + avtest.BE(4, frames) + avtest.BE(4, 96*frames))
}

func TestDuration(t *testing.T) {
	wav := "RIFF" + avtest.Zeros(4) + "WAVEfmt " + avtest.LE(4, 16) + "\x01\x00\x01\x00" + avtest.LE(4, 8000) + avtest.LE(4, 8000) + "\x01\x00\x08\x00data"
	for name, c := range map[string]struct {
		file    string
		seconds float64
	}{
		"constant rate, less its tags": {mp3Frames(500) + apeTag(apeItem("Notes", 0, strings.Repeat("x", 9000))) + id3v1("", "", 0, 0), 500 * mp3FrameSeconds},
		"junk before the first frame":  {"junk\xff\xfb\x90junk" + mp3Frames(500), 500 * mp3FrameSeconds},
		"padding beyond the tag":       {id3Tag(3, 0) + avtest.Zeros(50_000) + mp3Frames(500), 500 * mp3FrameSeconds},
		"Xing, in a file cut short":    {xingFrame(10_000) + mp3Frames(5), 10_000 * mp3FrameSeconds},
		"Xing, in files joined up":     {xingFrame(1000) + mp3Frames(4999), 5000 * mp3FrameSeconds},
		"VBRI":                         {headerFrame("VBRI"+avtest.Zeros(6)+avtest.BE(4, 1<<20)+avtest.BE(4, 2000)) + mp3Frames(5), 2000 * mp3FrameSeconds},
		"FLAC header alone":            {flacFile(), 10},
		"Opus, less its pre-skip":      {opusFile(), 10},
		"WAV that was never finished":  {wav + avtest.LE(4, math.MaxUint32) + avtest.Zeros(16_000), 2},
		"WAV with a length of nothing": {wav + avtest.Zeros(4+16_000), 2},
		"Monkey's Audio 3.97": {
			"MAC " + avtest.LE(2, 3970) + avtest.Zeros(4) + avtest.LE(2, 2) + avtest.LE(4, 44100) + avtest.Zeros(8) + avtest.LE(4, 2) + avtest.LE(4, 146_088), 10,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := reader.MustRead(t, []byte(c.file)).DurationSeconds; math.Abs(got-c.seconds) > 0.001 {
				t.Errorf("duration = %v, want %v", got, c.seconds)
			}
		})
	}
}

// filesWithCover builds files that hold a back cover, then front, then a title.
func filesWithCover(front string) map[string]string {
	encoded := func(pictureType int64, data string) string {
		return "METADATA_BLOCK_PICTURE=" + base64.StdEncoding.EncodeToString([]byte(pictureBlock(pictureType, data)))
	}
	sound := xingFrame(2000) + mp3Frames(2000)
	back, title := frame4("APIC", 0, "\x00image/jpeg\x00\x04\x00back"), text4("TIT2", "Tide")
	apic := "\x01image/jpeg\x00\x03\xff\xfe" + avtest.Wide("Front") + front
	return map[string]string{
		"ID3":                id3Tag(4, 0, back, frame4("APIC", 0, apic), title) + sound,
		"ID3 unsynchronised": id3Tag(4, 0, back, frame4("APIC", 0x02, unsynchronised(apic)), title) + sound,
		"APE":                sound + apeTag(apeItem("Cover Art (Back)", 2, "b.jpg\x00back"), apeItem("Cover Art (Front)", 2, "f.jpg\x00"+front), apeItem("Title", 0, "Tide")),
		"FLAC":               flacFile(flacBlock(6, pictureBlock(4, "back")), flacBlock(6, pictureBlock(3, front)), flacBlock(4, comments("TITLE=Tide"))),
		"Opus":               opusFile(encoded(4, "back"), encoded(3, front), "TITLE=Tide"),
		"MP4":                m4aFile("mp4a", avtest.Item("covr", 13, front), avtest.Item("\xa9nam", 1, "Tide")),
	}
}

func noise(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
}

func TestFrontCoverIsSteppedOverUntilAskedFor(t *testing.T) {
	front := noise(1 << 20)
	for name, file := range filesWithCover(string(front)) {
		disk := avtest.DiskOf([]byte(file))
		got, err := Read(disk, disk.Size)
		if err != nil || got.Title != "Tide" || !got.HasCover || disk.BytesRead > len(front)/8 {
			t.Errorf("%s: title %q, cover %v, %v, after reading %d bytes", name, got.Title, got.HasCover, err, disk.BytesRead)
		}
		if cover, err := Cover(disk, disk.Size); !bytes.Equal(cover, front) {
			t.Errorf("%s: a cover of %d bytes, %v", name, len(cover), err)
		}
	}
}

// ordinaryTracks builds what most of a library is made of.
func ordinaryTracks() map[string]string {
	frames := text4("TIT2", "The Ferry") + text4("TPE1", "Ada Quill") + text4("TPE2", "Ada Quill") + text4("TALB", "Low Tide") +
		text4("TRCK", "3") + text4("TDRC", "2016") + text4("TCON", "Folk")
	fields := flacBlock(4, comments("TITLE=The Ferry", "ARTIST=Ada Quill", "ALBUMARTIST=Ada Quill", "ALBUM=Low Tide", "TRACKNUMBER=3", "DATE=2016", "GENRE=Folk"))
	cover, sound := string(noise(100_000)), xingFrame(2000)+mp3Frames(2000)
	return map[string]string{
		"mp3":        id3Tag(4, 0, frames, avtest.Zeros(256)) + sound,
		"mp3+cover":  id3Tag(4, 0, frames, frame4("APIC", 0, "\x00image/jpeg\x00\x03\x00"+cover), avtest.Zeros(256)) + sound,
		"flac":       flacFile(fields) + sound,
		"flac+cover": flacFile(fields, flacBlock(6, pictureBlock(3, cover))) + sound,
	}
}

func TestOrdinaryTracksCostFewReads(t *testing.T) {
	tracks := ordinaryTracks()
	for name, allowed := range map[string]int{"mp3": 2, "mp3+cover": 3, "flac": 1, "flac+cover": 2} {
		disk := avtest.DiskOf([]byte(tracks[name]))
		if _, err := Read(disk, disk.Size); err != nil || disk.Reads > allowed || disk.BytesRead > allowed*4096 {
			t.Errorf("%s: %d reads of %d bytes, %v; want %d", name, disk.Reads, disk.BytesRead, err, allowed)
		}
	}
}

func TestOtherBytesAreRefusedCheaply(t *testing.T) {
	random := noise(1 << 20)
	files := [][]byte{nil, []byte("ID3 is a kind of tag"), bytes.Repeat([]byte{0xff}, 1<<16), []byte("\xff\xfe" + avtest.Wide(strings.Repeat("Text. ", 900)))}
	for start := 0; start < len(random)/2; start += 2048 {
		files = append(files, random[start:])
	}
	for i, file := range files {
		disk := avtest.DiskOf(file)
		if _, err := Read(disk, disk.Size); !errors.Is(err, format.ErrUnknownFormat) || disk.Reads > 3 {
			t.Errorf("file %d: %v after %d reads", i, err, disk.Reads)
		}
	}
}

func TestRefusals(t *testing.T) {
	const gigabyte = 1 << 30
	hugeItem := avtest.BE(4, 0) + "moov" + avtest.BE(4, 0) + "meta" + avtest.BE(4, 0) + avtest.BE(4, 0) + "ilst" + avtest.BE(4, 0) + "\xa9nam" + avtest.BE(4, 1<<29) + "data"
	for name, c := range map[string]struct {
		start, end string
		size       int64
		want       error
	}{
		"ID3 of 200 MB":       {"ID3\x03\x00\x80" + syncsafe(200<<20), "", gigabyte, format.ErrOverLimit},
		"ID3 that inflates":   {mp3With(4, 0, frame4("TIT2", 0x08, deflated(avtest.Zeros(format.MaxDocumentBytes+1)))), "", 0, format.ErrOverLimit},
		"APE of 200 MB":       {mp3Frames(9), apeFooter(200<<20, 1), gigabyte, format.ErrOverLimit},
		"MP4 title of 512 MB": {avtest.FileType + hugeItem, "", gigabyte, format.ErrOverLimit},
		"ASF of 200 MB":       {asf.Magic + avtest.Zeros(8) + avtest.LE(8, 200<<20), "", gigabyte, format.ErrOverLimit},
		"cut inside ID3":      {mp3With(4, 0, text4("TIT2", "The Ferry"))[:20], "", 0, format.ErrDamaged},
		"ID3 before no audio": {id3Tag(4, 0, text4("TIT2", "The Ferry")), "", 5000, format.ErrDamaged},
		"cut inside FLAC":     {flacFile()[:30], "", 0, format.ErrDamaged},
		"cut inside Ogg":      {opusFile()[:40], "", 0, format.ErrDamaged},
		"Audible's DRM":       {m4aFile("aavd"), "", 0, format.ErrProtected},
	} {
		disk := &avtest.Disk{Size: max(c.size, int64(len(c.start))), Parts: map[int64][]byte{0: []byte(c.start)}}
		disk.Parts[disk.Size-int64(len(c.end))] = []byte(c.end)
		var err error
		if allocated := avtest.Allocated(func() { _, err = Read(disk, disk.Size) }); !errors.Is(err, c.want) || allocated > 1<<20 {
			t.Errorf("%s: %v after allocating %d bytes; want %v", name, err, allocated, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, tagging := range taggings {
		f.Add([]byte(tagging.file))
	}
	f.Add([]byte(filesWithCover("front")["Opus"]))
	f.Add([]byte("MAC " + avtest.LE(4, 3990) + avtest.LE(4, 12) + strings.Repeat("\x01", 24) + apeTag(apeItem("Cover Art (Front)", 2, "a\x00b"))))
	if avtest.CanSeed() {
		for _, encoding := range encodings {
			f.Add(avtest.Load(f, avtest.Encode(f, encoding.name, encoding.arguments+tags+" -t 0.1")))
		}
	}
	f.Fuzz(reader.CheckSound)
}

func BenchmarkRead(b *testing.B) {
	tracks := ordinaryTracks()
	for _, name := range []string{"mp3", "mp3+cover", "flac", "flac+cover"} {
		b.Run(name, func(b *testing.B) {
			file := strings.NewReader(tracks[name])
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(file, file.Size()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
