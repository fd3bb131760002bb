package names

import (
	"regexp"
	"strings"
	"unicode"
)

// Subtitles for the hard of hearing say who speaks or sighs, often before the story has.
const (
	// bracketed is a sound or a manner. German subtitles put those between stars.
	bracketed = `\[[^\]]*\]|\([^)]*\)|（[^）]*）|【[^】]*】|(?m:(?:^|[ -])\*[^*]+\*)`
	// A speaker's name may be followed by others', or by where they are: "EDDA & PIM (on the radio):".
	manner          = ` *(?:\[[^\]]*\]|\([^)]*\))? *[:：]`
	speakerShouted  = `\p{Lu}[\p{Lu}\d.'’-]+(?:[ ,&/#]+[\p{Lu}\d.'’-]+){0,5}` + manner
	speakerOrdinary = `(?m:^[-–—>♪ ]*)(?:(?:\[[^\]]*\]|\([^)]*\)) *)?[\p{Lu}\p{Lo}][\p{L}.'’・-]*(?:(?: | and | & |, )[\p{Lu}\d#][\p{L}\d.'’-]*){0,2}` + manner
)

var aside = regexp.MustCompile(speakerOrdinary + `|` + speakerShouted + `|` + bracketed)

const punctuation = ".,!?…:"

// withoutAsides replaces what nobody says. That includes "EDDA SIGHS": a line of capitals with
// no punctuation, unless it is only the first half of a sentence that is all in capitals.
func withoutAsides(cue string, replace func(unsaid string) string) string {
	lines, isMixed := strings.Split(cue, "\n"), strings.ContainsFunc(cue, unicode.IsLower)
	for i, line := range lines {
		capitals := strings.ContainsFunc(line, unicode.IsUpper) && !strings.ContainsFunc(line, unicode.IsLower)
		if capitals && !strings.ContainsAny(line, punctuation+"[]()") && (isMixed || !strings.ContainsAny(cue, punctuation)) {
			lines[i] = replace(line)
		}
	}
	return aside.ReplaceAllStringFunc(strings.Join(lines, "\n"), replace)
}

// Spoken blanks what nobody says in a line of subtitles, and leaves the rest where it is.
func Spoken(line string) string {
	return withoutAsides(line, func(unsaid string) string { return strings.Repeat(":", len(unsaid)) })
}

// Said returns a line of subtitles without what nobody says.
func Said(line string) string {
	return withoutAsides(line, func(string) string { return " " })
}
