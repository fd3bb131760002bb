package subtitle

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/format/language"
)

// Label is what the name of a subtitle file says about it.
type Label struct {
	// Language is a primary subtag, or empty.
	Language        string
	Forced          bool
	HearingImpaired bool
	Default         bool
	// Title is the words that are left, such as "Commentary" or the "BR" of "pt-BR".
	Title string
}

// ParseName reports whether fileName, such as "Film.en.forced.srt", names
// subtitles or lyrics for the media file whose name without its extension is
// mediaStem. What follows the stem must begin with a language or a word that
// labels subtitles, so "Film.Returns.en.srt" does not belong to "Film".
func ParseName(mediaStem, fileName string) (Label, bool) {
	extension := path.Ext(fileName)
	if !slices.Contains([]Format{SRT, ASS, SSA, VTT, LRC}, Format(strings.ToLower(strings.TrimPrefix(extension, ".")))) {
		return Label{}, false
	}
	stem, name := []rune(norm.NFC.String(mediaStem)), []rune(norm.NFC.String(strings.TrimSuffix(fileName, extension)))
	if len(name) < len(stem) || !strings.EqualFold(string(name[:len(stem)]), string(stem)) {
		return Label{}, false
	}
	rest := name[len(stem):]
	if len(rest) > 0 && !isSeparator(rest[0]) {
		return Label{}, false
	}
	var label Label
	var title []string

	words := strings.FieldsFunc(string(rest), isSeparator)
	for i, word := range words {
		switch {
		case label.read(strings.ToLower(word)):
		case i == 0 && !slices.Contains([]string{"commentary", "signs", "songs", "full"}, strings.ToLower(word)):
			return Label{}, false
		default:
			title = append(title, word)
		}
	}
	label.Title = strings.Join(title, " ")
	// A short capitalised word before others begins a title, as in "Film.It.Returns".
	if label.Title != "" && len(words[0]) <= 3 && words[0] != strings.ToLower(words[0]) && words[0] != strings.ToUpper(words[0]) {
		return Label{}, false
	}
	return label, true
}

func isSeparator(r rune) bool { return strings.ContainsRune(".-_, ()[]", r) }

// read reports whether a lower-case word is a flag or the language.
func (l *Label) read(word string) bool {
	switch {
	case word == "forced", word == "foreign":
		l.Forced = true
	// By itself, "hi" is Hindi.
	case word == "sdh", word == "cc", word == "hoh", word == "hi" && l.Language != "":
		l.HearingImpaired = true
	case word == "default":
		l.Default = true
	case word == "und":
	case l.Language == "":
		l.Language = languageOf(word)
		return l.Language != ""
	case l.Language == "hi" && word != "in" && languageOf(word) != "":
		l.Language, l.HearingImpaired = languageOf(word), true
	default:
		return false
	}
	return true
}

// languageOf leaves out the rarer languages, whose codes include "the" and "war".
func languageOf(word string) string {
	if code := language.Primary(word); len(code) == 2 || code == "fil" || code == "yue" {
		return code
	}
	return ""
}
