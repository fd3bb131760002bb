package filing

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/core/library"
)

// maxNameBytes leaves room, below the 255 that drives allow, for a number, a part and a sidecar's ending.
const maxNameBytes = 180

var (
	// reserved are Windows' devices, which it takes these names for whatever extension follows.
	reserved   = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)
	standIns   = strings.NewReplacer(": ", " - ", ":", "-", "/", "-", `\`, "-", "|", "-", `"`, "'", "<", "(", ">", ")", "*", "", "?", "")
	unwantedAt = ". "
)

// Legal makes text into one name that Linux, macOS, Windows and SMB shares all accept, and that a scan will read.
func Legal(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) {
			return ' '
		}
		if unicode.Is(unicode.Bidi_Control, r) || r == '\uFEFF' {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text, "\uFFFD"))
	text = norm.NFC.String(strings.Join(strings.Fields(standIns.Replace(text)), " "))
	if text = cut(text, maxNameBytes); text == "" {
		return "_"
	}
	if IsReserved(text) || library.IsLitter(text) {
		return cut("_"+text, maxNameBytes)
	}
	return text
}

// IsReserved reports whether Windows would take a name for one of its devices.
func IsReserved(name string) bool { return reserved.MatchString(name) }

// cut shortens text between characters, and leaves no dot or space at its end, which Windows would drop.
func cut(text string, bytes int) string {
	if len(text) > bytes {
		for !utf8.RuneStart(text[bytes]) {
			bytes--
		}
		text = text[:bytes]
	}
	return strings.TrimRight(text, unwantedAt)
}

// Numbered returns a path with its nth name: "Name (2).ext". The first is the path itself.
func Numbered(name string, n int) string {
	if n < 2 {
		return name
	}
	extension := path.Ext(name)
	return fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension)
}

// Fold gives the same key to names that Windows, macOS or an SMB share would take for one.
func Fold(name string) string {
	if !utf8.ValidString(name) {
		return name
	}
	return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) // σ and ς have one capital
}
