package comic_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/comic"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
)

// The comics and people in these tests are invented.

const info = `<ComicInfo><Title>Low Tide</Title><Series>Harbour Watch</Series><Number>1.5</Number>
<Writer>Ines Marlow</Writer><PageCount>99</PageCount></ComicInfo>`

type packer func(t testing.TB, namesAndContents ...string) []byte

func packers() map[string]packer {
	return map[string]packer{"cbz": rt.Zip, "cbr": rt.RAR, "cb7": rt.SevenZip}
}

func issue(t testing.TB, pack packer) []byte {
	return pack(t, "x/10.png", rt.Picture(t, 3), "x/2.PNG", rt.Picture(t, 2), "x/comicinfo.xml", info, "x/1.jpg", rt.Picture(t, 1),
		"__MACOSX/x/0.png", "litter", "x/._0.png", "litter", "x/0.svg", "<svg/>", "x/Thumbs.db", "litter")
}

func page(file []byte, number int) (picture, mimeType string, err error) {
	stream, mimeType, err := comic.Page(bytes.NewReader(file), int64(len(file)), number)
	if err != nil {
		return "", "", err
	}
	defer stream.Close()
	b, err := io.ReadAll(stream)
	return string(b), mimeType, err
}

func TestSamples(t *testing.T) {
	rt.CheckSamples(t, comic.Read, func(t *testing.T, file []byte, facts format.Facts) {
		cover, err := rt.From(comic.Cover, file)
		rt.Must(t, err)
		for number := 1; number <= facts.Pages; number++ {
			picture, _, err := page(file, number)
			rt.Must(t, err)
			if number == 1 && picture != string(cover) {
				t.Error("the cover is not the first page")
			}
		}
	}, ".cbz", ".cbr", ".cb7")
}

func TestEveryContainer(t *testing.T) {
	for container, pack := range packers() {
		t.Run(container, func(t *testing.T) {
			file := issue(t, pack)
			facts, err := rt.From(comic.Read, file)
			rt.Must(t, err)
			rt.Equal(t, "facts", facts, format.Facts{
				Container: container, Title: "Low Tide", Series: "Harbour Watch", Position: new(1.5), Pages: 3, HasCover: true,
				Credits: []format.Credit{{Role: format.Author, Name: "Ines Marlow"}},
			})
			cover, err := rt.From(comic.Cover, file)
			rt.Must(t, err)
			rt.Equal(t, "cover", string(cover), rt.Picture(t, 1))
			for number := 1; number <= 3; number++ {
				picture, mimeType, err := page(file, number)
				rt.Must(t, err)
				rt.Equal(t, "page", []string{picture, mimeType}, []string{rt.Picture(t, number), "image/png"})
			}
			for _, number := range []int{-1, 0, 4} {
				_, _, err := page(file, number)
				rt.Is(t, "page out of range", err, comic.ErrNoSuchPage)
			}
			rt.CheckTruncations(t, comic.Read, file)
			rt.CheckDiskErrors(t, comic.Read, file)
		})
	}
}

func TestPageOrder(t *testing.T) {
	want := []string{
		"_cover.png", "01.png", "01-a.png", "01b.png", "2.png", "010.png", "99999999999999999999999.png", "page 3.png", "Page 20.png", "zz.png",
		"Chapter 1/9.png", "Chapter 1/10.png", "Chapter 1.5/1.png", "Chapter 2/1.png", "chapter 10/1.png",
	}
	var entries []string
	for i, name := range slices.Backward(want) {
		entries = append(entries, name, rt.Picture(t, i+1))
	}
	file := rt.Zip(t, entries...)
	for i, name := range want {
		if picture, _, err := page(file, i+1); err != nil || picture != rt.Picture(t, i+1) {
			t.Errorf("page %d is not %s (error %v)", i+1, name, err)
		}
	}
}

