package tagwrite_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format/av/avtest"
	"github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/tagwrite"
	"github.com/alcove-library/alcove/internal/format/video"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

const olderPackage = `<?xml version="1.0" encoding="ISO-8859-1"?>
<package xmlns="http://www.idpf.org/2007/opf" version="2.0" unique-identifier="own">
  <metadata>
    <title xmlns="http://purl.org/dc/elements/1.1/">Ebb</title>
    <!-- by hand -->
    <identifier xmlns="http://purl.org/dc/elements/1.1/" id="own">urn:isbn:9780306406157</identifier>
    <meta name="shelf" content="caf` + "\xe9" + `"/>
  </metadata>
</package>`

const newerPackage = `<package xmlns="http://www.idpf.org/2007/opf" xmlns:d="http://purl.org/dc/elements/1.1/" version="3.0">
  <metadata>
    <d:title id="sub">A Tale</d:title>
    <d:title id="t">Ebb</d:title>
    <meta refines="#t" property="title-type">main</meta>
    <d:creator id="a">Ben Reed</d:creator>
    <meta refines="#a" property="file-as">Reed, Ben</meta>
    <d:creator id="b">Cy Dunn</d:creator>
    <meta refines="#b" property="file-as">Dunn, Cy</meta>
  </metadata>
</package>`

func book(t testing.TB, description string, more ...string) []byte {
	return readertest.Zip(t, append([]string{"mimetype", "application/epub+zip", "META-INF/container.xml",
		`<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>`, "book.opf", description}, more...)...)
}

func entryOf(t *testing.T, archive []byte, name string) string {
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	testenv.Must(t, err)
	entry, err := reader.Open(name)
	testenv.Must(t, err)
	text, err := io.ReadAll(entry)
	testenv.Must(t, err)
	return string(text)
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if absent, without := strings.CutPrefix(part, "no "); strings.Contains(text, absent) == without {
			t.Errorf("want %q in %.1500q", part, text)
		}
	}
}

func TestABookKeepsItsOwnIdentifierAndWhatIsSaidOfThoseWhoStay(t *testing.T) {
	older := mustRetag(t, book(t, olderPackage), tagwrite.Edit{isbn: {"9783161484100"}, author: {"Di Vale"}})
	contains(t, entryOf(t, older, "book.opf"), `id="own">urn:isbn:9780306406157<`, "<!-- by hand -->", "café", `encoding="UTF-8"`,
		`xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:opf="http://www.idpf.org/2007/opf" opf:role="aut">Di Vale<`)
	newer := mustRetag(t, book(t, newerPackage), tagwrite.Edit{tagwrite.Title: {"Flood"}, author: {"Di Vale", "Cy Dunn"}})
	contains(t, entryOf(t, newer, "book.opf"), `<d:title id="t">Flood</d:title>`, "A Tale", "Dunn, Cy", "no Reed", `<d:creator id="creator-1">Di Vale<`)
}

func TestComicInfoKeepsCraftsLinksAndTheOrderOfItsSchema(t *testing.T) {
	comic := readertest.Zip(t, "1.jpg", string(picture), "ComicInfo.xml",
		"<ComicInfo><Series>Shores</Series><Inker>Di Vale, Ed Fox</Inker><Web>https://example.org/1</Web><Mine>x</Mine></ComicInfo>")
	written := mustRetag(t, comic, tagwrite.Edit{tagwrite.Title: {"Flood"}, illustrator: {"Di Vale", "Gus Hale"}, wikidata: {"Q42"}})
	testenv.Equal(t, "ComicInfo", entryOf(t, written, "ComicInfo.xml"), "<ComicInfo><Title>Flood</Title><Series>Shores</Series><Penciller>Gus Hale</Penciller>"+
		"<Inker>Di Vale</Inker><Web>https://example.org/1 https://www.wikidata.org/wiki/Q42</Web><Mine>x</Mine></ComicInfo>")
}

