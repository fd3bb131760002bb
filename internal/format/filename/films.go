package filename

import (
	"cmp"
	"slices"
	"strings"
)

// Film reads the path of a film, of one of its stacked files or of an extra.
func Film(path string) Name {
	folders, stem := splitPath(path)
	var labels Name
	p := labels.readLabels(stem)
	extras, suffix := extrasFolder(folders), p.extraSuffix()

	file := readFilmName(p.before(suffix), labels)
	folder, found := filmFolder(folders[:extras])
	name := file.Name
	switch {
	case extras < len(folders):
		if found {
			name = folder.Name
		}
		name.Part, name.Extra, name.ExtraTitle = 0, true, p.display(0, p.len())
		return name
	case suffix < p.len():
		name.Extra, name.ExtraTitle = true, p.suffixTitle(suffix)
	case p.opensAsSample():
		name.Extra, name.ExtraTitle = true, "Sample"
	}

	if found && folder.speaksFor(file) {
		if name.Extra && suffix < p.len() && file.Title != "" && !contains(file.Title, folder.Title) {
			name.ExtraTitle = file.Title
		}
		if name.Part == 0 && file.Year == 0 && p.skipPrefix(0, folder.Title) == p.len()-2 && isPartWord(p.word(p.len()-2)) {
			name.Part, _ = p.number(p.len() - 1)
		}
		name.Title = folder.Title
		name.Year = cmp.Or(folder.Year, file.Year)
		name.Edition = cmp.Or(file.Edition, folder.Edition)
		name.addIDs(folder.IDs)
	}
	if !name.Extra {
		name.Part = cmp.Or(name.Part, folder.Part)
		name.Title = cmp.Or(name.Title, displayText(stem))
	}
	return name
}

// filmName is one file or folder name read as a film's.
type filmName struct {
	Name
	tidy       bool // it has the form "Title (Year)"
	release    bool // it describes the copy
	collection bool // as a folder, it holds several films
	cryptic    bool // as a file, it is a code or an abbreviation
}

func readFilmName(p phrase, labels Name) filmName {
	start := p.titleStart()
	if _, end, ok := p.date(start); ok && p.has(end) && start == 0 {
		start = end
	}
	film := filmName{Name: labels, release: p.hasRelease()}
	end := p.releaseStart(p.wordEnd(start))
	year := p.bracketedYear(start+1, p.len())
	film.tidy = p.has(year) && p.bracket(year) == '(' && strings.HasPrefix(strings.TrimLeft(p.gap(year), ".!?)]'"), " ")
	if !p.has(year) {
		year = p.looseYear(start, end)
	}
	switch {
	case p.isYear(start) && p.fillsBracket(start, start+1) && !p.has(year) && p.has(start+1):
		film.Year, _ = p.number(start)
		start++
	case p.has(year):
		film.Year, _ = p.number(year)
		if film.tidy || year <= p.find(start+1, p.len(), p.sureRelease) {
			end = year
		}
	}

	end = p.find(start+1, end, func(i int) bool { return p.opensBracket(i) && !(film.tidy && p.isTitleBracket(i)) })
	if part, at := p.stackedPart(start+1, end, film.Year != 0); part > 0 {
		film.Part, end = part, min(end, at)
	}
	end = p.beforeEditions(start, end, film.tidy)
	film.Title = p.display(start, end)
	film.Edition = cmp.Or(film.Edition, p.firstEdition(end))
	film.collection = p.isYear(year+1) && p.gap(year+1) == "-" || isShelf(film.Title) ||
		p.find(start, end, func(i int) bool { return isCollectionWord(p.word(i)) }) < end
	film.cryptic = film.Year == 0 && isCryptic(p.text)
	return film
}

// looseYear finds a year that has no bracket to itself. Of several before the
// release words the last counts, as the others belong to the title: "1917.2019".
func (p phrase) looseYear(start, release int) int {
	for i := min(release, p.len()) - 1; i > start; i-- {
		if p.isYear(i) && !p.is(i-1, "of") {
			if p.isYear(i-1) && p.gap(i) == "-" && i-1 > start {
				return i - 1
			}
			return i
		}
	}
	return p.find(release, p.len(), func(i int) bool { return p.isYear(i) && !p.is(i-1, "bt", "rec") })
}

// isTitleBracket tells "Birdman (or the Virtue of Ignorance)" from "Birdman (VHS)".
func (p phrase) isTitleBracket(i int) bool {
	end := p.bracketEnd(i)
	return p.bracket(i) == '(' && p.find(i, end, func(j int) bool {
		return p.sureRelease(j) || p.likelyRelease(j) || p.editionEnd(j) > j
	}) == end
}

// stackedPart finds "cd1" or "part2". Inside a title, "Part 2" is a sequel's
// name; only "part2" counts there, and only when no year follows.
func (p phrase) stackedPart(from, titleEnd int, hasYear bool) (part, at int) {
	for i := from; i < p.len(); i++ {
		word := p.word(i)
		if !p.startsWord(i) {
			continue
		}
		if stem := word[:len(word)-1]; i == p.len()-1 && (stem == "cd" || stem == "part" || stem == "disc") {
			if letter := strings.Index("abcd", word[len(stem):]); letter >= 0 && (i >= titleEnd || stem == "cd") {
				return letter + 1, i
			}
		}
		number, ok := p.number(i + 1)
		if !ok || number > 99 || !p.near(i+1) || p.glued(i+2) && !isOfWord(p.word(i+2)) {
			continue
		}
		isSize := word == "dvd" && (number == 5 || number == 9)
		if isDiscWord(word) && !isSize || isPartWord(word) && (i >= titleEnd || !hasYear && p.glued(i+1)) {
			return number, i
		}
	}
	return 0, p.len()
}

// filmFolder reads the innermost folder that could name a film, looking out of
// disc folders and a disc's own structure.
func filmFolder(folders []string) (filmName, bool) {
	part := 0
	for _, folder := range slices.Backward(folders) {
		if rest, disc, ok := DiscFolder(folder); ok {
			folder, part = rest, disc
		}
		if IsPlaceholder(folder) && !allDigits(folder) || isHash(folder) {
			continue
		}
		var labels Name
		p := labels.readLabels(folder)
		film := readFilmName(p, labels)
		film.Part = part
		return film, film.Title != "" && !film.collection
	}
	return filmName{Name: Name{Part: part}}, false
}

// speaksFor reports that the folder f is the film's own, and so has the last word on its title.
func (f filmName) speaksFor(file filmName) bool {
	switch {
	case file.Title == "", IsPlaceholder(file.Title) && file.Year == 0 && !allDigits(file.Title):
		return true
	case file.Year == 0:
		return f.tidy || len(f.IDs) > 0 || sameName(f.Title, file.Title) ||
			(f.release || f.Year != 0) && (file.cryptic || contains(file.Title, f.Title))
	case file.tidy && f.Year != file.Year:
		return f.Year == 0 && sameName(f.Title, file.Title)
	case f.Year == file.Year:
		return sameName(f.Title, file.Title) || !file.tidy && (f.tidy || strings.HasSuffix(key(file.Title), key(f.Title)))
	}
	// What looked like the file's year may end the title: "Wonder Woman 1984 (2020)".
	return f.Year == 0 && sameName(f.Title, file.Title) ||
		f.tidy && strings.TrimRight(key(f.Title), digits) == key(file.Title) && key(f.Title) != key(file.Title)
}
