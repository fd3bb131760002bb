package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func newReader(t testing.TB) *Reader {
	files := mediafile.NewReader(testenv.PDFCache(t))
	t.Cleanup(files.Close)
	return NewReader(files)
}

func fileOf(t testing.TB, name string, contents []byte) File {
	path := filepath.Join(t.TempDir(), name)
	rt.Must(t, os.WriteFile(path, contents, 0o600))
	file, err := os.Open(path)
	rt.Must(t, err)
	t.Cleanup(func() { file.Close() })
	return File{file, int64(len(contents))}
}

func textsOf(c Contents) (texts []string) {
	for _, page := range c.Pages {
		texts = append(texts, page.Text)
	}
	return texts
}

func officeTexts(t *testing.T, file []byte) []string {
	t.Helper()
	c, err := rt.From(readOffice, file)
	rt.Must(t, err)
	return textsOf(c)
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	line := rapid.StringMatching(`[\pL\d<>&"'€]{1,8}( [\pL\d<>&.]{1,8}){0,3}`)
	page := rapid.Map(rapid.SliceOfN(line, 1, 3), func(lines []string) string { return strings.Join(lines, "\n") })
	rapid.Check(t, func(r *rapid.T) {
		pages := rapid.SliceOfN(page, 1, 3).Draw(r, "pages")
		d, sheets := synth.Letter(pages...), []string{}
		for i, text := range pages {
			sheets = append(sheets, fmt.Sprintf("Sheet%d\n%s", i+1, text))
		}
		rt.Equal(t, "DOCX", officeTexts(t, d.DOCX()), pages)
		rt.Equal(t, "PPTX", officeTexts(t, d.PPTX()), pages)
		rt.Equal(t, "ODT", officeTexts(t, d.ODT()), pages)
		rt.Equal(t, "XLSX", officeTexts(t, d.XLSX()), sheets)
	})
}

func links(sortsAndTargets ...string) string {
	var xml strings.Builder
	for i := 0; i < len(sortsAndTargets); i += 2 {
		fmt.Fprintf(&xml, `<Relationship Id="r%d" Type="x/%s" Target="%s"/>`, i/2+1, sortsAndTargets[i], sortsAndTargets[i+1])
	}
	return "<Relationships>" + xml.String() + "</Relationships>"
}

func docx(t testing.TB, body string, more ...string) []byte {
	return rt.Zip(t, append([]string{"_rels/.rels", links("officeDocument", "/word/document2.xml"), "word/document2.xml", "<w:document>" + body + "</w:document>"}, more...)...)
}