func TestBrokenComicInfoDoesNotCostThePages(t *testing.T) {
	for document, title := range map[string]string{"": "", "\x00\x01": "", info[:50]: "Low Tide"} {
		facts, err := rt.From(comic.Read, rt.Zip(t, "ComicInfo.xml", document, "1.png", rt.Picture(t, 1)))
		rt.Must(t, err)
		rt.Equal(t, "facts", facts, format.Facts{Container: "cbz", Title: title, Pages: 1, HasCover: true})
	}
}

func TestMarkupNamedAsAPictureIsNeverServed(t *testing.T) {
	file := rt.Zip(t, "1.jpg", "<html><body>This page could not be downloaded.</body></html>")
	_, _, err := page(file, 1)
	rt.Is(t, "page", err, format.ErrDamaged)
	_, err = rt.From(comic.Cover, file)
	rt.Is(t, "cover", err, format.ErrDamaged)
}

// withLastRecord edits the last record in a ZIP archive's list of entries.
func withLastRecord(file []byte, edit func(record []byte)) []byte {
	edit(file[bytes.LastIndex(file, []byte("PK\x01\x02")):])
	return file
}

func TestEncryptedPagesComeWithWhatIsKnown(t *testing.T) {
	file := withLastRecord(rt.Zip(t, "ComicInfo.xml", info, "1.png", rt.Picture(t, 1)), func(record []byte) { record[8] |= 1 })
	facts, err := rt.From(comic.Read, file)
	rt.Is(t, "reading", err, format.ErrProtected)
	rt.Equal(t, "facts", []any{facts.Title, facts.Pages, facts.HasCover}, []any{"Low Tide", 1, false})
	_, _, err = page(file, 1)
	rt.Is(t, "page", err, format.ErrProtected)
}

func TestRefusals(t *testing.T) {
	picture := rt.Picture(t, 1)
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":         {nil, format.ErrUnknownFormat},
		"picture":       {[]byte(picture), format.ErrUnknownFormat},
		"no pictures":   {rt.Zip(t, "a.txt", "a"), format.ErrUnknownFormat},
		"EPUB":          {rt.Zip(t, "mimetype", "", "a.opf", "", "1.png", picture), format.ErrUnknownFormat},
		"Word document": {rt.Zip(t, "[Content_Types].xml", "", "word/media/1.png", picture), format.ErrUnknownFormat},
		"huge page": {
			withLastRecord(rt.Zip(t, "1.png", picture), func(record []byte) { binary.LittleEndian.PutUint32(record[24:], 1<<30+1) }),
			format.ErrOverLimit,
		},
		"huge ComicInfo": {rt.Zip(t, "1.png", picture, "ComicInfo.xml", strings.Repeat(" ", format.MaxDocumentBytes+1)), format.ErrOverLimit},
	} {
		rt.AllocatesAtMost(t, 1, func() {
			_, err := rt.From(comic.Read, c.file)
			rt.Is(t, name, err, c.want)
		})
	}
}

func TestPageLongerThanDeclaredIsCutOff(t *testing.T) {
	file := withLastRecord(rt.Zip(t, "1.png", rt.Picture(t, 1)+strings.Repeat("\x00", 32<<20)), func(record []byte) {
		binary.LittleEndian.PutUint32(record[24:], 10_000)
	})
	rt.AllocatesAtMost(t, 1, func() {
		_, _, err := page(file, 1)
		rt.Is(t, "page", err, format.ErrDamaged)
	})
}

func TestTooManyEntries(t *testing.T) {
	var entries []string
	for i := range 3 * format.MaxArchiveEntries {
		entries = append(entries, fmt.Sprint(i, ".png"), "x")
	}
	for container, pack := range packers() {
		file := pack(t, entries...)
		rt.AllocatesAtMost(t, 100, func() {
			_, err := rt.From(comic.Read, file)
			rt.Is(t, container, err, format.ErrOverLimit)
		})
	}
}

func FuzzRead(f *testing.F) {
	for _, pack := range packers() {
		f.Add(issue(f, pack))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		facts, err := rt.From(comic.Read, file)
		rt.CheckOutcome(t, facts, err)
		if err == nil {
			_, _, err = page(file, facts.Pages)
			rt.CheckOutcome(t, nil, err)
		}
	})
}
