package filename

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Comic reads the path of a comic issue, or of a manga volume or chapter.
func Comic(path string) Name {
	folders, stem := splitPath(path)
	folder, special := readComicFolders(folders)
	name := readComicName(stem, folder.Series)
	numbered := name.Position != nil || name.Volume != nil

	switch {
	case folder.Series == "":
	case name.Series == "", special && !numbered:
		if folder.Position != nil && allDigits(stem) {
			name.Position = nil // the folder is the chapter, and the file only its first piece
		}
		name.Title = cmp.Or(name.Title, name.Series)
		name.Series = folder.Series
		name.Position = cmp.Or(name.Position, folder.Position)
	case sameName(name.Series, folder.Series):
		name.Series = folder.Series
	}
	if sameName(name.Series, folder.Series) || folder.Series == "" {
		name.Volume = cmp.Or(name.Volume, folder.Volume)
		name.Year = cmp.Or(name.Year, folder.Year)
		name.Edition = cmp.Or(name.Edition, folder.Edition)
	}
	return name
}

// readComicFolders looks outwards, past volume, chapter and specials folders, for the series.
func readComicFolders(folders []string) (name Name, special bool) {
	for _, text := range slices.Backward(withoutShelves(folders)) {
		if isSpecialsFolder(text) || isExtrasFolder(text) {
			special = true
			continue
		}
		folder := readComicName(text, "")
		name.Volume = cmp.Or(name.Volume, folder.Volume)
		if folder.Series == "" {
			name.Position = cmp.Or(name.Position, folder.Position)
			continue
		}
		name.Series, name.Year, name.Edition = folder.Series, folder.Year, folder.Edition
		// A plain number in a folder's name is the series's own: "Kaiju No. 8".
		if p := tokenise(text); folder.Position != nil && p.comicMarks(0).end == 0 {
			start := p.titleStart()
			if issue := p.bareIssue(start, start); !p.padded(issue) && p.gap(issue+1) != "-" {
				name.Series = p.display(start, p.find(start+1, p.len(), p.opensBracket))
			}
		}
		break
	}
	return name, special
}

// readComicName reads one file or folder name. Numbers and marker words within
// knownSeries, the folder's, are taken as part of the series.
func readComicName(text, knownSeries string) Name {
	var name Name
	p := name.readLabels(text)
	start := p.titleStart()
	from := p.skipPrefix(start, knownSeries)
	if !p.isNumber(from) && !p.isNumber(from-1) {
		from = start
	}

	marks := p.comicMarks(from)
	name.Volume, name.Position = marks.volume, marks.chapter
	if marks.chapter == nil {
		issue := p.len()
		switch {
		case marks.volume == nil, p.inBracket(marks.start):
			issue = p.bareIssue(start, from)
		case p.isIssue(marks.end) && (p.padded(marks.end) || p.endsField(marks.end+1)):
			issue = marks.end
		case p.padded(marks.start-1) && marks.start-1 > from:
			issue = marks.start - 1
		case p.isYear(marks.end) && p.inBracket(marks.end) && p.padded(marks.end+1) && !p.inBracket(marks.end+1):
			issue = marks.end + 1
		}
		if number, end, ok := p.decimal(issue); ok {
			name.Position = &number
			marks.cover(issue, p.skipTotal(p.skipRange(end)))
		}
	}

	end := p.find(start+1, marks.start, func(i int) bool { return p.opensBracket(i) && !p.isInsideSeries(i, marks.start) })
	if marks.end == 0 && end-1 > start && p.is(end-1, "special", "specials", "omake", "oneshot", "extra") && p.afterDash(end-1) {
		end--
		name.Title = p.display(end, end+1)
	}
	if edition := p.find(start+1, p.len(), p.isComicEdition); p.has(edition) {
		editionEnd := edition + 1
		if p.is(editionEnd, "edition") {
			editionEnd++
		}
		name.Edition = p.display(edition, editionEnd)
		if editionEnd == end {
			end = edition
		}
	}
	name.Series = p.display(start, end)
	if marks.end > 0 && !p.inBracket(marks.end) && (p.afterDash(marks.end) || strings.Contains(p.gap(marks.end), " ")) {
		name.Title = p.display(marks.end, p.find(marks.end, p.len(), func(i int) bool { return p.opensBracket(i) || p.wholeWord(i) == "c2c" }))
	}
	name.Year, _ = p.number(p.find(end, p.len(), func(i int) bool { return p.isYear(i) && p.inBracket(i) }))
	return name
}

func (p phrase) isComicEdition(i int) bool {
	return p.is(i, "omnibus", "uncensored", "kanzenban") || p.is(i, "deluxe", "perfect", "collector's") && p.is(i+1, "edition")
}

// isInsideSeries reports a bracket that more of the series's name follows: "Love (Not) Again".
func (p phrase) isInsideSeries(i, seriesEnd int) bool {
	next := p.bracketEnd(i)
	return p.bracket(i) == '(' && !p.isNumber(i) && next < seriesEnd && !p.inBracket(next)
}

