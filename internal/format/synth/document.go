package synth

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/format/raster/lettering"
)

// Document is invented paperwork, on A4.
type Document struct {
	Title string
	Pages []Page
}

// Page is one page, sheet or slide. In a sheet, tabs part the cells.
type Page struct {
	// Text is in Western letters if it is for a PDF's text layer. A line may have about 80 characters.
	Text string
	// Scanned makes it a picture in a PDF, with no text layer but Stamp.
	Scanned bool
	Stamp   string
	// Turn is how many degrees clockwise a scanned page lay on the glass.
	Turn int
	// DPI is a scan's resolution. It is 150 when zero.
	DPI int
}

// Letter is a Document with a page for each text.
func Letter(texts ...string) (d Document) {
	for _, text := range texts {
		d.Pages = append(d.Pages, Page{Text: text})
	}
	return d
}

// Scanned returns it with every page a picture.
func (d Document) Scanned() Document {
	scanned := Document{Title: d.Title}
	for _, page := range d.Pages {
		page.Scanned = true
		scanned.Pages = append(scanned.Pages, page)
	}
	return scanned
}

// Scan is the page as a scanner sees it.
func (p Page) Scan() *image.Gray {
	const lines = 42
	height := cmp.Or(p.DPI, 150) * 2970 / 254
	return raster.TurnGrey(lettering.Sheet(p.Text, height, lines), p.Turn)
}

func deflated(plain []byte) []byte {
	var packed bytes.Buffer
	w, err := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	must(err)
	_, err = w.Write(plain)
	must(err)
	must(w.Close())
	return packed.Bytes()
}

func pdfString(text string) string {
	western, err := encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(text)
	must(err)
	return fmt.Sprintf("<%x>", western)
}

// PDF returns it as one.
func (d Document) PDF() []byte {
	objects := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>", "<< /Title " + pdfString(d.Title) + " >>"}
	add := func(object string) string {
		objects = append(objects, object)
		return fmt.Sprintf("%d 0 R", len(objects))
	}
	stream := func(keys string, data []byte) string {
		return add(fmt.Sprintf("<< %s /Length %d >>\nstream\n%s\nendstream", keys, len(data), data))
	}
	var kids []string
	for _, page := range d.Pages {
		width, height, top, text, pictures := 595, 842, 770, page.Text, ""
		var drawing bytes.Buffer
		if page.Scanned {
			if page.Turn%180 != 0 {
				width, height = height, width
			}
			scan := page.Scan()
			pictures = "/Scan " + stream(fmt.Sprintf("/Subtype /Image /Width %d /Height %d /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /FlateDecode",
				scan.Rect.Dx(), scan.Rect.Dy()), deflated(scan.Pix))
			fmt.Fprintf(&drawing, "q %d 0 0 %d 0 0 cm /Scan Do Q\n", width, height)
			top, text = 30, page.Stamp
		}
		if text != "" {
			fmt.Fprintf(&drawing, "BT /F 12 Tf 17 TL 60 %d Td\n", top)
			for line := range strings.SplitSeq(text, "\n") {
				fmt.Fprintf(&drawing, "%s Tj T*\n", pdfString(line))
			}
			drawing.WriteString("ET")
		}
		kids = append(kids, add(fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 %d %d] /Resources << /Font << /F 3 0 R >> /XObject << %s >> >> /Contents %s >>",
			width, height, pictures, stream("", drawing.Bytes()))))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", strings.Join(kids, " "), len(kids))
	file, table := bytes.NewBufferString("%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"), ""
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<< /Size %[1]d /Root 1 0 R /Info 4 0 R >>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, table, file.Len())
	return file.Bytes()
}

// PNG returns a scan of its first page.
func (d Document) PNG() []byte {
	var file bytes.Buffer
	must((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, d.Pages[0].Scan()))
	return file.Bytes()
}

// TIFF returns a scan of every page.
func (d Document) TIFF() []byte {
	const short, long, deflate = 3, 4, 8
	order := binary.LittleEndian
	file, link := []byte("II*\x00\x00\x00\x00\x00"), 4
	for _, page := range d.Pages {
		scan := page.Scan()
		pixels, at := deflated(scan.Pix), len(file)
		file = append(append(file, pixels...), make([]byte, len(pixels)%2)...)
		order.PutUint32(file[link:], uint32(len(file)))
		// Width, height, depth, compression, black is zero, and where the one strip lies.
		tags := [][3]int{
			{256, long, scan.Rect.Dx()}, {257, long, scan.Rect.Dy()}, {258, short, 8}, {259, short, deflate}, {262, short, 1},
			{273, long, at}, {278, long, scan.Rect.Dy()}, {279, long, len(pixels)},
		}
		file = order.AppendUint16(file, uint16(len(tags)))
		for _, tag := range tags {
			file = order.AppendUint32(order.AppendUint32(order.AppendUint16(order.AppendUint16(file, uint16(tag[0])), uint16(tag[1])), 1), uint32(tag[2]))
		}
		file, link = order.AppendUint32(file, 0), len(file)
	}
	return file
}
