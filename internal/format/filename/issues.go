package filename

import (
	"unicode/utf8"
)

// comicMarks are a name's volume and chapter, and the tokens that they cover.
type comicMarks struct {
	volume, chapter *float64
	start, end      int
}

func (m *comicMarks) cover(start, end int) {
	m.start, m.end = min(m.start, start), max(m.end, end)
}

// comicMarks finds the volume and chapter in a name whose series starts at start
// and reaches at least to from.
func (p phrase) comicMarks(start, from int) comicMarks {
	marks := p.announcedMarks(from)
	if marks.chapter != nil {
		return marks
	}
	issue := p.len()
	switch next := marks.end; {
	case marks.volume == nil, p.inBracket(marks.start):
		issue = p.bareIssue(start, from)
	case p.isIssue(next) && (p.padded(next) || p.endsField(next+1)): // "v2 017"
		issue = next
	case p.isYear(next) && p.inBracket(next) && p.padded(next+1) && !p.inBracket(next+1): // "v2 (2016) 017"
		issue = next + 1
	case marks.start-1 > from && p.padded(marks.start-1) && p.is(marks.start, "v") && !p.padded(marks.start+1): // "017 v2"
		issue = marks.start - 1
	}
	if number, end, ok := p.chapterNumber(issue); ok {
		marks.chapter = &number
		marks.cover(issue, p.skipTotal(end))
	}
	return marks
}

// announcedMarks finds the numbers that a word or sign announces. The first of each
// kind counts, as later ones belong to the title: "Ch. 23.5 - Volume 3 Extras".
func (p phrase) announcedMarks(from int) comicMarks {
	marks := comicMarks{start: p.len()}
	for i := from; i < p.len(); i++ {
		if number, end, ok := p.volumeAt(i); ok && marks.volume == nil {
			marks.volume = &number
			marks.cover(i, p.skipTotal(end))
			i = end - 1
		} else if number, end, ok := p.chapterAt(i); ok && marks.chapter == nil {
			marks.chapter = &number
			marks.cover(i, p.skipTotal(end))
			i = end - 1
		}
	}
	return marks
}

func (p phrase) volumeAt(i int) (number float64, end int, ok bool) {
	if number, end, ok = p.numberAfter(i, isVolumeWord, volumeCounters); ok {
		return number, end, true
	}
	// "Vol. II", and a webtoon's season unless a volume follows it.
	spelled := p.is(i, "vol", "volume", "tome") && !p.isNumber(i+1) && (p.endsField(i+2) || isChapterWord(p.word(i+2)))
	season := p.is(i, "s", "시즌") && p.glued(i+1) && p.isNumber(i+1) && !p.inBracket(i) && !isVolumeWord(p.word(i+2))
	count, ok := p.count(i + 1)
	return float64(count), p.skipRange(i + 2), ok && p.startsWord(i) && (spelled || season)
}

// chapterNumber reads the number at token i and steps over its range or suffix.
// The second half of a split chapter, "12b", comes at 12.5.
func (p phrase) chapterNumber(i int) (number float64, end int, ok bool) {
	number, end, ok = p.decimal(i)
	if p.glued(end) && p.is(end, "b") {
		number += 0.5
	}
	return number, p.skipRange(end), ok
}

func (p phrase) chapterAt(i int) (number float64, end int, ok bool) {
	if p.afterHash(i) {
		return p.chapterNumber(i)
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
		isWord := p.startsWord(i) || !letter || word == "c" && isVolumeWord(p.word(i-2))
		if !isWord || letter && !touches || !p.near(i+1) && p.gap(i+1) != " #" {
			return 0, i, false
		}
		return p.chapterNumber(i + 1)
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
	// "Series001" and "系列03" have lost their space, unlike "DS9".
	lostSpace := len(p.word(i-1)) > 3 && (p.padded(i) || isCJK(p.word(i-1)))
	if !p.isNumber(i) || len(p.word(i)) > 4 || p.glued(i) && !lostSpace || p.isYear(i) {
		return false
	}
	if p.inBracket(i) {
		return p.opensBracket(i) && p.is(i+1, "of")
	}
	return !p.glued(i+1) || p.is(i+1, "a", "b", "v")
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
		case ends && best == i-1 && p.afterDash(i): // "Mob Psycho 100 - 5"
			best = i
		case best == p.len() && (ends || i == from && from > start):
			best = i
		}
		i = end - 1
	}
	return best
}
