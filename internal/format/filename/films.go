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
	extras, suffix := extrasFolder(folders), p.filmExtraSuffix()
	file := readFilmName(p.before(suffix), labels)
	folder := filmFolder(folders[:extras])

	name := file.Name
	if extras < len(folders) {
		if folder.Title != "" {
			name = folder.Name
		}
		name.Part, name.Extra, name.ExtraTitle = 0, true, p.display(0, p.len())
		return name
	}
	if folder.speaksFor(file) {
		name.Title, name.Year = folder.Title, cmp.Or(folder.Year, file.Year)
		name.Edition = cmp.Or(file.Edition, folder.Edition)
		name.addIDs(folder.IDs)
		if file.Part == 0 && suffix == p.len() {
			name.readAfterFolderName(p, folder)
		}
	}
	switch {
	case p.opensAsSample():
		name.Extra, name.ExtraTitle = true, "Sample"
	case suffix == p.len():
		name.Title, name.Part = cmp.Or(name.Title, displayText(stem)), cmp.Or(name.Part, folder.Part)
	case file.Title != "" && !contains(file.Title, name.Title):
		name.Extra, name.ExtraTitle = true, file.Title
	default:
		name.Extra, name.ExtraTitle = true, p.suffixTitle(suffix)
	}
	return name
}

// readAfterFolderName reads what a file adds to its folder's name: the part in
// "Film/Film Part 2", or the edition in "Film (2010)/Film (2010) - Black and White".
func (n *Name) readAfterFolderName(p phrase, folder filmName) {
	i := p.skipPrefix(0, folder.Title)
	switch {
	case i == 0:
	case isPartWord(p.word(i)) && i+2 == p.len():
		n.Part, _ = p.count(i + 1)
	case folder.tidy && p.isYear(i) && p.afterDash(i+1) && !p.hasRelease() && !p.likelyRelease(i+1) && !p.inBracket(i+1):
		n.Edition = cmp.Or(n.Edition, p.display(i+1, p.len()))
	}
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
	if p.padded(start) && len(p.word(start)) == 2 && p.has(start+1) && (p.afterDash(start+1) || p.gap(start+1) == ". ") {
		start++ // its place in a collection: "01 - Title"
	}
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
		if film.tidy {
			end = year
		} else if year <= p.find(start+1, p.len(), p.sureRelease) {
			end = p.beforeShouting(start+1, year)
			if film.release && end-2 > start && p.wholeWord(end-2) == "3d" {
				end -= 2
			}
		}
	}

	end = p.find(start+1, end, func(i int) bool { return p.opensBracket(i) && (!film.tidy || !p.isTitleBracket(i)) })
	if part, at := p.stackedPart(start+1, end, film.Year != 0); part > 0 {
		film.Part, end = part, min(end, at)
	}
	end = p.beforeEditions(start, end, film.tidy)
	film.Title = p.display(start, end)
	film.Edition = cmp.Or(film.Edition, p.firstEdition(end))
	film.collection = p.isYear(year+1) && p.gap(year+1) == "-" ||
		p.find(start, end, func(i int) bool { return isCollectionWord(p.word(i)) }) < end
	film.cryptic = isCryptic(p.text) || p.siteEnd(0) > 0 && isCryptic(p.written(start, p.len()))
	return film
}

// looseYear finds a year that has no bracket to itself. Of several before the
// release words the last counts, as the others belong to the title: "1917.2019".
func (p phrase) looseYear(start, release int) int {
	for i := min(release, p.len()) - 1; i > start; i-- {
		if _, _, dated := p.date(i); p.isYear(i) && !p.is(i-1, "of") && !dated {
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

// filmFolder reads the innermost folder that could name a film, looking out of
// disc folders and a disc's own structure. Its title is empty if there is none.
func filmFolder(folders []string) filmName {
	part := 0
	for _, folder := range slices.Backward(folders) {
		if rest, disc, ok := DiscFolder(folder); ok {
			folder, part = rest, disc
		}
		var labels Name
		p := labels.readLabels(folder)
		film := readFilmName(p, labels)
		if isShelf(film.Title) {
			break
		}
		if film.tidy || !IsPlaceholder(folder) {
			film.Part = part
			return film
		}
	}
	return filmName{Name: Name{Part: part}}
}

// speaksFor reports that the folder f is the film's own, and so has the last word on its title.
func (f filmName) speaksFor(file filmName) bool {
	switch {
	case f.Title == "":
		return false
	case file.Title == "", file.Year == 0 && IsPlaceholder(file.Title):
		return true
	case f.collection:
		return sameName(f.Title, file.Title)
	case file.Year == 0:
		return f.tidy || len(f.IDs) > 0 || sameName(f.Title, file.Title) ||
			(f.release || f.Year != 0) && (file.cryptic || contains(file.Title, f.Title))
	case file.tidy && f.Year != file.Year:
		return f.Year == 0 && sameName(f.Title, file.Title)
	case f.Year == file.Year:
		return sameName(f.Title, file.Title) || !file.tidy && (file.cryptic || strings.HasSuffix(key(file.Title), key(f.Title)))
	}
	// What looked like the file's year may end the title: "Wonder Woman 1984 (2020)".
	return f.Year == 0 && sameName(f.Title, file.Title) ||
		f.tidy && strings.TrimRight(key(f.Title), digits) == key(file.Title) && key(f.Title) != key(file.Title)
}
