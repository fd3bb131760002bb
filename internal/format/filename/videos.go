package filename

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/alcove-library/alcove/internal/format"
)

// Video reads the name of a plain or YouTube video. A leading date becomes
// AirDate and a leading number Position; the rest is the title, word for word.
func Video(path string) Name {
	_, stem := splitPath(path)
	var name Name
	text, id := cutYouTubeID(stem)
	if id != "" {
		name.addID(format.YouTubeID, id)
	}
	p := tokenise(text)
	start := 0
	if date, end, ok := p.date(0); ok {
		name.AirDate = date
		name.Year, _ = parseYear(date[:4])
		// A camera's "20240131_181500" has nothing else to be called by.
		if p.find(end, p.len(), func(i int) bool { return !p.isNumber(i) }) < p.len() {
			start = end
		}
	} else if number, ok := p.number(0); ok && len(p.word(0)) <= 3 && p.startsWord(1) &&
		(p.padded(0) || p.afterDash(1) || p.gap(1) == ". " || p.gap(1) == ") ") {
		name.Position, start = new(float64(number)), 1
	}
	end := p.find(start+1, p.len(), func(i int) bool { return p.opensBracket(i) && isResolution(p.wholeWord(i)) })
	name.Title = cmp.Or(p.display(start, end), displayText(stem))
	return name
}

// cutYouTubeID removes the "[dQw4w9WgXcQ]" of yt-dlp or the "-dQw4w9WgXcQ" of youtube-dl.
func cutYouTubeID(stem string) (rest, id string) {
	const length = 11
	for end := len(stem); end > length; end-- {
		if stem[end-1] != ']' {
			continue
		}
		if open := strings.LastIndexByte(stem[:end], '['); open >= 0 {
			id = strings.TrimPrefix(stem[open+1:end-1], "youtube-")
			if isYouTubeID(id) && !isOrdinaryWord(id) {
				// A download that was never merged keeps its format's number: ".f137".
				if strings.HasPrefix(stem[end:], ".f") {
					end = len(stem)
				}
				return strings.TrimSpace(stem[:open] + stem[end:]), id
			}
		}
	}
	// Without brackets, only an id that looks random is believed.
	if at := len(stem) - length; at == 0 || at > 0 && stem[at-1] == '-' {
		if id = stem[at:]; isYouTubeID(id) && looksRandom(id) {
			return strings.TrimSuffix(stem[:at], "-"), id
		}
	}
	return stem, ""
}

// isYouTubeID checks the alphabet, and the last character, which holds only four bits.
func isYouTubeID(id string) bool {
	return len(id) == 11 && consistsOf(id, asciiLetters+digits+"-_") && consistsOf(id[10:], "AEIMQUYcgkosw048")
}

func isOrdinaryWord(text string) bool {
	return consistsOf(text, asciiLetters) && text[1:] == strings.ToLower(text[1:])
}

func looksRandom(text string) bool {
	changes := 0
	for i := 1; i < len(text); i++ {
		a, b := rune(text[i-1]), rune(text[i])
		if unicode.IsUpper(a) != unicode.IsUpper(b) || isDigit(a) != isDigit(b) {
			changes++
		}
	}
	return changes >= 5 && text != strings.ToLower(text) && text != strings.ToUpper(text)
}
