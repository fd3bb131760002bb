package filename

// A marker is the part of a name that numbers an episode.
type marker struct {
	start, end int // the tokens that it covers
	season     *int
	episodes   []int
}

// maxRange is the most episodes that one file is believed to hold.
const maxRange = 50

// seasonAndEpisode finds the surest kind of marker, one that gives both numbers.
func (p phrase) seasonAndEpisode() (marker, bool) {
	// "S01E02" anywhere beats a "4x4" in the show's name.
	for _, read := range []func(int) (marker, bool){p.worded, p.crossed} {
		for i := range p.tokens {
			if m, ok := read(i); ok {
				return p.unpackChapter(p.withMoreEpisodes(m), m.end-2), true
			}
		}
	}
	return marker{}, false
}

func (p phrase) markerAt(i int) (marker, bool) {
	if m, ok := p.worded(i); ok {
		return m, true
	}
	return p.crossed(i)
}

// worded reads S01E02, S01xE02, S01x02, T01E02 and "Season 1 Episode 2".
func (p phrase) worded(i int) (marker, bool) {
	season, next, ok := p.seasonAt(i)
	if !ok && p.is(i, "s", "t") && p.glued(i+1) && p.is(i+2, "e", "xe") && (p.startsWord(i) || len(p.word(i+1)) == 2) {
		season, ok = p.number(i + 1)
		next = i + 2
	}
	if !ok {
		return marker{}, false
	}
	episode, end, ok := p.episodeAt(next)
	if !ok && p.is(next, "x", "xe", "e", "ep") && p.near(next+1) {
		episode, ok = p.number(next + 1)
		end = next + 2
	}
	return marker{i, end, &season, []int{episode}}, ok
}

// crossed reads 1x02 and 2009x02, but not 1280x720 or 5.1x264.
func (p phrase) crossed(i int) (marker, bool) {
	season, isSeason := p.number(i)
	if !isSeason || !p.startsWord(i) {
		return marker{}, false
	}
	at := i + 2
	switch {
	case p.gap(i+1) == "×":
		at = i + 1
	case p.is(i+1, "x", "xe", "х") && p.gap(i+1) == p.gap(i+2) && (p.glued(i+1) || p.padded(i+2)):
	case p.is(i+1, "e") && p.glued(i+1) && p.glued(i+2) && len(p.word(i+2)) == 2 && !p.glued(i+3):
	default:
		return marker{}, false
	}
	episode, ok := p.number(at)
	plausible := season < 100 && episode != 264 && episode != 265 || season >= firstYear && season <= lastYear && episode < 400
	// "4x4" is a word of the title if the name has a number of its own.
	isWord := len(p.word(at)) == 1 && p.numberField() < p.len()
	return marker{i, at + 1, &season, []int{episode}}, ok && plausible && !isWord
}

// seasonAt reads "S01", "Season 1", "Season One", "2nd Season" or "第2季" at
// token i, and returns the index after it.
func (p phrase) seasonAt(i int) (season, end int, ok bool) {
	word := p.word(i)
	switch {
	case word == "第" && isCounter(p.word(i+2), seasonCounters):
		season, ok = p.number(i + 1)
		return season, i + 3, ok
	case !p.startsWord(i):
		return 0, i, false
	case (word == "s" || word == "se") && p.glued(i+1):
		season, ok = p.number(i + 1)
		return season, i + 2, ok && season <= lastYear
	case i == 1 && isArticle(p.word(0)): // "The Series 2" is a title
		return 0, i, false
	case isSeasonWord(word) && p.near(i+1):
		season, ok = p.count(i + 1)
		return season, p.skipTotal(i + 2), ok && season <= lastYear && !p.sureRelease(i+1)
	}
	// The number comes first only if the season word has no number of its own.
	next := p.skipOrdinal(i + 1)
	ownNumber := p.isNumber(next+1) && p.near(next+1) && !p.sureRelease(next+1) && !isEpisodeWord(p.word(next+2))
	season, ok = p.number(i)
	return season, next + 1, ok && season < 100 && isSeasonWord(p.word(next)) && p.near(next) && (next > i+1 || !ownNumber)
}

// episodeAt reads "E02", "Episode 2", "2. Bölüm" or "第2話" at token i, and
// returns the index after it.
func (p phrase) episodeAt(i int) (episode, end int, ok bool) {
	word := p.word(i)
	switch {
	case word == "第" && isCounter(p.word(i+2), episodeCounters):
		episode, ok = p.number(i + 1)
		return episode, i + 3, ok
	case word == "e":
		episode, ok = p.number(i + 1)
		return episode, i + 2, ok && p.glued(i+1) && p.startsWord(i) && !p.isChecksum(i)
	case isEpisodeWord(word) && p.startsWord(i):
		episode, ok = p.count(i + 1)
		return episode, i + 2, ok && p.near(i+1) && !p.sureRelease(i+1)
	}
	episode, ok = p.number(i)
	follows := p.is(i+1, "серия", "серія", "bölüm", "bolum", "rész") && !p.isNumber(i+2) ||
		p.glued(i+1) && isCounter(p.word(i+1), episodeCounters)
	return episode, i + 2, ok && follows
}

// isChecksum recognises the "[E5F1A2B3]" that closes a fansub's name.
func (p phrase) isChecksum(i int) bool {
	word := p.wholeWord(i)
	return len(word) == 8 && consistsOf(word, digits+"abcdef") && p.fillsBracket(i, p.wordEnd(i))
}

// withMoreEpisodes extends a marker over E02E03, E02-E04, 02-04, x02x03, 01+02
// and "S01E01 & S01E02". A number after a space is the title's: "S05E23 11-59".
func (p phrase) withMoreEpisodes(m marker) marker {
	for {
		last := m.episodes[len(m.episodes)-1]
		episode, end, isRange := p.nextEpisode(m)
		if end == m.end || episode <= last || episode-m.episodes[0] >= maxRange {
			return m
		}
		for between := last + 1; isRange && between < episode; between++ {
			m.episodes = append(m.episodes, between)
		}
		m.episodes, m.end = append(m.episodes, episode), end
	}
}

// nextEpisode returns m.end as end if no further episode follows the marker.
func (p phrase) nextEpisode(m marker) (episode, end int, isRange bool) {
	at, gap := m.end, p.gap(m.end)
	isRange = gap == "-" || gap == "–" || gap == "~" || gap == " ~ " || gap == "_" && p.inBracket(at)
	joined := isRange || gap == "+" || gap == "&" || gap == " & " || gap == ","
	if p.is(at, "and", "et", "to") {
		isRange, joined = p.is(at, "to"), p.padded(at+1)
		at++
	}
	if again, ok := p.markerAt(at); ok {
		if m.season == nil || *again.season != *m.season {
			return 0, m.end, false
		}
		return again.episodes[0], again.end, isRange
	}
	lettered := p.is(at, "e", "ep", "x", "xe") && p.glued(at+1) && !p.opensBracket(at)
	if lettered {
		at++
	}
	episode, ok := p.number(at)
	endsCleanly := !p.glued(at+1) || p.is(at+1, "e", "x", "v")
	// "S01E02.03" and "102.103" count on, in numbers that no title would open with.
	countsOn := gap == "." && episode == m.episodes[len(m.episodes)-1]+1 && (p.padded(at) || episode > 100)
	if !ok || !endsCleanly || !lettered && !joined && !countsOn {
		return 0, m.end, false
	}
	return episode, at + 1, isRange
}
