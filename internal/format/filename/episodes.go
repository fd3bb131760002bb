package filename

import (
	"cmp"
	"slices"
	"strings"
)

// Episode reads the path of an episode or of a show's extra. Siblings may be nil.
func Episode(path string, siblings *Siblings) Name {
	folders, stem := splitPath(path)
	var name Name
	p := name.readLabels(stem)

	extras := extrasFolder(folders)
	if extras < len(folders) && p.skipPrefix(0, folders[extras]) > 0 && LooksLikeEpisode(stem+".ext") {
		extras = len(folders) // the show has that name
	}
	show := readShowFolders(folders[:extras])
	m, numbered := p.seasonAndEpisode()
	suffix := p.extraSuffix()
	// In "Show - S01E02 - The Trailer" the last word is the title's.
	if _, _, dated := p.firstDate(); (numbered || dated < p.len()) && strings.Contains(p.gap(suffix), " ") || suffix < m.end {
		suffix = p.len()
	}
	switch {
	case extras < len(folders):
		name.Extra, name.ExtraTitle = true, p.display(0, p.len())
	case suffix < p.len():
		name.Extra, name.ExtraTitle = true, p.suffixTitle(suffix)
	case p.opensAsSample():
		name.Extra, name.ExtraTitle = true, "Sample"
	case p.isCreditless():
		name.Extra, name.ExtraTitle = true, p.display(p.find(0, p.len(), p.creditless), p.releaseStart(p.titleStart()))
	}
	p = p.before(suffix)

	switch date, _, _ := p.firstDate(); {
	case numbered:
		name.readEpisode(p, show, siblings)
	case show.release != nil && date == "" && show.release.numbersOneEpisode():
		name.readEpisode(*show.release, show, nil)
	case name.Extra:
		if show.Series == "" {
			name.Series, name.Year = p.showName(p.titleStart(), p.find(0, p.len(), p.creditless))
		}
	case !isHash(stem):
		name.readEpisode(p, show, siblings)
	}
	if name.Season == nil {
		name.Season = show.Season
	}
	name.nameShow(show, isCryptic(stem))
	if name.Extra {
		name.Title = ""
	}
	return name
}

func (p phrase) numbersOneEpisode() bool {
	m, ok := p.seasonAndEpisode()
	date, _, _ := p.firstDate()
	return ok && len(m.episodes) <= 3 || date != ""
}

// creditless recognises an anime's opening or ending, shipped without its credits.
func (p phrase) creditless(i int) bool { return p.is(i, "ncop", "nced") }
func (p phrase) isCreditless() bool    { return p.find(0, p.len(), p.creditless) < p.len() }

// readEpisode fills in what one name says, trying each kind of marker from the surest down.
func (n *Name) readEpisode(p phrase, show showFolders, siblings *Siblings) {
	start := p.titleStart()
	// Numbers in the show's own name are not episodes: "The 100", "Babylon 5".
	from := p.skipPrefix(start, show.Series)
	if from == p.len() {
		from = start
	}
	date, dateStart, dateEnd := p.firstDate()
	n.AirDate = date

	m, ok := p.seasonAndEpisode()
	if !ok {
		m, ok = p.looseMarker(start, from, dateStart, show.Season, siblings)
	}
	switch {
	case ok:
		n.Season, n.Episodes = m.season, m.episodes
		inSeason := m.season != nil || show.Season != nil && m.episodes[0] < 100
		n.Absolute = !inSeason
	case date != "":
		m = marker{start: dateStart, end: dateEnd}
	case show.Series != "":
		n.Title = p.episodeTitle(from)
		return
	default:
		n.Series, n.Year = p.showName(start, p.len())
		n.Title = p.episodeTitle(start)
		return
	}

	if m.start < start {
		start = 0
	}
	if dateStart == start && dateEnd <= m.start {
		start = dateEnd
	}
	seriesEnd := m.start
	if dateStart > start {
		seriesEnd = min(seriesEnd, dateStart)
	}
	n.Series, n.Year = p.showName(start, seriesEnd)
	if p.is(m.end, "v") && p.glued(m.end+1) {
		m.end += 2
	}
	if dateStart == m.end {
		m.end = dateEnd
	}
	n.Title = p.episodeTitle(m.end)
	if part, _ := p.stackedPart(m.end, p.len(), false); part > 0 {
		n.Part = part
	}
	// "S01E02 - Show - Title" is not a known habit, so a leading marker leaves the show to the folders.
}

