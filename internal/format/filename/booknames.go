package filename

import (
	"cmp"
	"slices"
	"strings"
)

// readBookName reads one file or folder name as fields parted by " - ", with
// notes in brackets. The folders help to tell which field is the author.
func readBookName(text string, folders []string) Name {
	var name Name
	fields := name.readBookBrackets(name.takeBookRelease(name.readLabels(text)))
	fields = name.takeYear(fields)
	fields = name.takeAuthor(fields, folders)
	fields = name.takePosition(fields, folders)
	name.Title = strings.Join(fields, " - ")
	if name.Title == "" && name.Position == nil {
		name.Title = displayText(text)
	}
	return name
}

// takeBookRelease cuts the year and format from "The.Title.2010.RETAIL.EPUB.eBook-GROUP".
func (n *Name) takeBookRelease(p phrase) phrase {
	end := p.find(1, p.len(), func(i int) bool { return p.gap(i) == "." && isBookFormatWord(p.word(i)) })
	if end < p.len() && end > 1 && p.isYear(end-1) {
		end--
		n.Year, _ = p.number(end)
	}
	return p.before(end)
}

func isBookFormatWord(word string) bool {
	switch word {
	case "retail", "epub", "mobi", "azw", "pdf", "ebook", "audiobook", "digital":
		return true
	}
	return false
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
	inside := trim(p.written(start, end))
	at, next, position := p.bookNumber(start, end)
	if position == nil && p.bracket(start) == '[' {
		at, next, position = p.before(end).closingNumber()
	}
	switch {
	case p.isYear(start) && end == start+1:
		n.Year, _ = p.number(start)
	case p.is(start, "narrated", "read") && p.is(start+1, "by"):
		n.Narrators = people(p.written(start+2, end))
	case p.bracket(start) == '{':
		if !strings.ContainsAny(inside, digits) {
			n.Narrators = people(inside)
		}
	case p.is(start, "unabridged", "abridged", "ungekürzt", "gekürzt", "dramatized", "dramatised"):
		n.Edition = inside
	case isBookFormatWord(p.word(start)), p.sureRelease(start), p.is(start, "of") && p.isNumber(start+1),
		p.is(start, "v") && p.gap(start+2) == ".": // the "(v5.0)" of a proofread copy
	case position != nil && next == end && at >= start:
		n.Series, n.Position = cmp.Or(trim(p.written(start, at)), n.Series), position
	default:
		return p.bracket(start) != '(' && (start > 0 || end < p.len())
	}
	return true
}

// bookNumber finds "#2", "Book 2", "Vol. 2.5" or "Book Two" among the tokens from up to to.
// In "v2 #3" the volume only tells runs of the series apart.
func (p phrase) bookNumber(from, to int) (at, end int, position *float64) {
	for i := from; i < to; i++ {
		number, end, ok := p.numberAfter(i, isBookNumberWord, volumeCounters)
		switch word := p.word(i); {
		case p.afterHash(i):
			number, end, ok = p.decimal(i)
		case word == "book" && p.glued(i+1), word == "tom", word == "t" && !p.padded(i+1):
			continue // "Book3" and "Tom 2" are more likely titles
		case ok && end < to && p.afterHash(end):
			number, end, ok = p.decimal(end)
		case !ok && p.is(i, "book", "volume", "vol") && i+2 == to:
			count, counted := p.count(i + 1)
			number, end, ok = float64(count), to, counted
		}
		if ok && number < 1000 {
			return i, p.skipTotal(end), &number
		}
	}
	return to, to, nil
}

// closingNumber finds the 2 of "Series 2".
func (p phrase) closingNumber() (at, end int, position *float64) {
	for i := max(1, p.len()-2); i < p.len(); i++ {
		if number, end, ok := p.decimal(i); ok && end == p.len() && p.gap(i) == " " && len(p.word(i)) <= 3 {
			return i, end, &number
		}
	}
	return 0, 0, nil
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

// takeAuthor removes the first or last field if a folder confirms it as the
// author or, for a book in no folder, if it looks like people.
func (n *Name) takeAuthor(fields, folders []string) []string {
	last := len(fields) - 1
	if last == 0 && len(folders) == 0 {
		if title, author, ok := strings.Cut(fields[0], " by "); ok && looksLikePeople(author) {
			n.Creators, fields[0] = people(author), title
		}
	}
	if last < 1 {
		return fields
	}
	for _, i := range []int{0, last} {
		// What stands before a number is its series, and what stands after it the title.
		isSeries := i == 0 && opensWithPosition(fields[1])
		isTitle := i == last && hasPosition(fields[last-1])
		var isAuthor bool
		switch len(folders) {
		case 0:
			isAuthor = looksLikePeople(fields[i]) && !isSeries && !isTitle
		case 1:
			isAuthor = samePeople(folders[0], fields[i]) && !isSeries
		default:
			isAuthor = samePeople(folders[len(folders)-2], fields[i]) || samePeople(folders[len(folders)-1], fields[i]) && i == last
		}
		if isAuthor {
			n.Creators = people(fields[i])
			return slices.Delete(fields, i, i+1)
		}
	}
	return fields
}

func opensWithPosition(field string) bool {
	at, _, position := tokenise(field).placeInSeries(true, "")
	return position != nil && at == 0
}

func hasPosition(field string) bool {
	_, _, position := tokenise(field).placeInSeries(true, "")
	return position != nil
}

// takePosition removes the place in the series, and the series if it is named with it.
func (n *Name) takePosition(fields, folders []string) []string {
	folder := ""
	if len(folders) > 0 {
		folder = folders[len(folders)-1]
	}
	for i := 0; i < len(fields) && n.Position == nil; i++ {
		p := tokenise(fields[i])
		at, end, position := p.placeInSeries(i < len(fields)-1, folder)
		if position == nil {
			continue
		}
		n.Position = position
		before, after := fields[:i:i], fields[i+1:]
		if rest := p.display(end, p.len()); rest != "" {
			after = append([]string{rest}, after...)
		}
		if at > 0 {
			n.Series = p.display(0, at)
			return append(before, after...)
		}
		// Under another series's folder, the words before "Volume 9" are the title's.
		series := strings.Join(before, " - ")
		if len(folders) > 1 && !contains(folder, series) && !contains(series, folder) {
			return append(before, after...)
		}
		n.Series = series
		return after
	}
	return fields
}

// placeInSeries also finds a place that no word announces: "2 - Title", "2. Title",
// "02 Title" or "Series 2 - Title", but not "101 Dalmatians" or "Catch 22".
func (p phrase) placeInSeries(titleFollows bool, folder string) (at, end int, position *float64) {
	if at, end, position = p.bookNumber(0, p.len()); position != nil {
		return at, end, position
	}
	if number, end, ok := p.decimal(0); ok && len(p.word(0)) <= 3 && !p.glued(end) {
		if end == p.len() && titleFollows || end < p.len() && (p.gap(end) == ". " || p.padded(0) && p.word(0) != "007") {
			return 0, end, &number
		}
	}
	at, end, position = p.closingNumber()
	if position != nil && (p.padded(at) || p.skipPrefix(0, folder) == at || titleFollows && *position < 20) {
		return at, end, position
	}
	return 0, 0, nil
}
