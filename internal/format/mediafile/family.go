// Package mediafile reads any media file by handing it to the right reader. The
// extension only says which reader to try first; the contents decide.
package mediafile

import (
	"path"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

// Family is a broad sort of media.
type Family int

// The families.
const (
	NotMedia Family = iota
	Audio
	Video
	Book
	Comic
	// PDF is a book or a comic, as its library has it.
	PDF
	// Archive is a plain zip, RAR or 7z file, which is a comic only among comics.
	Archive
)

// Extension returns a name's extension in lower case, without the dot.
func Extension(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

// FamilyByName returns what a file's extension says that it is.
func FamilyByName(name string) Family {
	switch Extension(name) {
	case "mp3", "mp2", "flac", "ogg", "oga", "opus", "m4a", "m4b", "aac", "wav", "wma", "aif", "aiff", "aifc",
		"ape", "wv", "mka", "dsf", "dff", "mpc", "tta", "tak", "caf":
		return Audio
	case "mp4", "m4v", "mkv", "webm", "mov", "avi", "divx", "wmv", "asf", "ts", "m2ts", "mts", "mpg", "mpeg",
		"vob", "3gp", "flv", "ogv", "ogm", "rm", "rmvb":
		return Video
	case "epub", "mobi", "azw", "azw3", "fb2":
		return Book
	case "cbz", "cbr", "cb7":
		return Comic
	case "pdf":
		return PDF
	case "zip":
		if strings.HasSuffix(strings.ToLower(name), ".fb2.zip") {
			return Book
		}
		return Archive
	case "rar", "7z":
		return Archive
	default:
		return NotMedia
	}
}

// IsForReading reports whether a container is that of a book, a comic or a PDF.
func IsForReading(container string) bool {
	family := FamilyByName("." + container)
	return family == Book || family == Comic || family == PDF
}

// FamilyOf returns what a file that has been read turned out to be.
func FamilyOf(facts *format.Facts) Family {
	switch family := FamilyByName("." + facts.Container); {
	case IsForReading(facts.Container):
		return family
	case facts.HasVideo():
		return Video
	case len(facts.Streams) == 0 && family == Video:
		return Video
	default:
		return Audio
	}
}

var mimeTypes = map[string]string{
	"mp3": "audio/mpeg", "flac": "audio/flac", "m4a": "audio/mp4", "ogg": "audio/ogg", "opus": "audio/ogg",
	"wav": "audio/wav", "aiff": "audio/aiff", "aac": "audio/aac", "wma": "audio/x-ms-wma", "ape": "audio/x-ape",
	"wv": "audio/x-wavpack",

	"mp4": "video/mp4", "mov": "video/quicktime", "mkv": "video/x-matroska", "webm": "video/webm",
	"avi": "video/x-msvideo", "wmv": "video/x-ms-wmv", "ts": "video/mp2t", "mpeg": "video/mpeg", "flv": "video/x-flv",
	"ogv": "video/ogg",

	"epub": "application/epub+zip", "mobi": "application/x-mobipocket-ebook", "azw3": "application/vnd.amazon.mobi8-ebook",
	"fb2": "application/x-fictionbook", "pdf": "application/pdf",

	"cbz": "application/vnd.comicbook+zip", "cbr": "application/vnd.comicbook-rar", "cb7": "application/x-cb7",
}

// MIMEType returns the media type of a container. None is one that a browser would run.
func MIMEType(container string) string {
	if mimeType, known := mimeTypes[container]; known {
		return mimeType
	}
	return "application/octet-stream"
}

// MIMETypeOfFile is MIMEType for a file that is sent as it is: an FB2 book may be in a zip.
func MIMETypeOfFile(container, name string) string {
	if container == "fb2" && Extension(name) == "zip" {
		return "application/fb2+zip"
	}
	return MIMEType(container)
}