// looseMarker finds an episode whose season, if it has one, stands apart from it.
func (p phrase) looseMarker(start, from, date int, folderSeason *int, siblings *Siblings) (marker, bool) {
	var season *int
	seasonStart := p.len()
	for i := from; i < p.len() && season == nil; i++ {
		if number, end, ok := p.seasonAt(i); ok {
			season, seasonStart, from = &number, i, end
		} else if p.isSpecial(i) {
			season, seasonStart, from = new(0), i, i+1
		}
	}

	m, ok := p.episodeOnly(start)
	bare := !ok && date == p.len()
	if bare {
		if m, ok = p.bareNumber(start, from); !ok && season != nil && *season == 0 {
			m.start, m.end, m.episodes = from, from+1, make([]int, 1)
			m.episodes[0], ok = p.number(from)
		}
	}
	if !ok {
		return m, false
	}
	if bare {
		if season == nil && p.isDashedPair(m.start, folderSeason) {
			first, _ := p.number(m.start)
			second, _ := p.number(m.start + 1)
			return marker{m.start, m.start + 2, &first, []int{second}}, true
		}
		if p.isPacked(m, cmp.Or(season, folderSeason), siblings.numberingFor(p.written(start, m.start))) {
			m = m.unpacked()
		}
	}
	m.season, m.start = cmp.Or(m.season, season), min(m.start, seasonStart)
	return m, true
}

// isSpecial recognises the "OVA 2" or "SP01" of an anime.
func (p phrase) isSpecial(i int) bool {
	return p.startsWord(i) && p.isNumber(i+1) && len(p.word(i+1)) <= 2 &&
		(p.is(i, "ova", "oav", "oad", "sp") || p.is(i, "special") && p.afterDash(i))
}

// isDashedPair recognises "1-02" and "1.02" as season and episode: the two
// numbers of a range would have as many digits as each other.
func (p phrase) isDashedPair(i int, folderSeason *int) bool {
	season, _ := p.number(i)
	return len(p.word(i)) == 1 && p.isNumber(i+1) && len(p.word(i+1)) == 2 && !p.glued(i+2) &&
		(p.gap(i+1) == "-" || p.gap(i+1) == "." && i == 0) && (folderSeason == nil || *folderSeason == season)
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

// episodeTitle reads the words from token i on, up to any description of the copy.
func (p phrase) episodeTitle(i int) string {
	// A title that a person set off with spaced dashes keeps every word outside brackets.
	tidy := strings.Contains(p.gap(i), " - ") && !p.endsInRelease(i)
	end := p.len()
	if !tidy {
		end = p.releaseStart(i)
	}
	end = p.find(i, end, func(j int) bool {
		_, _, dated := p.date(j)
		return p.opensBracket(j) && (j == i || dated || !p.isTitleBracket(j))
	})
	if isGroup := p.gap(i) == "-" && p.wordEnd(i) == p.len() && !strings.Contains(p.text, " "); isGroup {
		return ""
	}
	if part, at := p.stackedPart(i, p.len(), false); part > 0 {
		end = min(end, at)
	}
	return p.display(i, end)
}

// endsInRelease reports release words outside brackets that no title could be
// mistaken for: several of them, or one with a digit in it.
func (p phrase) endsInRelease(from int) bool {
	count := 0
	for i := from; i < p.len(); i++ {
		if p.sureRelease(i) && !p.inBracket(i) {
			if count++; count > 1 || p.glued(i+1) || p.shouted(i) || strings.HasSuffix(p.word(i), "rip") {
				return true
			}
		}
	}
	return false
}

// LooksLikeEpisode reports a sure sign of an episode, for sorting a mixed folder:
// S01E02, 1x02, a season folder or the form of an anime release.
func LooksLikeEpisode(path string) bool {
	folders, stem := splitPath(path)
	p := tokenise(stem)
	if m, ok := p.seasonAndEpisode(); ok {
		// "4x4 (2019)" and "10x10 (2018)" are films.
		if !p.isNumber(m.start) || !p.isYear(m.end) && (m.start > 0 || m.end < p.len() || p.padded(m.end-1)) {
			return true
		}
	}
	if start := p.titleStart(); start > 0 && p.isFansub() {
		m, ok := p.bareNumber(start, start)
		if ok && len(p.word(m.start)) >= 2 && p.episodeRank(m.start, start) == fieldOfItsOwn {
			return true
		}
	}
	return slices.ContainsFunc(folders[max(0, len(folders)-2):], func(folder string) bool {
		f := tokenise(folder)
		if _, ok := f.seasonAndEpisode(); ok && f.hasRelease() {
			return true
		}
		_, end, ok := f.seasonAt(0)
		return ok && (end == f.len() || !f.is(0, "s", "series") && f.opensBracket(end))
	})
}
