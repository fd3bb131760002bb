package catalogue

import (
	"slices"
	"strings"
)

// Lines returns a film's subtitles. Story has dialogue, which names each character just after the
// point that its lore file gives. The others tell their description, a few words at a time.
func (f Film) Lines() (lines []string) {
	if f.Title == Story {
		return []string{
			"You’ll be from the Board of Lights.",
			"Edda Marrack. I have come about the oil.",
			"I’m Pim Tolliver. I’m the evening boat.",
			"That’s the Sallows. Don’t go walking there.",
			"Josiah Crake, keeper. Mind the third stair.",
			"That lamp is pointing at the land.",
			"That’ll be Hannah Sedge, the midwife.",
			"Hold it steady, Edda. Don’t let it shift.",
			"Every crossing is in the green ledger.",
			"“Lowen Crake and infant.” That is my mother.",
			"She always kept a lamp on the landing.",
			"Commissioner Ysolde Brack, to see it put out.",
			"Row on, Pim. We have not touched bottom.",
			"Some lights are not for ships.",
		}
	}
	const wordsInALine = 7
	for words := range slices.Chunk(strings.Fields(f.Description), wordsInALine) {
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}
