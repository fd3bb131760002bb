package filename

import (
	"cmp"
	"slices"
	"strings"
)

// Book reads the path of an e-book. Its folders are taken as Author, Author/Series,
// Author/Title or Author/Series/Title, whichever fits the file's name.
func Book(path string) Name {
	folders, stem := splitPath(path)
	folders = withoutShelves(folders)
	last := len(folders) - 1
	if last >= 0 {
		folder := readBookFolder(folders)
		generic := IsPlaceholder(stem) && !allDigits(stem) || key(stem) == "book"
		file := readBookName(stem, folders[:last])
		// Calibre cuts long titles short, and differently in folder and file.
		calibre := last > 0 && withoutCalibreID(folders[last]) != folders[last] && strings.Contains(stem, " - ")
		if generic || calibre || sameName(file.Title, folder.Title) && (file.Series == "" || folder.Position != nil) {
			folder.Series, folder.Position = cmp.Or(folder.Series, file.Series), cmp.Or(folder.Position, file.Position)
			folder.Year = cmp.Or(folder.Year, file.Year)
			if len(folder.Creators) == 0 {
				folder.Creators = file.Creators
			}
			folder.addIDs(file.IDs)
			return folder
		}
	}
	return readShelvedBook(stem, folders)
}

// readBookFolder reads the last of the folders as the book's own.
func readBookFolder(folders []string) Name {
	last := len(folders) - 1
	return readShelvedBook(withoutCalibreID(folders[last]), folders[:last])
}

// withoutCalibreID removes the "(123)" that Calibre ends a book's folder with.
// A number that could be a year is left to be read as one.
func withoutCalibreID(folder string) string {
	p := tokenise(folder)
	if last := p.len() - 1; last > 0 && p.isNumber(last) && p.gap(last) == " (" && p.gap(last+1) == ")" && !p.isYear(last) {
		return strings.TrimSuffix(p.before(last).text, " (")
	}
	return folder
}

// readShelvedBook reads the name of a book that lies in an author's or a series's folder.
func readShelvedBook(text string, folders []string) Name {
	name := readBookName(text, folders)
	var author, series string
	switch last := len(folders) - 1; {
	case last < 0:
	case last > 0 && !(len(name.Creators) > 0 && samePeople(folders[last], name.Creators[0])):
		author, series = folders[last-1], folders[last]
	case sameName(folders[last], name.Series):
	case name.Position != nil && name.Series == "" && len(name.Creators) == 0:
		series = folders[last]
	default:
		author = folders[last]
	}
	if len(name.Creators) == 0 && !IsPlaceholder(author) {
		name.Creators = people(author)
	}
	if series != "" && (name.Series == "" || name.Position != nil && !contains(series, name.Series)) {
		name.Series = displayText(series)
	}
	return name
}

// readBookName reads one file or folder name as fields parted by " - ", with
// notes in brackets. The folders help to tell which field is the author.
func readBookName(text string, folders []string) Name {
	var name Name
	fields := name.readBookBrackets(name.readLabels(text))
	fields = name.takeYear(fields)
	fields = name.takeAuthor(fields, folders)
	fields = name.takePosition(fields, folders)
	name.Title = strings.Join(fields, " - ")
	if name.Title == "" && name.Position == nil {
		name.Title = displayText(text)
	}
	return name
}

// readBookBrackets takes year, narrator and series from the brackets, and returns the remaining fields.
func (n *Name) readBookBrackets(p phrase) []string {
	var fields []string
	start := 0
	endField := func(end, next int) {
		if field := p.display(start, end); field != "" {
			fields = append(fields, field)
		}
		start = next
	}
	for i := 0; i < p.len(); i++ {
		if p.afterDash(i) && strings.ContainsAny(p.gap(i), " _") {
			endField(i, i)
		}
		if p.opensBracket(i) {
			end := p.bracketEnd(i)
			if n.readBookNote(p, i, end) {
				endField(i, end)
			}
			i = end - 1
		}
	}
	endField(p.len(), p.len())
	return fields
}

// readBookNote reports whether the bracket from start to end is a note, and so not part of the title.
func (n *Name) readBookNote(p phrase, start, end int) bool {
	inside := func(from int) string { return trim(p.written(from, end)) }
	if p.isYear(start) && end == start+1 {
		n.Year, _ = p.number(start)
		return true
	}
	if p.is(start, "narrated", "read") && p.is(start+1, "by") {
		n.Narrators = people(inside(start + 2))
		return true
	}
	if p.bracket(start) == '{' {
		if !strings.ContainsAny(inside(start), digits) {
			n.Narrators = people(inside(start))
		}
		return true
	}
	if p.is(start, "unabridged", "abridged", "ungekürzt", "gekürzt", "dramatized", "dramatised") {
		n.Edition = inside(start)
		return true
	}
	if p.is(start, "of", "retail", "epub", "mobi", "pdf", "ebook", "audiobook", "digital", "z") || p.sureRelease(start) ||
		p.is(start, "v") && p.bracket(start) == '(' && p.gap(start+2) == "." {
		return true
	}
	at, next, position := p.bookNumber(start, end)
	if position == nil && end-1 > start && p.isIssue(end-1) || position == nil && p.padded(end-1) || position == nil && p.bracket(start) == '[' && end-1 > start && p.isNumber(end-1) && len(p.word(end-1)) <= 2 && p.gap(end-1) == " " {
		number, _, _ := p.decimal(end - 1)
		at, next, position = end-1, end, &number
	}
	if position != nil && next == end {
		n.Series, n.Position = cmp.Or(trim(p.written(start, at)), n.Series), position
		return true
	}
	return p.bracket(start) != '(' && start > 0 || p.bracket(start) == '[' && end < p.len()
}

