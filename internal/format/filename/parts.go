package filename

import "strings"

// stackedPart finds "cd1", "part2" or "1of2". Inside a title, "Part 2" is a
// sequel's name; only "part2" counts there, and only when no year follows.
func (p phrase) stackedPart(from, titleEnd int, hasYear bool) (part, at int) {
	for i := from; i < p.len(); i++ {
		if !p.startsWord(i) {
			continue
		}
		word, afterTitle := p.word(i), i >= titleEnd
		number, numbered := p.partNumber(i + 1)
		isCapacity := word == "dvd" && (number == 5 || number == 9)
		switch stem, last := word[:len(word)-1], word[len(word)-1]; {
		case numbered && isDiscWord(word) && !isCapacity,
			numbered && isPartWord(word) && (afterTitle || !hasYear && p.glued(i+1)):
			return number, i
		case last >= 'a' && last <= 'd' && (stem == "cd" || afterTitle && (stem == "part" || stem == "disc")):
			return int(last-'a') + 1, i
		case afterTitle && len(word) == 1 && p.isNumber(i) && p.is(i+1, "of") && p.isNumber(i+2):
			number, _ = p.number(i)
			return number, i
		}
	}
	return 0, p.len()
}

// partNumber reads the number, or closing letter, of a stacked file.
func (p phrase) partNumber(i int) (int, bool) {
	if i == p.len()-1 && p.is(i, "a", "b", "c", "d") {
		return int(p.word(i)[0]-'a') + 1, true
	}
	number, ok := p.number(i)
	return number, ok && number < 100 && p.near(i) && (!p.glued(i+1) || isOfWord(p.word(i+1)))
}

// DiscFolder recognises a folder that holds one disc of a set, and returns what
// else its name says: "CD1" gives "" and 1, "Title (Disc 02)" gives "Title" and 2.
func DiscFolder(folderName string) (rest string, disc int, ok bool) {
	folderName = readable(folderName)
	if !mentionsDisc(folderName) {
		return folderName, 0, false
	}
	p := tokenise(folderName)
	for i := range p.tokens {
		if !p.startsWord(i) || !isDiscWord(p.word(i)) {
			continue
		}
		disc, ok := p.count(i + 1)
		if !ok || disc > 999 || strings.ContainsAny(p.gap(i+1), "()[]") {
			continue
		}
		end := p.skipTotal(i + 2)
		// What follows the number can only be the disc's own subtitle.
		if end == p.len() || p.opensBracket(end) || p.afterDash(end) || strings.Contains(p.gap(end), ":") {
			return p.display(0, i), disc, true
		}
	}
	return folderName, 0, false
}

// mentionsDisc spares most folders from being tokenised: every disc word holds
// one of these pieces.
func mentionsDisc(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "cd") || strings.Contains(name, "dis") ||
		strings.Contains(name, "dvd") || strings.Contains(name, "диск")
}