func TestAnOfficeFileReadsAsItIsShown(t *testing.T) {
	rt.Equal(t, "a letter", officeTexts(t, docx(t, `
		<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>In</w:t></w:r><w:del><w:r><w:t>struck</w:t></w:r></w:del><w:r><w:t>voice</w:t><w:instrText>PAGE</w:instrText></w:r></w:p>
		<mc:Choice><w:p><w:t>Boxed</w:t></w:p></mc:Choice><mc:Fallback><w:p><w:t>Boxed</w:t></w:p></mc:Fallback>
		<w:tr><w:tc><w:p><w:t>Amount due</w:t></w:p></w:tc><w:tc><w:p><w:t>12.50</w:t></w:p></w:tc></w:tr>
		<w:p><w:br w:type="page"/><w:lastRenderedPageBreak/><w:t>Over</w:t></w:p>`,
		"word/_rels/document2.xml.rels", links("footer", "foot.xml", "header", "head.xml"),
		"word/head.xml", `<w:p><w:t>Letterhead</w:t></w:p>`, "word/foot.xml", `<w:p><w:t>Bank</w:t></w:p>`)),
		[]string{"Letterhead\nInvoice\nBoxed\nAmount due\t12.50", "Over\nBank"})

	rt.Equal(t, "a workbook", officeTexts(t, rt.Zip(t, "_rels/.rels", links("officeDocument", "xl/workbook.xml"),
		"xl/workbook.xml", `<workbook><sheet name="Second" sheetId="1" r:id="r2"/><sheet name="First" r:id="r1"/></workbook>`,
		"xl/_rels/workbook.xml.rels", links("worksheet", "a.xml", "worksheet", "/xl/b.xml", "sharedStrings", "s.xml", "styles", "y.xml"),
		"xl/s.xml", `<sst><si><r><t>Re</t></r><r><t>nt</t></r></si><si><t>東京</t><rPh><t>トウキョウ</t></rPh></si></sst>`,
		"xl/y.xml", `<s><numFmt numFmtId="164" formatCode="dd/mm/yyyy"/><numFmt numFmtId="165" formatCode="[Red]0 &quot;days&quot;"/>
			<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></s>`,
		"xl/a.xml", `<w><row><c t="s"><v>1</v></c><c t="s"><v>9</v></c></row></w>`,
		"xl/b.xml", `<w><row><c t="s"><v>0</v></c><c><f>A1*3</f><v>0.30000000000000004</v></c><c s="1"><v>45386</v></c><c s="2"><v>45386</v></c></row></w>`)),
		[]string{"Second\nRent\t0.3\t2024-04-04\t45386", "First\n東京"})

	rt.Equal(t, "an OpenDocument spreadsheet", officeTexts(t, rt.Zip(t, "content.xml", `<o:spreadsheet>
		<t:tracked-changes><x:p>struck</x:p></t:tracked-changes>
		<t:table><t:table-row><t:table-cell><x:p>a<x:s/><x:span>b</x:span></x:p></t:table-cell><t:table-cell><x:p>c</x:p></t:table-cell></t:table-row></t:table>
		<t:table><t:table-row><t:table-cell><x:p>d</x:p></t:table-cell></t:table-row></t:table></o:spreadsheet>`)), []string{"a b\tc", "d"})
}

func TestPlainTextIsReadHoweverItWasSaved(t *testing.T) {
	const text = "Grüße aus Köln\n\nDie Miete für März beträgt 850 €."
	for how, file := range rt.Resaved(t, text, charmap.Windows1252) {
		c, err := rt.From(readPlain, file)
		rt.Must(t, err)
		rt.Equal(t, how, strings.Fields(c.Pages[0].Text), strings.Fields(text))
	}
}

func TestTextStopsAtItsLimit(t *testing.T) {
	long := strings.Repeat("née ", MaxCharacters/4+2000)
	for name, read := range map[string]func() (Contents, error){
		"text": func() (Contents, error) { return rt.From(readPlain, []byte(long)) },
		"DOCX": func() (Contents, error) { return rt.From(readOffice, synth.Letter(long).DOCX()) },
	} {
		c, err := read()
		rt.Must(t, err)
		count := utf8.RuneCountInString(strings.Join(textsOf(c), ""))
		if !c.Truncated || count > MaxCharacters || count < MaxCharacters-1 || len(c.Pages) < 100 {
			t.Errorf("%s: %d characters in %d pages, truncated: %v", name, count, len(c.Pages), c.Truncated)
		}
	}
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	reader, whole := newReader(t), synth.Letter("Dear reader").DOCX()
	for name, c := range map[string]struct {
		contents []byte
		want     error
	}{
		"empty.pdf":  {nil, ErrEmpty},
		"noise.pdf":  {[]byte("<html>Not found</html>"), format.ErrDamaged},
		"cut.docx":   {whole[:len(whole)/2], format.ErrDamaged},
		"open.docx":  {docx(t, "<w:p><w:t>never closed"), format.ErrDamaged},
		"deep.docx":  {docx(t, strings.Repeat("<a>", 300)), format.ErrOverLimit},
		"other.docx": {rt.Zip(t, "a.txt", "a"), format.ErrUnknownFormat},
		"old.doc":    {[]byte(compoundSignature + "W\x00o\x00r\x00d"), format.ErrUnknownFormat},
		"lock.xlsx":  {[]byte(compoundSignature + "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e"), format.ErrProtected},
		"lock.odt":   {rt.Zip(t, "META-INF/manifest.xml", "<m><m:encryption-data/></m>", "content.xml", "\x01"), format.ErrProtected},
		"binary.txt": {bytes.Repeat([]byte{1, 2, 3, 200, 4}, 50), format.ErrUnknownFormat},
	} {
		_, err := reader.Read(t.Context(), fileOf(t, name, c.contents))
		rt.Is(t, name, err, c.want)
	}
	c, err := reader.Read(t.Context(), fileOf(t, "misnamed.pdf", whole))
	rt.Equal(t, "one that is misnamed", []any{c.Kind, textsOf(c), err}, []any{Office, []string{"Dear reader"}, nil})
}

