package ebook_test

import (
	"bytes"
	"image"
	_ "image/gif"
	_ "image/jpeg"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/ebook"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
)

// The books and people in these tests are invented.

const container = `<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>`

func epub(t testing.TB, metadata, rest string, files ...string) []byte {
	return rt.Zip(t, append([]string{"mimetype", "application/epub+zip", "META-INF/container.xml", container,
		"OPS/book.opf", `<package><metadata><dc:title>The Salt Road</dc:title>` + metadata + `</metadata>` + rest + `</package>`}, files...)...)
}

func coveredEPUB(t testing.TB) []byte {
	return epub(t, `<dc:creator>Ines Marlow</dc:creator>`,
		`<manifest><item href="c.png" properties="cover-image"/></manifest>`, "OPS/c.png", rt.Picture(t, 3))
}

func TestSamples(t *testing.T) {
	rt.CheckSamples(t, ebook.Read, func(t *testing.T, file []byte, facts format.Facts) {
		cover, err := rt.From(ebook.Cover, file)
		if !facts.HasCover {
			rt.Is(t, "cover", err, format.ErrNoCover)
			return
		}
		rt.Must(t, err)
		_, _, err = image.Decode(bytes.NewReader(cover))
		rt.Must(t, err)
	}, ".epub", ".mobi", ".azw3", ".fb2")
}

func TestEPUBCoverIsFoundHoweverItIsNamed(t *testing.T) {
	picture := rt.Picture(t, 3)
	for name, c := range map[string]struct{ metadata, rest, stored string }{
		"EPUB 3":            {"", `<manifest><item href="a.png" properties="x cover-image"/></manifest>`, "OPS/a.png"},
		"EPUB 2":            {`<meta name="cover" content="i"/>`, `<manifest><item id="i" href="../a.png"/></manifest>`, "a.png"},
		"path for id":       {`<meta name="cover" content="a.png"/>`, `<manifest><item id="i" href="a.png"/></manifest>`, "OPS/a.png"},
		"percent-encoded":   {"", `<manifest><item href="a%20b.png" properties="cover-image"/></manifest>`, "OPS/a b.png"},
		"not encoded":       {"", `<manifest><item href="100% #1.png" properties="cover-image"/></manifest>`, "OPS/100% #1.png"},
		"case and form":     {"", `<manifest><item href="É.PNG" properties="cover-image"/></manifest>`, "OPS/e\u0301.png"},
		"page in the guide": {"", `<guide><reference type="cover" href="text/front.xhtml#top"/></guide>`, "OPS/a.png"},
		"by its name alone": {"", `<manifest><item href="Cover.png" media-type="image/png"/></manifest>`, "OPS/Cover.png"},
	} {
		file := epub(t, c.metadata, c.rest, "OPS/other.png", rt.Picture(t, 9), c.stored, picture,
			"OPS/text/front.xhtml", `<html><body><svg><image xlink:href="../a.png"/></svg></body></html>`)
		cover, err := rt.From(ebook.Cover, file)
		rt.Is(t, name, err, nil)
		rt.Equal(t, name, string(cover), picture)
	}
}

func TestEPUBWithAnAbsentCoverAndADoubledStylesheetIsRead(t *testing.T) {
	file := epub(t, `<meta name="cover" content="c"/><dc:date>03/04/05</dc:date>`,
		`<manifest><item id="c" href="gone.jpg"/><item id="s" href="s.css"/><item id="s" href="s.css"/></manifest>`,
		"OPS/s.css", "", "OPS/s.css", "")
	facts, err := rt.From(ebook.Read, file)
	rt.Must(t, err)
	rt.Equal(t, "facts", facts, format.Facts{Container: "epub", Title: "The Salt Road"})
	_, err = rt.From(ebook.Cover, file)
	rt.Is(t, "cover", err, format.ErrNoCover)
}