func TestEachVersionOfID3KeepsFramesThatAlcoveDoesNotKnow(t *testing.T) {
	whole := synthetic()["mp3"]
	sound := string(whole[10+int(whole[8])<<7+int(whole[9]):])
	frame := func(id, flags, content string) string {
		return id + avtest.BE(len(id), int64(len(content))) + flags + content
	}
	tagged := func(version, flags byte, frames string) []byte {
		return []byte("ID3" + string([]byte{version, 0, flags, 0, 0, byte(len(frames) >> 7), byte(len(frames) & 0x7f)}) + frames + sound)
	}
	long := strings.Repeat("secret", 40)
	for name, file := range map[string][]byte{
		"2.2":                 tagged(2, 0, frame("TT2", "", "\x00Ebb")+frame("TRK", "", "\x003/12")+frame("XYZ", "", long)),
		"2.3, unsynchronised": tagged(3, 0x80, frame("TRCK", "\x00\x00", "\x003/12")+strings.Replace(frame("PRIV", "\x00\x00", long+"\xff\xe0"), "\xff", "\xff\x00", 1)),
		"2.3, extended":       tagged(3, 0x40, "\x00\x00\x00\x06"+avtest.Zeros(6)+frame("TRCK", "\x00\x00", "\x003/12")+frame("PRIV", "\x00\x00", long)),
		"2.4, by iTunes":      tagged(4, 0, frame("PRIV", "\x00\x00", long)+frame("TRCK", "\x00\x00", "\x003/12")),
	} {
		t.Run(name, func(t *testing.T) {
			written := mustRetag(t, file, tagwrite.Edit{tagwrite.Title: {"Marée"}, tagwrite.Position: {"4"}, narrator: {"Zoë Ash", "Di Vale"}})
			contains(t, string(written), string(file[:4]), long, "4/12", sound)
		})
	}

	old := []byte(sound + "TAG" + "Ebb" + avtest.Zeros(27) + "Ada" + avtest.Zeros(27+30) + "1999" + avtest.Zeros(30) + "\x50")
	written := string(mustRetag(t, old, tagwrite.Edit{tagwrite.Title: {"Flood"}}))
	contains(t, written, "TAGFlood\x00", "no Ebb", "\x03Ada", "\x031999", "\x03Folk")
}

// long is a recording whose sound is zeros that take no memory.
type long struct {
	head []byte
	size int64
}

func (l long) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	copy(p, l.head[min(offset, int64(len(l.head))):])
	return len(p), nil
}

func TestALongAudiobookKeepsItsCustomFieldsAndIsNeverHeldInMemory(t *testing.T) {
	const mediaBytes = 48 << 20
	custom := avtest.Freeform("MY_SHELF", "attic") + avtest.Item("xid ", 1, "vendor:isbn:1")
	head := avtest.Movie("soun", avtest.Box("mp4a", avtest.Zeros(28)), avtest.Item("\xa9nam", 1, "Ebb"), custom) + avtest.BE(4, 1) + "mdat" + avtest.BE(8, mediaBytes+16)
	original := long{[]byte(head), int64(len(head)) + mediaBytes}
	readertest.AllocatesAtMost(t, 8, func() {
		opened, err := tagwrite.Open(original, original.size)
		testenv.Must(t, err)
		planned, err := opened.Retag(tagwrite.Edit{tagwrite.Title: {"Flood"}, narrator: {"Di Vale"}})
		testenv.Must(t, err)
		var copied start
		size, err := planned.WriteTo(&copied)
		testenv.Must(t, err)
		contains(t, string(copied), custom, "Flood", "Di Vale", "no Ebb")
		testenv.Must(t, planned.Verify(long{copied, size}, size))
	})
}

// start keeps the first write.
type start []byte

func (s *start) Write(p []byte) (int, error) {
	if *s == nil {
		*s = slices.Clone(p)
	}
	return len(p), nil
}

