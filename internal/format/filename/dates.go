package filename

import (
	"strconv"
	"time"
)

// The last year is near enough that "Blade Runner 2049" keeps its number.
const firstYear, lastYear = 1880, 2039

// isYear reports that token i is a word of its own that could be a year.
func (p phrase) isYear(i int) bool {
	year, _ := p.number(i)
	return len(p.word(i)) == 4 && year >= firstYear && year <= lastYear && !p.glued(i) && !p.glued(i+1)
}

// bracketedYear finds the first year that opens a bracket: "(2005)", "(1996-2007)".
func (p phrase) bracketedYear(from, to int) int {
	return p.find(from, to, func(i int) bool {
		return p.isYear(i) && (p.fillsBracket(i, i+1) || p.isYear(i+1) && p.fillsBracket(i, i+2))
	})
}

// date reads a date that starts at token i, and returns the index after it.
// Where day and month could be either way round, the day comes first.
func (p phrase) date(i int) (date string, end int, ok bool) {
	if !p.startsWord(i) {
		return "", i, false
	}
	if word := p.word(i); len(word) == 8 && allDigits(word) && !p.glued(i+1) {
		packed, _ := strconv.Atoi(word)
		date, ok = calendarDate(packed/10000, packed/100%100, packed%100)
		return date, i + 1, ok
	}
	second := p.skipOrdinal(i + 1)
	third := p.skipOrdinal(second + 1)
	a, _ := p.number(i)
	b, _ := p.number(second)
	c, _ := p.number(third)
	alike := p.gap(second) == p.gap(third) && len(p.gap(second)) == 1
	switch {
	case !p.isNumber(third) || p.glued(third+1):
	case p.isYear(i) && alike:
		date, ok = calendarDate(a, max(b, monthNumber(p.word(second))), c)
	case !p.isYear(third):
	case monthNumber(p.word(i)) > 0:
		date, ok = calendarDate(c, monthNumber(p.word(i)), b)
	case monthNumber(p.word(second)) > 0:
		date, ok = calendarDate(c, monthNumber(p.word(second)), a)
	case alike:
		if date, ok = calendarDate(c, b, a); !ok {
			date, ok = calendarDate(c, a, b)
		}
	}
	return date, third + 1, ok
}

// skipOrdinal steps over the "nd" of "2nd" at token i.
func (p phrase) skipOrdinal(i int) int {
	if p.glued(i) && p.is(i, "st", "nd", "rd", "th", "ª", "º", "a", "e", "ère", "ème") {
		return i + 1
	}
	return i
}

func calendarDate(year, month, day int) (string, bool) {
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < firstYear || year > lastYear || int(date.Month()) != month || date.Day() != day {
		return "", false
	}
	return date.Format(time.DateOnly), true
}

// firstDate returns the first date in the phrase and the tokens that it covers.
func (p phrase) firstDate() (date string, start, end int) {
	for i := range p.tokens {
		if date, end, ok := p.date(i); ok {
			return date, i, end
		}
	}
	return "", p.len(), p.len()
}