func TestCoverIsNeverMarkup(t *testing.T) {
	_, err := rt.From(ebook.Cover, epub(t, "", `<manifest><item href="c.png" properties="cover-image"/></manifest>`, "OPS/c.png", "<svg/>"))
	rt.Is(t, "cover", err, format.ErrNoCover)
}

func TestEPUBWithoutItsContainerFileIsRead(t *testing.T) {
	facts, err := rt.From(ebook.Read, rt.Zip(t, "mimetype", "", "x.opf", `<package><metadata><title>T</title></metadata></package>`))
	rt.Must(t, err)
	rt.Equal(t, "title", facts.Title, "T")
}

func TestDRMIsToldFromScrambledFonts(t *testing.T) {
	const aes = "http://www.w3.org/2001/04/xmlenc#aes128-cbc"
	for _, c := range []struct {
		algorithm, entry string
		want             error
	}{
		{"http://www.idpf.org/2008/embedding", "OPS/font.dat", nil},
		{"http://ns.adobe.com/pdf/enc#RC", "OPS/font.dat", nil},
		{aes, "OPS/font.otf", nil},
		{aes, "OPS/removed.xhtml", nil},
		{aes, "OPS/text.xhtml", format.ErrProtected},
	} {
		facts, err := rt.From(ebook.Read, epub(t, "", "", "OPS/font.dat", "x", "OPS/font.otf", "x", "OPS/text.xhtml", "x",
			"META-INF/encryption.xml", `<encryption><enc:EncryptedData><enc:EncryptionMethod Algorithm="`+c.algorithm+
				`"/><enc:CipherData><enc:CipherReference URI="`+c.entry+`"/></enc:CipherData></enc:EncryptedData></encryption>`))
		rt.Is(t, c.entry, err, c.want)
		rt.Equal(t, "title", facts.Title, "The Salt Road")
	}
}

func TestRefusals(t *testing.T) {
	whole := coveredEPUB(t)
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":               {nil, format.ErrUnknownFormat},
		"text":                {[]byte("Notes on the <FictionBook> format"), format.ErrUnknownFormat},
		"comic":               {rt.Zip(t, "1.png", rt.Picture(t, 1)), format.ErrUnknownFormat},
		"office document":     {rt.Zip(t, "mimetype", "application/vnd.oasis.opendocument.text"), format.ErrUnknownFormat},
		"half a download":     {whole[:len(whole)/2], format.ErrDamaged},
		"no package document": {rt.Zip(t, "mimetype", "", "META-INF/container.xml", container), format.ErrDamaged},
		"altered bytes":       {bytes.Replace(whole, []byte("Salt"), []byte("Silt"), 1), format.ErrDamaged},
		"deep nesting":        {epub(t, strings.Repeat("<a>", 300), ""), format.ErrOverLimit},
		"huge package":        {epub(t, strings.Repeat(" ", format.MaxDocumentBytes), ""), format.ErrOverLimit},
	} {
		rt.AllocatesAtMost(t, 1, func() {
			_, err := rt.From(ebook.Read, c.file)
			rt.Is(t, name, err, c.want)
		})
	}
}

func everyFormat(t testing.TB) map[string][]byte {
	return map[string][]byte{
		"epub": coveredEPUB(t), "mobi": mobi(t, 6, 0), "azw3": mobi(t, 8, 0),
		"fb2": []byte(fictionBook(t, "utf-8")), "zipped fb2": rt.Zip(t, "a.fb2", fictionBook(t, "utf-8")),
	}
}

func TestTruncationsAndDiskErrors(t *testing.T) {
	for name, file := range everyFormat(t) {
		t.Run(name, func(t *testing.T) {
			rt.CheckTruncations(t, ebook.Read, file)
			rt.CheckDiskErrors(t, ebook.Read, file)
		})
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range everyFormat(f) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		facts, err := rt.From(ebook.Read, file)
		rt.CheckOutcome(t, facts, err)
		_, err = rt.From(ebook.Cover, file)
		rt.CheckOutcome(t, nil, err)
	})
}