// comicMarks are a name's volume and chapter, and the tokens that they cover.
type comicMarks struct {
	volume, chapter *float64
	start, end      int
}

func (m *comicMarks) cover(start, end int) {
	m.start, m.end = min(m.start, start), max(m.end, end)
}

// comicMarks finds the numbers that a word or sign announces. The first of each
// kind counts, as later ones belong to the title: "Ch. 23.5 - Volume 3 Extras".
func (p phrase) comicMarks(from int) comicMarks {
	marks := comicMarks{start: p.len()}
	for i := from; i < p.len(); i++ {
		if number, end, ok := p.numberAfter(i, isVolumeWord, volumeCounters); ok && marks.volume == nil {
			marks.volume = &number
			marks.cover(i, end)
			i = end - 1
		} else if number, end, ok := p.chapterAt(i); ok && marks.chapter == nil {
			marks.chapter = &number
			marks.cover(i, p.skipTotal(end))
			i = end - 1
		} else if marks.volume == nil && p.is(i, "s", "시즌") && p.startsWord(i) && p.glued(i+1) && !p.inBracket(i) {
			// A webtoon's season stands for a volume.
			if number, end, ok := p.decimal(i + 1); ok {
				marks.volume = &number
				marks.cover(i, end)
				i = end - 1
			}
		}
	}
	return marks
}

func (p phrase) chapterAt(i int) (number float64, end int, ok bool) {
	if p.afterHash(i) {
		number, end, ok = p.decimal(i)
		return number, p.skipRange(end), ok
	}
	return p.numberAfter(i, isChapterWord, chapterCounters)
}

// numberAfter reads "Vol. 2", "v02", "第2巻", "2권" or "2 Том" at token i, and
// returns the index after it. Of a range it gives the first number.
func (p phrase) numberAfter(i int, announces func(string) bool, counters string) (number float64, end int, ok bool) {
	word := p.word(i)
	if announces(word) && p.wholeWord(i) != "c2c" {
		// One letter announces only the number that it touches: "v2", but not "Gen V 2".
		letter := len(word) == 1
		touches := p.glued(i+1) || p.gap(i+1) == "." && word != "t"
		isWord := p.startsWord(i) || word == "c" && p.is(i-2, "v")
		if !isWord || letter && !touches || !p.near(i+1) && p.gap(i+1) != " #" {
			return 0, i, false
		}
		number, end, ok = p.decimal(i + 1)
		return number, p.skipRange(end), ok
	}
	at := i
	if word == "第" || word == "제" {
		at++
	}
	number, end, ok = p.decimal(at)
	end = p.skipRange(end)
	// Russian may put the word after its number, unless another number follows.
	next := p.word(end)
	follows := isCounter(next, counters) && p.glued(end) ||
		announces(next) && utf8.RuneCountInString(next) < len(next) && !p.isNumber(end+1)
	return number, end + 1, ok && follows
}

// skipRange steps over the "-05" of "01-05" and the "b" or "v2" of "12b" at token i.
func (p phrase) skipRange(i int) int {
	if _, end, ok := p.decimal(i); ok && p.gap(i) == "-" {
		i = end
	}
	if p.glued(i) && p.is(i, "a", "b", "v", "x") {
		return p.wordEnd(i)
	}
	return i
}

// isIssue reports a number that stands alone and is too small or too late to be a year.
func (p phrase) isIssue(i int) bool {
	if !p.isNumber(i) || len(p.word(i)) > 4 || p.glued(i) || p.isYear(i) {
		return false
	}
	if p.inBracket(i) {
		return p.opensBracket(i) && p.is(i+1, "of")
	}
	return !p.glued(i+1) || p.is(i+1, "a", "b", "v")
}

func (p phrase) endsField(i int) bool {
	return i >= p.len() || p.afterDash(i) || p.opensBracket(i) || p.is(i, "of") && p.isNumber(i+1) || strings.Contains(p.gap(i), ":")
}

// bareIssue returns the index of the likeliest issue number that nothing
// announces, or else the phrase's length: the first with a leading zero, or the
// first that ends a field.
func (p phrase) bareIssue(start, from int) int {
	best := p.len()
	for i := from; i < p.len(); i++ {
		if !p.isIssue(i) {
			continue
		}
		_, end, _ := p.decimal(i)
		end = p.skipRange(end)
		ends := p.endsField(end) || p.gap(i) == "_" && p.wordEnd(end) == p.len()
		switch {
		case i == start && !ends && (!p.padded(i) || p.word(i) == "007"): // "100 Bullets"
		case p.padded(i):
			return i
		case len(p.word(i)) == 4 && p.afterDash(end): // "Cyberpunk 2077 - Trauma Team"
		case best == p.len() && (ends || i == from && from > start):
			best = i
		}
		i = end - 1
	}
	return best
}
