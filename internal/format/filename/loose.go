package filename

import "cmp"

// surroundings are what helps to read a name that does not give season and episode together.
type surroundings struct {
	showEnd  int  // the show's name reaches at least to this token
	named    bool // a folder names the show or season, so the file need not
	season   *int // the folder's
	siblings *Siblings
}

// looseMarker finds an episode whose season, if it has one, stands apart from it.
// A marker with a season and no episodes comes of a name such as "Show.S02.720p".
func (p phrase) looseMarker(start int, around surroundings) (marker, bool) {
	// After "Show - 05 - ", an "Episode One" or "Season 2" is the title's.
	head := p.before(p.numberField() + 1)
	season := head.seasonOnly(around.showEnd)
	m, ok := head.episodeOnly(start)
	if !ok {
		if season.season != nil {
			around.showEnd, around.season = season.end, season.season
		}
		m, ok = p.bareMarker(start, around)
	}
	switch {
	case !ok:
		return season, season.season != nil
	case season.season != nil:
		m.season, m.start = cmp.Or(m.season, season.season), min(m.start, season.start)
	}
	return m, true
}

// numberField finds a number with a leading zero that is set off by dashes, as in
// "Show - 05 - Title", or else returns the phrase's length.
func (p phrase) numberField() int {
	return p.find(0, p.len(), func(i int) bool {
		return p.padded(i) && !p.inBracket(i) && (i == 0 || p.afterDash(i)) && p.endsField(i+1)
	})
}

// seasonOnly finds "S02" or "Season 2", or an anime's "OVA" or "SP" before a number.
func (p phrase) seasonOnly(from int) marker {
	for i := from; i < p.len(); i++ {
		if season, end, ok := p.seasonAt(i); ok {
			return marker{start: i, end: end, season: &season}
		}
		if p.isSpecial(i) {
			return marker{start: i, end: i + 1, season: new(0)}
		}
	}
	return marker{}
}

// bareMarker reads a number that no word announces, and works out what it counts.
func (p phrase) bareMarker(start int, around surroundings) (marker, bool) {
	for i := around.showEnd; i < p.len(); i++ {
		if p.isPair(i, around.season) {
			season, _ := p.number(i)
			episode, _ := p.number(i + 1)
			return marker{i, i + 2, &season, []int{episode}}, true
		}
	}
	m, ok := p.bareNumber(start, around)
	switch {
	case !ok:
		at := p.find(around.showEnd+1, p.len(), func(i int) bool { return isPartWord(p.word(i)) })
		part, ok := p.count(at + 1)
		return marker{start: at, end: at + 2, episodes: []int{part}}, ok
	case p.afterDash(m.start) && p.gap(m.end) == "." && p.is(m.end, "5"):
		// A recap between two episodes is a special, with no number of its own.
		return marker{start: m.start, end: m.start, season: new(0)}, true
	case isPartWord(p.word(m.start - 1)):
		m.start--
	case p.isPacked(m, around.season, around.siblings.numberingFor(p.written(start, m.start))):
		m = m.unpacked()
	}
	return m, true
}

// isSpecial recognises the "OVA 2" or "SP01" of an anime.
func (p phrase) isSpecial(i int) bool {
	return p.startsWord(i) && p.isNumber(i+1) && len(p.word(i+1)) <= 2 &&
		(p.is(i, "ova", "oav", "oad", "sp") || p.is(i, "special") && p.afterDash(i))
}

// isPair recognises "1-02" and "1.02" as season and episode: the two numbers of
// a range would have as many digits as each other.
func (p phrase) isPair(i int, folderSeason *int) bool {
	season, ok := p.number(i)
	opensField := i == 0 || p.afterDash(i) || p.opensBracket(i)
	joined := p.gap(i+1) == "-" || p.gap(i+1) == "." && opensField
	return ok && len(p.word(i)) == 1 && p.startsWord(i) && joined && (opensField || p.padded(i+1)) &&
		p.isNumber(i+1) && len(p.word(i+1)) == 2 && !p.glued(i+2) && p.gap(i+2) != "-" &&
		(folderSeason == nil || *folderSeason == season) && i < p.releaseStart(0)
}

// isPacked decides whether a bare 307 means season 3, episode 7.
func (p phrase) isPacked(m marker, season *int, siblings numbering) bool {
	number := m.episodes[0]
	switch {
	case number < 100, siblings == absolute:
		return false
	case season != nil:
		return number/100 == *season
	case number%100 == 0, number%100 > longestSeason, p.isFansub(), p.padded(m.start) && len(p.word(m.start)) == 3:
		return false
	case siblings == packed:
		return true
	}
	// Scene releases pack their numbers; people and fansubs who write "Show - 317" count from the start.
	return !p.afterDash(m.start) && (p.gap(m.start) == "." || p.hasRelease() && p.gap(m.start) != "_")
}

