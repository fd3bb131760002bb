package filename

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// splitPath returns a path's folders, outermost first, and its file's name
// without the extension.
func splitPath(path string) (folders []string, stem string) {
	folders = strings.Split(path, "/")
	for i, name := range folders {
		folders[i] = readable(name)
	}
	last := len(folders) - 1
	stem = withoutExtension(folders[last])
	return slices.DeleteFunc(folders[:last], func(name string) bool { return name == "" || name == "." }), stem
}

// readable gives one spelling to a name, however the disk holds it. Bytes that
// are not UTF-8 most often come from an old Windows share.
func readable(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
		return strings.TrimSpace(name)
	}
	var text strings.Builder
	for i := 0; i < len(name); {
		r, size := utf8.DecodeRuneInString(name[i:])
		switch {
		case r == utf8.RuneError && size == 1:
			r = charmap.Windows1252.DecodeByte(name[i])
		case r < ' ', r >= 0x7F && r <= 0xA0, r == '\u3000':
			r = ' '
		case r >= '０' && r <= '９':
			r += '0' - '０'
		}
		text.WriteRune(r)
		i += size
	}
	return strings.TrimSpace(norm.NFC.String(text.String()))
}

func withoutExtension(name string) string {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || !isExtension(name[dot+1:]) {
		return name
	}
	stem := name[:dot]
	for _, inner := range []string{".kepub", ".fb2", ".tar"} {
		stem = strings.TrimSuffix(stem, inner)
	}
	return strings.TrimSpace(stem)
}

func isExtension(text string) bool {
	return len(text) >= 2 && len(text) <= 5 && !allDigits(text) && consistsOf(text, asciiLetters+digits)
}

// withoutShelves drops the outer folders that only sort a collection, such as
// "Audiobooks" or the "A" of an alphabetical index.
func withoutShelves(folders []string) []string {
	for len(folders) > 0 {
		isIndex := len(folders[0]) == 1 && len(folders) > 2 && strings.Contains(folders[1], folders[0])
		if !isIndex && !isShelf(folders[0]) {
			break
		}
		folders = folders[1:]
	}
	return folders
}