// bookNumber finds "Book 2", "Vol. 2.5" or "#2" among the tokens from up to to.
func (p phrase) bookNumber(from, to int) (at, end int, position *float64) {
	for i := from; i < to; i++ {
		if number, end, ok := p.decimal(i); ok && p.afterHash(i) {
			return i, p.skipTotal(end), &number
		}
		// "Book3" and "Tom 2" are more likely titles than places in a series.
		if word := p.word(i); word == "book" && p.glued(i+1) || word == "tom" || word == "t" && !p.padded(i+1) {
			continue
		}
		if number, end, ok := p.numberAfter(i, isBookNumberWord, volumeCounters); ok && number < 1000 {
			return i, p.skipTotal(end), &number
		}
		if number := max(spelledNumber(p.word(i+1)), romanNumber(p.word(i+1))); number > 0 && p.is(i, "book", "volume", "vol") && i+2 == to {
			return i, to, new(float64(number))
		}
	}
	return to, to, nil
}

// takeYear removes a field that is only a year, unless it has to be the title: "George Orwell - 1984".
func (n *Name) takeYear(fields []string) []string {
	for i, field := range fields {
		p := tokenise(field)
		if n.Year == 0 && p.len() == 1 && p.isYear(0) && (i < len(fields)-1 || i > 1) {
			n.Year, _ = p.number(0)
			return slices.Delete(fields, i, i+1)
		}
	}
	return fields
}

// takeAuthor removes the field that a folder confirms as the author or, for a
// book in no folder, an outer field that looks like people.
func (n *Name) takeAuthor(fields, folders []string) []string {
	last := len(fields) - 1
	if last < 1 {
		if last == 0 && len(folders) == 0 {
			if title, author, ok := strings.Cut(fields[0], " by "); ok && looksLikePeople(author) {
				n.Creators, fields[0] = people(author), title
			}
		}
		return fields
	}
	for _, i := range []int{0, last} {
		if len(folders) > 0 && samePeople(folders[max(0, len(folders)-2)], fields[i]) && len(folders) > 1 ||
			len(folders) == 1 && samePeople(folders[0], fields[i]) && (i == last || !startsWithPosition(fields[1])) {
			n.Creators = people(fields[i])
			return slices.Delete(fields, i, i+1)
		}
	}
	for _, i := range []int{0, last} {
		if len(folders) == 0 && looksLikePeople(fields[i]) && !startsWithPosition(fields[max(1-i, 0)]) && (i == 0 || !looksLikeNumbered(fields[last-1])) {
			n.Creators = people(fields[i])
			return slices.Delete(fields, i, i+1)
		}
	}
	return fields
}

func startsWithPosition(field string) bool {
	p := tokenise(field)
	at, _, position := p.bookNumber(0, p.len())
	_, end, isNumber := p.decimal(0)
	return position != nil && at == 0 || isNumber && (end == p.len() && len(p.word(0)) <= 3 || p.gap(end) == ". ")
}

func looksLikeNumbered(field string) bool { return strings.ContainsAny(field, digits) }

// takePosition removes the place in the series, and the series if it is named with it.
func (n *Name) takePosition(fields, folders []string) []string {
	if n.Position != nil {
		return fields
	}
	for i, field := range fields {
		p := tokenise(field)
		at, end, position := p.bookNumber(0, p.len())
		if position == nil {
			at, end, position = p.bareBookNumber(i < len(fields)-1, folders)
		}
		if position == nil {
			continue
		}
		n.Position = position
		before, after := slices.Clone(fields[:i]), fields[i+1:]
		if rest := p.display(end, p.len()); rest != "" {
			after = append([]string{rest}, after...)
		}
		switch {
		case at > 0:
			n.Series = p.display(0, at)
			return append(before, after...)
		case len(after) > 0 || len(folders) < 2:
			n.Series = strings.Join(before, " - ")
			return after
		}
		return before
	}
	return fields
}

// bareBookNumber finds a place that no word announces: "2 - Title", "2. Title",
// "02 Title" or "Series 2 - Title", but not "101 Dalmatians" or "Catch 22".
func (p phrase) bareBookNumber(titleFollows bool, folders []string) (at, end int, position *float64) {
	if number, end, ok := p.decimal(0); ok && len(p.word(0)) <= 3 && !p.glued(end) {
		if end == p.len() && titleFollows || end < p.len() && (p.gap(end) == ". " || p.padded(0) && p.word(0) != "007") {
			return 0, end, &number
		}
	}
	for i := 1; i < p.len(); i++ {
		number, end, ok := p.decimal(i)
		if !ok || end < p.len() || p.gap(i) != " " || len(p.word(i)) > 3 {
			continue
		}
		inSeriesFolder := len(folders) > 0 && p.skipPrefix(0, folders[len(folders)-1]) == i
		if inSeriesFolder || p.padded(i) || titleFollows && number < 20 {
			return i, end, &number
		}
	}
	return 0, 0, nil
}
