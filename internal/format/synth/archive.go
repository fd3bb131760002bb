package synth

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"hash/crc32"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

const xmlHeader = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"

// namedRole is a role under the name that some format gives it.
type namedRole struct {
	name string
	role format.Role
}

type entry struct {
	name string
	data []byte
}

// zipFile stores entries uncompressed, with their sizes in front of them, as
// an EPUB's first entry must be.
func zipFile(entries []entry) []byte {
	const firstOfJanuary2020, version2 = (2020-1980)<<9 | 1<<5 | 1, 20
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, e := range entries {
		w, err := archive.CreateRaw(&zip.FileHeader{
			Name: e.name, ReaderVersion: version2, CRC32: crc32.ChecksumIEEE(e.data),
			CompressedSize64: uint64(len(e.data)), UncompressedSize64: uint64(len(e.data)),
			ModifiedDate: firstOfJanuary2020, // raw entries ignore Modified
		})
		must(err)
		_, err = w.Write(e.data)
		must(err)
	}
	must(archive.Close())
	return file.Bytes()
}

// element returns one line of XML, or nothing for empty text. The opening may carry attributes.
func element(opening, text string) string {
	if text == "" {
		return ""
	}
	name, _, _ := strings.Cut(opening, " ")
	return "<" + opening + ">" + escape(text) + "</" + name + ">\n"
}

func escape(text string) string {
	var escaped strings.Builder
	must(xml.EscapeText(&escaped, []byte(text)))
	return escaped.String()
}
