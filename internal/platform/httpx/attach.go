package httpx

import (
	"mime"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Attachment marks a reply as a file for a browser to save under name.
func Attachment(header http.Header, name, mimeType string) {
	Inert(header)
	header.Set("Content-Type", mimeType)
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": shortened(FileName(name))}))
}

// shortened keeps a name's end, which has its extension. A longer one would suit neither a file system nor a proxy's buffer.
func shortened(name string) string {
	const mostBytes, endBytes = 255, 24
	if len(name) <= mostBytes {
		return name
	}
	return strings.ToValidUTF8(name[:mostBytes-endBytes-len("…")]+"…"+name[len(name)-endBytes:], "")
}

// Attach answers with such a file.
func Attach(w http.ResponseWriter, name, mimeType string, contents []byte) {
	Attachment(w.Header(), name, mimeType)
	_, _ = w.Write(contents) // fails only if the caller has gone
}

// FileName makes a title fit to name a file on any system.
func FileName(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == utf8.RuneError || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, title)
}
