package filename

import (
	"cmp"
	"slices"
	"strings"
)

// Episode reads the path of an episode or of a show's extra. Siblings may be nil.
func Episode(path string, siblings *Siblings) Name {
	folders, stem := splitPath(path)
	name := readEpisodePath(folders, stem, siblings)
	// An episode in a folder of its own may leave the numbering to that folder.
	if last := len(folders) - 1; last >= 0 && name.Episodes == nil && name.AirDate == "" && !name.Extra {
		if tokenise(folders[last]).isEpisodeFolder(last > 0 && (IsPlaceholder(stem) || isCryptic(stem))) {
			return readEpisodePath(folders[:last], folders[last], nil)
		}
	}
	return name
}

// isEpisodeFolder recognises "Episode 3" and, if any number will do, "03 - Title" and "Show.307.HDTV".
func (p phrase) isEpisodeFolder(anyNumber bool) bool {
	m, ok := p.episodeOnly(0)
	if start := p.titleStart(); !ok && p.seasonOnly(0).season == nil {
		m, ok = p.bareNumber(start, surroundings{showEnd: start})
		ok = ok && (anyNumber && p.padded(m.start) || p.sureRelease(m.end) && p.gap(m.start) == ".")
	}
	return ok && len(m.episodes) == 1
}

func readEpisodePath(folders []string, stem string, siblings *Siblings) Name {
	var name Name
	p := name.readLabels(stem)
	_, numbered := p.seasonAndEpisode()
	date, _, _ := p.firstDate()
	if last := len(folders) - 1; last > 0 && date != "" && folders[last] == date[:4] {
		folders = folders[:last]
	}
	extras := extrasFolder(folders)
	if numbered && extras < len(folders) && p.skipPrefix(0, folders[extras]) > 0 {
		extras = len(folders) // the show has that name
	}
	show := readShowFolders(folders[:extras])

	if extras < len(folders) {
		name.Extra, name.ExtraTitle = true, p.display(0, p.len())
	} else {
		p = name.takeEpisodeExtra(p)
	}
	switch {
	case !numbered && date == "" && show.release != nil:
		name.readEpisode(*show.release, show, nil)
	case numbered, !name.Extra && !isHash(stem):
		name.readEpisode(p, show, siblings)
	case name.Extra && show.Series == "":
		name.Series, name.Year = p.showName(p.titleStart(), p.len())
	}
	name.Season = cmp.Or(name.Season, show.Season)
	name.nameShow(show, isCryptic(stem))
	if name.Extra {
		name.Title = ""
	}
	return name
}

// takeEpisodeExtra recognises an extra by its own name, and returns the rest of that name.
func (n *Name) takeEpisodeExtra(p phrase) phrase {
	suffix := p.extraSuffix()
	// In "Show - S01E02 - The Trailer" the last word is the title's.
	numbered := p.find(0, suffix, func(i int) bool { return p.isNumber(i) && !p.isYear(i) }) < suffix
	endsTitle := numbered && strings.Contains(p.gap(suffix), " ")
	switch creditless := p.find(0, p.len(), p.creditless); {
	case suffix < p.len() && !endsTitle:
		n.Extra, n.ExtraTitle = true, p.suffixTitle(suffix)
		return p.before(suffix)
	case p.opensAsSample():
		n.Extra, n.ExtraTitle = true, "Sample"
	case creditless < p.len():
		n.Extra, n.ExtraTitle = true, p.words(creditless, p.find(creditless+1, p.len(), p.opensBracket))
		return p.before(creditless)
	}
	return p
}

// readEpisode fills in what one name says, trying each kind of marker from the surest down.
func (n *Name) readEpisode(p phrase, show showFolders, siblings *Siblings) {
	start := p.titleStart()
	// Numbers in the show's own name are not episodes: "The 100", "Babylon 5".
	showEnd := p.skipPrefix(start, show.Series)
	if showEnd == p.len() {
		showEnd = start
	}
	date, dateStart, dateEnd := p.firstDate()
	n.AirDate = date

	m, ok := p.seasonAndEpisode()
	if !ok {
		m, ok = p.looseMarker(start, surroundings{showEnd, show.Series != "" || show.Season != nil, show.Season, siblings})
	}
	switch {
	case ok:
		n.Season, n.Episodes = m.season, m.episodes
		n.Absolute = m.season == nil && (show.Season == nil || m.episodes[0] >= 100)
	case date != "":
		m = marker{start: dateStart, end: dateEnd}
	case show.Series != "":
		n.Title = p.episodeTitle(showEnd)
		return
	default:
		n.Series, n.Year = p.showName(start, p.len())
		n.Title = p.episodeTitle(start)
		return
	}

	switch {
	case m.start < start:
		start = 0
	case dateStart == start && dateEnd <= m.start:
		start = dateEnd
	case dateStart > start:
		m.start = min(m.start, dateStart)
	}
	n.Series, n.Year = p.showName(start, m.start)

	title := p.wordEnd(m.end - 1) // past the "v2" of "05v2"
	if title == dateStart {
		title = dateEnd
	}
	if len(p.word(title)) >= 3 && p.isNumber(title) && !p.isYear(title) && p.afterDash(title) && p.afterDash(title+1) {
		title++ // the absolute number in "S02E01 - 013 - Title"
	}
	n.Title = p.episodeTitle(title)
	n.Part, _ = p.stackedPart(title, p.len(), false)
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
	isGroup := p.gap(i) == "-" && p.wordEnd(i) == p.len() && strings.Contains(p.text, ".")
	firstOwnWord := p.find(i, end, func(j int) bool { return !isReleaseShorthand(p.word(j)) && !isReleaseOrTitleWord(p.word(j)) })
	if isGroup || !tidy && firstOwnWord == end && p.text == strings.ToLower(p.text) {
		return ""
	}
	if part, at := p.stackedPart(i, p.len(), false); part > 0 {
		end = min(end, at)
	}
	return p.display(i, end)
}

// endsInRelease reports a release word outside brackets that no title could be
// mistaken for: one in capitals, with a digit in it, or a kind of rip.
func (p phrase) endsInRelease(from int) bool {
	return p.find(from, p.len(), func(i int) bool {
		return p.sureRelease(i) && !p.inBracket(i) && (p.glued(i+1) || p.shouted(i) || strings.HasSuffix(p.word(i), "rip"))
	}) < p.len()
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
		m, ok := p.bareNumber(start, surroundings{showEnd: start})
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