type failingDisk struct{ io.ReaderAt }

var errDisk = errors.New("the disk failed")

func (d failingDisk) ReadAt(into []byte, offset int64) (int, error) {
	if offset > 8 && offset < 900 {
		return 0, errDisk
	}
	return d.ReaderAt.ReadAt(into, offset)
}

func TestAFailingDiskIsNotTakenForDamage(t *testing.T) {
	file := synth.Letter(strings.Repeat("word ", 20_000)).DOCX()
	_, err := readOffice(failingDisk{bytes.NewReader(file)}, int64(len(file)))
	rt.Is(t, "the error", err, errDisk)
}

func checkContents(t *testing.T, c Contents, err error) {
	rt.CheckOutcome(t, c, err)
	if err == nil && (len(c.Pages) == 0 || len(c.Pages) > MaxPages) {
		t.Errorf("it has %d pages", len(c.Pages))
	}
}

func FuzzOfficeFile(f *testing.F) {
	d := synth.Letter("One\t2", "Three")
	for _, seed := range [][]byte{d.DOCX(), d.XLSX(), d.PPTX(), d.ODT()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		c, err := rt.From(readOffice, file)
		checkContents(t, c, err)
	})
}

// FuzzOfficePart gets past the archive's checksums, with the same XML in every part.
func FuzzOfficePart(f *testing.F) {
	f.Add(`<a><sheet name="A" r:id="r1"/><sldId r:id="r1"/><xf numFmtId="14"/><si><t>x</t></si><row><c s="0"><v>3</v></c><c t="s"><v>0</v></c></row><p>y<br/></p></a>`)
	f.Fuzz(func(t *testing.T, part string) {
		for _, main := range []string{"word/", "xl/", "ppt/"} {
			c, err := rt.From(readOffice, rt.Zip(t, "_rels/.rels", links("officeDocument", main+"m"), main+"m", part,
				main+"_rels/m.rels", links("worksheet", "m", "sharedStrings", "m", "styles", "m")))
			checkContents(t, c, err)
		}
		c, err := rt.From(readOffice, rt.Zip(t, "content.xml", part))
		checkContents(t, c, err)
	})
}

func FuzzPlainText(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\f\x00b\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		c, err := rt.From(readPlain, file)
		checkContents(t, c, err)
	})
}

func FuzzTIFFPages(f *testing.F) {
	f.Add(synth.Document{Pages: []synth.Page{{DPI: 1}, {DPI: 2}}}.TIFF())
	f.Add([]byte("II*\x00\x08\x00\x00\x00\x00\x00\x08\x00\x00\x00")) // it leads back to itself
	f.Fuzz(func(t *testing.T, file []byte) {
		pages := tiffPages(bytes.NewReader(file), int64(len(file)))
		if len(pages) > len(file) {
			t.Errorf("%d bytes hold %d pages", len(file), len(pages))
		}
		for _, page := range pages[:min(len(pages), 2)] {
			if drawn, err := page.draw(t.Context(), 8); err == nil && max(drawn.Rect.Dx(), drawn.Rect.Dy()) > 8 {
				t.Errorf("it was drawn at %v", drawn.Rect)
			}
		}
	})
}
