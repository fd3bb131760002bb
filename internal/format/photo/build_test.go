package photo

import (
	"bytes"
	"compress/zlib"
	"image/color"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format/av/avtest"
	"github.com/alcove-library/alcove/internal/format/synth"
)

// Every file built here is invented, and holds no more than a reader looks at.

var (
	be, le, box, zeros = avtest.BE, avtest.LE, avtest.Box, avtest.Zeros

	picnic = synth.Photo{
		Taken: time.Date(2023, 1, 5, 16, 9, 7, 250e6, time.FixedZone("", -8*3600)), WithOffset: true,
		Model: "Heron 2", Orientation: 6, Title: "Picnic",
	}
	clip = avtest.FileType + box("mdat", "frames") + box("moov", box("udta"))
)

func length(s string) int64 { return int64(len(s)) }

func plainJPEG(width, height int) string { return string(synth.JPEG(width, height, color.White)) }

func pngOf(chunks ...string) string {
	file := pngMagic
	for _, chunk := range append([]string{"IHDR" + be(4, 40) + be(4, 30) + zeros(5)}, chunks...) {
		file += be(4, length(chunk)-4) + chunk + "csum"
	}
	return file
}

func packed(text []byte) string {
	var b bytes.Buffer
	writer := zlib.NewWriter(&b)
	_, _ = writer.Write(text)
	_ = writer.Close()
	return b.String()
}

func webpOf(chunks ...string) string {
	body := "WEBP"
	for _, chunk := range chunks {
		body += chunk[:4] + le(4, length(chunk)-4) + chunk[4:] + zeros(len(chunk)%2)
	}
	return "RIFF" + le(4, length(body)) + body
}

// heifOf is a picture of 40 by 30 with these further properties, and with its EXIF and XMP inline.
func heifOf(exif, xmp []byte, properties ...string) string {
	block := be(4, 6) + "Exif\x00\x00" + string(exif)
	links := ""
	for i := range len(properties) + 1 {
		links += be(1, 0x81+int64(i))
	}
	entry := func(id int64, rest string) string { return box("infe", be(4, 2<<24), be(2, id), zeros(2), rest) }
	location := func(id, offset, size int64) string {
		return be(2, id) + be(2, 1) + zeros(2) + be(2, 1) + be(4, offset) + be(4, size)
	}
	return box("ftyp", "heic", zeros(4), "mif1") + box("meta", zeros(4),
		box("pitm", zeros(4), be(2, 1)),
		box("iinf", zeros(4), be(2, 3), entry(1, "hvc1\x00"), entry(2, "Exif\x00"), entry(3, "mime\x00application/rdf+xml\x00")),
		box("iloc", be(4, 1<<24), "\x44\x00", be(2, 2), location(2, 0, length(block)), location(3, length(block), int64(len(xmp)))),
		box("iprp", box("ipco", box("ispe", zeros(4), be(4, 40), be(4, 30)), strings.Join(properties, "")),
			box("ipma", zeros(4), be(4, 1), be(2, 1), be(1, length(links)), links)),
		box("idat", block, string(xmp)))
}

// directoryOf is a little-endian TIFF directory of pairs of tag and number.
func directoryOf(next int64, pairs ...int64) string {
	table := le(2, int64(len(pairs)/2))
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i] == tagMake {
			table += le(2, tagMake) + le(2, 2) + le(4, 4) + "SONY"
		} else {
			table += le(2, pairs[i]) + le(2, typeLong) + le(4, 1) + le(4, pairs[i+1])
		}
	}
	return table + le(4, next)
}

// laidOut puts each part at the next multiple of 1,000.
func laidOut(parts ...string) (file string) {
	for _, part := range parts {
		file += part + zeros(1000-len(part))
	}
	return file
}

func rawFiles() map[string]string {
	large, small := plainJPEG(40, 30), plainJPEG(16, 12)
	lossless := strings.Replace(plainJPEG(64, 48), "\xff\xc0", "\xff\xc3", 1)
	strip := func(at int64, jpeg string) []int64 {
		return []int64{tagCompression, 6, tagStripOffsets, at, tagStripLengths, length(jpeg)}
	}
	thumbnail := directoryOf(3000, tagJPEGOffset, 4000, tagJPEGLength, length(small))
	tagged := string(picnic.Tag([]byte(large)))
	track := box("trak", box("mdia", box("minf", box("stbl", box("stsz", zeros(4), be(4, length(large)), be(4, 1)), box("co64", zeros(4), be(4, 1), be(8, 1000))))))
	return map[string]string{
		"cr2": laidOut("II*\x00"+le(4, 16)+"CR\x02\x00"+zeros(4)+directoryOf(2000, append(strip(1000, large), tagOrientation, 6)...),
			large, thumbnail, directoryOf(0, strip(5000, lossless)...), small, lossless),
		"arw": laidOut("II*\x00"+le(4, 8)+directoryOf(0, tagMake, 0, tagOrientation, 6, tagSubDirectories, 2000, tagJPEGOffset, 1000, tagJPEGLength, length(large)),
			large, directoryOf(0, tagWidth, 48, tagHeight, 32, tagCompression, 32767, tagCropSize, 40, tagHeight, 30)),
		"cr3": laidOut(box("ftyp", "crx ", zeros(4))+box("moov", box("uuid", canonMetadata, box("CMT1", string(picnic.EXIF()))), track), large),
		"raf": laidOut("FUJIFILMCCD-RAW "+zeros(68)+be(4, 1000)+be(4, length(tagged))) + tagged,
	}
}

func containers() map[string]string {
	exif, xmp := string(picnic.EXIF()), picnic.XMP()
	return map[string]string{
		"jpg":                   string(picnic.Tag([]byte(plainJPEG(40, 30)))),
		"png":                   pngOf("eXIf"+exif, "iTXtXML:com.adobe.xmp\x00\x01\x00\x00\x00"+packed(xmp), "IDATpixels", "IEND"),
		"png, described at end": pngOf("IDAT"+zeros(100_000), "eXIf"+exif, "iTXtXML:com.adobe.xmp"+zeros(5)+string(xmp), "IEND"),
		"webp":                  webpOf("VP8X"+le(4, 12)+le(3, 39)+le(3, 29), "VP8 odd", "EXIF"+exif, "XMP "+string(xmp)),
		"heic":                  heifOf([]byte(exif), xmp, box("irot", "\x03")),
	}
}

func xmpOf(attributes, elements string) []byte {
	return []byte(`<?xpacket begin=""?><x:xmpmeta><rdf:RDF><rdf:Description rdf:about="" ` + attributes + ">\n" + elements + "</rdf:Description></rdf:RDF></x:xmpmeta>")
}

func withSegment(marker byte, body string) string {
	return "\xff\xd8\xff" + string([]byte{marker}) + be(2, length(body)+2) + body + plainJPEG(40, 30)[2:]
}