// isFansub recognises the group in front or the checksum behind an anime release.
func (p phrase) isFansub() bool {
	return p.inBracket(0) && p.bracket(0) != '(' || p.find(0, p.len(), p.isChecksum) < p.len()
}

// episodeOnly finds a marker that gives no season: "E02", "Episode 2", "#2" or "2of6".
func (p phrase) episodeOnly(from int) (marker, bool) {
	for i := from; i < p.len(); i++ {
		episode, end, ok := p.episodeAt(i)
		if !ok && p.startsWord(i) && len(p.word(i)) <= 3 && (p.is(i+1, "of") && p.isNumber(i+2) || p.afterHash(i)) {
			episode, ok = p.number(i)
			end = i + 1
		}
		if !ok {
			continue
		}
		m := p.withMoreEpisodes(marker{start: i, end: p.skipTotal(end), episodes: []int{episode}})
		return p.unpackChapter(m, i), true
	}
	return marker{}, false
}

func (p phrase) afterHash(i int) bool {
	gap := p.gap(i)
	return gap != "" && gap[len(gap)-1] == '#'
}

// unpackChapter reads the "Cap.102" of Spanish releases, if it is at token i, as 1x02.
func (p phrase) unpackChapter(m marker, i int) marker {
	if p.is(i, "cap") && m.episodes[0] > 100 {
		return m.unpacked()
	}
	return m
}

// unpacked reads episode 307 as season 3, episode 7.
func (m marker) unpacked() marker {
	season := m.episodes[0] / 100
	var episodes []int
	for _, episode := range m.episodes {
		if episode/100 == season {
			episodes = append(episodes, episode%100)
		}
	}
	return marker{m.start, m.end, &season, episodes}
}

// bareNumber picks the likeliest episode among the plain numbers of a name whose title starts at start.
func (p phrase) bareNumber(start int, around surroundings) (best marker, ok bool) {
	_, date, _ := p.firstDate()
	end := p.find(around.showEnd, date, func(i int) bool { return p.sureRelease(i) && !p.inBracket(i) })
	bestRank, numberField := 0, p.numberField()
	for i := around.showEnd; i < end; i++ {
		rank := p.episodeRank(i, start)
		switch {
		case rank == 0, date < p.len() && rank < fieldOfItsOwn:
			continue
		case i == numberField && best.end == numberField && bestRank == fieldOfItsOwn: // "Show - 2199 - 05"
			bestRank = 0
		case i == 0 && around.named:
			rank = max(rank, openingNumber)
		}
		episode, _ := p.number(i)
		m := p.withMoreEpisodes(marker{start: i, end: i + 1, episodes: []int{episode}})
		if rank > bestRank || rank == plainNumber && bestRank == plainNumber {
			best, bestRank = m, rank
		}
		i = m.end - 1
	}
	return best, bestRank > 0
}

// How much a bare number looks like an episode's. Of plain numbers the last
// wins, and of the others the first.
const (
	plainNumber    = iota + 1 // The 100 109
	openingNumber             // Season 2/16 12 Angry Men
	paddedNumber              // Show 05 The 39 Steps
	fieldOfItsOwn             // Show 2 - 10, Show [10]
	leadingOrdinal            // 7 - 12 Angry Men
)

// episodeRank returns 0 if token i cannot be an episode's number.
func (p phrase) episodeRank(i, start int) int {
	versioned := p.is(i+1, "v") && p.glued(i+2)
	switch {
	case p.isSpecial(i - 1):
		return fieldOfItsOwn
	case !p.isNumber(i), len(p.word(i)) > 4, p.glued(i), p.glued(i+1) && !versioned, p.isYear(i):
		return 0
	case p.inBracket(i):
		alone := p.fillsBracket(i, i+1) || (versioned || p.gap(i+1) == "-") && p.fillsBracket(i, p.wordEnd(i+1))
		if !alone || p.is(i, "480", "720", "1080", "2160") {
			return 0
		}
		if p.bracket(i) == '(' {
			return plainNumber
		}
		return fieldOfItsOwn
	case i == 0 && start == 0 && (p.padded(i) || p.endsField(i+1) && !p.padded(i+1) || p.gap(i+1) == ". "):
		return leadingOrdinal
	case p.afterDash(i):
		return fieldOfItsOwn
	case p.padded(i):
		return paddedNumber
	}
	return plainNumber
}