func TestOtherProgramsReadTheSameStreamsAndCanSeek(t *testing.T) {
	files, edit := encoded(t), tagwrite.Edit{tagwrite.Title: {"Marée 海"}, tagwrite.Description: {strings.Repeat("Water. ", 20_000) + "End."}}
	folder := t.TempDir()
	var originals, copies []string
	for name, file := range files {
		written := mustRetag(t, file, edit)
		originals, copies = append(originals, save(t, folder, "before."+name, file)), append(copies, save(t, folder, "after."+name, written))
		if strings.HasSuffix(name, "mkv") {
			before, err := readertest.From(video.KeyFrames, file)
			testenv.Must(t, err)
			after, err := readertest.From(video.KeyFrames, written)
			testenv.Must(t, err)
			readertest.Equal(t, name+" key frames", after, before)
		}
	}
	for _, options := range [][]string{nil, {"-ss", "1.2"}} {
		hashes, report := streamHashes(t, slices.Concat(originals, copies), options...)
		readertest.Equal(t, "streams", hashes[len(originals):], hashes[:len(originals)])
		for _, one := range report[len(originals):] {
			contains(t, one, "Marée 海", "Ada", "no Ebb")
		}
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	files := encoded(t)
	cut := func(name string) []byte { return files[name][:len(files[name])-300] }
	flipped := slices.Clone(files["ogg"])
	flipped[len(flipped)-5] ^= 1
	for name, c := range map[string]struct {
		file []byte
		why  string
	}{
		"text":           {[]byte("not media at all"), "does not write"},
		"cut MKV":        {cut("mkv"), "cut short"},
		"cut M4A":        {cut("front.m4a"), "cut short"},
		"cut Opus":       {cut("opus"), "cut short"},
		"damaged Ogg":    {flipped, "damaged"},
		"chained Ogg":    {slices.Concat(files["ogg"], files["opus"]), "several streams"},
		"fragmented MP4": {slices.Concat(files["front.m4a"], []byte(avtest.Box("moof"))), "fragmented"},
		"signed EPUB":    {book(t, newerPackage, "META-INF/signatures.xml", "<signatures/>"), "signed"},
		"ill-formed OPF": {book(t, strings.Replace(newerPackage, "Ebb", "Ebb & Flow", 1)), "well-formed"},
		"EPUB with DRM": {book(t, newerPackage, "1.xhtml", "x", "META-INF/encryption.xml",
			`<encryption><EncryptedData><CipherReference URI="1.xhtml"/></EncryptedData></encryption>`), "DRM"},
		"two ComicInfos": {readertest.Zip(t, "1.jpg", string(picture), "ComicInfo.xml", "<ComicInfo/>", "a/comicinfo.xml", "<ComicInfo/>"), "twice"},
	} {
		_, _, err := retag(c.file, tagwrite.Edit{tagwrite.Title: {"Flood"}})
		if !errors.As(err, new(tagwrite.Refusal)) || !strings.Contains(err.Error(), c.why) {
			t.Errorf("%s: %v, want a refusal with %q", name, err, c.why)
		}
	}
}

func TestAnOldTagAtTheEndLosesNothingThatWasNotEdited(t *testing.T) {
	whole := synthetic()["mp3"]
	sound := string(whole[10+int(whole[8])<<7+int(whole[9]):])
	const inRussian = "\xca\xe8\xed\xee \xe8 \xe4\xf0\xf3\xe7\xfc\xff"
	v1 := "TAGEbb" + avtest.Zeros(27) + inRussian + avtest.Zeros(30-len(inRussian)+30) + "1999" + avtest.Zeros(30) + "\x50"
	contains(t, string(mustRetag(t, []byte(sound+v1), tagwrite.Edit{tagwrite.Year: {"1987"}})), inRussian, "1987\x00", "no 1999")

	// ffmpeg hashes all of such a tail as sound.
	tail := "APETAGEX\xd0\x07\x00\x00\x20" + avtest.Zeros(19) + v1
	contains(t, string(mustRetag(t, []byte(sound+tail), tagwrite.Edit{tagwrite.Title: {"Flood"}})), "Flood", sound+tail)
}

func TestABookKeepsItsOtherSeriesAndTheKeyToItsFonts(t *testing.T) {
	// Its unique identifier names nothing, so readers key the fonts to the first.
	text := strings.NewReplacer(`version="3.0"`, `version="3.0" unique-identifier="gone"`, "<metadata>", `<metadata><d:identifier>urn:uuid:1</d:identifier>
		<meta property="belongs-to-collection" id="s">Shores</meta><meta refines="#s" property="collection-type">series</meta>
		<meta property="belongs-to-collection" id="o">Sea Tales</meta><meta refines="#o" property="collection-type">series</meta>`).Replace(newerPackage)
	written := mustRetag(t, book(t, text), tagwrite.Edit{isbn: {"9783161484100"}, tagwrite.Position: {"2"}})
	contains(t, entryOf(t, written, "book.opf"), "<metadata><d:identifier>urn:uuid:1<", "9783161484100", `id="o">Sea Tales<`, `refines="#o"`)
}

func TestAMatroskaTagKeepsItsTranslations(t *testing.T) {
	element := func(id, body string) string { return id + "\x01" + avtest.BE(7, int64(len(body))) + body }
	summary := func(language, text string) string {
		return element("\x67\xc8", element("\x45\xa3", "SUMMARY")+element("\x44\x7a", language)+element("\x44\x87", text))
	}
	// The tags go where ffmpeg has left room for cues.
	file, tags := slices.Clone(encoded(t)["front.mkv"]), element("\x12\x54\xc3\x67", element("\x73\x73", element("\x63\xc0", "")+summary("eng", "Water.")+summary("fre", "De l'eau.")))
	beforeClusters, _, _ := bytes.Cut(file, []byte("\x1f\x43\xb6\x75"))
	void := bytes.LastIndex(beforeClusters, []byte("\xec\x01\x00\x00\x00\x00\x00"))
	room := int(file[void+7])<<8 + int(file[void+8])
	copy(file[void:], tags+element("\xec", avtest.Zeros(room-len(tags))))
	contains(t, string(mustRetag(t, file, tagwrite.Edit{tagwrite.Description: {"The sea."}})), "The sea.", "De l'eau.", "no Water.")
}
