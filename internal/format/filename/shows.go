package filename

import (
	"cmp"
	"slices"
	"strings"
)

// showName reads the tokens from up to to as a show's name and year.
func (p phrase) showName(from, to int) (series string, year int) {
	if from >= to {
		return "", 0
	}
	if from > 0 && p.opensBracket(from) && p.bracket(from) != '(' {
		return p.words(from, min(to, p.bracketEnd(from))), 0
	}
	if at := p.bracketedYear(from+1, to); at < to {
		year, _ = p.number(at)
		return p.display(from, p.find(from+1, at, func(i int) bool { return p.opensBracket(i) && !p.isTitleBracket(i) })), year
	}

	end := p.before(to).releaseStart(min(to, p.wordEnd(from)))
	end = p.find(from+1, end, func(i int) bool { return p.opensBracket(i) && !p.isCountry(i) })
	end = p.beforeFiller(from, end)
	at := end - 1
	if p.isCountry(at) {
		at--
	}
	if at > from && p.isYear(at) && !p.is(at-1, "of") {
		year, _ = p.number(at)
		end = at
	}
	return p.display(from, end), year
}

// beforeFiller returns where a show's name ends without a closing "Ep",
// "Complete Series" or range of absolute numbers.
func (p phrase) beforeFiller(from, end int) int {
	for i := from + 1; i < end; i++ {
		switch {
		case p.is(i, "ep", "episode", "complete") && i == end-1,
			p.is(i, "the") && p.is(i+1, "complete"),
			p.is(i, "complete") && p.is(i+1, "series", "collection"),
			i == end-2 && len(p.word(i)) == 3 && p.isNumber(i) && p.gap(i+1) == "-" && p.isNumber(i+1):
			return i
		}
	}
	return end
}

// isCountry recognises the "(US)" that tells a remake from its original.
func (p phrase) isCountry(i int) bool {
	return p.is(i, "us", "uk", "gb", "au", "nz", "ca") && p.shouted(i)
}

// showFolders is what the folders of an episode say.
type showFolders struct {
	Name
	// own reports that the folder which gave Series is surely the show's, and
	// not one such as "Comedy".
	own bool
	// release is the nearest folder's name if that numbers the episode itself.
	release *phrase
}

// readShowFolders looks outwards, past release, disc and season folders, for the show.
func readShowFolders(folders []string) showFolders {
	var show showFolders
	for depth, folder := range slices.Backward(folders) {
		if rest, _, isDisc := DiscFolder(folder); isDisc && rest == "" || isShelf(folder) || isHash(folder) {
			continue
		}
		var labels Name
		p := labels.readLabels(folder)
		start := p.titleStart()
		end, season, inner := p.seasonFolder(start, depth > 0 && !isShelf(folders[depth-1]))
		series, year := p.showName(start, end)
		if show.Series == "" {
			show.Season = cmp.Or(show.Season, season)
			show.Series = series
			show.own = show.own || series == "" || year != 0 && !p.hasRelease() || len(labels.IDs) > 0
			if show.release == nil && p.numbersOneEpisode() {
				show.release = &p
			}
		}
		if series == "" {
			continue
		}
		if !sameName(series, show.Series) {
			break
		}
		show.Series, show.Year = series, cmp.Or(year, show.Year)
		show.addIDs(labels.IDs)
		if !inner {
			break
		}
	}
	return show
}

// numbersOneEpisode tells the folder of one release from that of "S01E01-E10".
func (p phrase) numbersOneEpisode() bool {
	if m, ok := p.seasonAndEpisode(); ok {
		return m.episodes[len(m.episodes)-1]-m.episodes[0] <= 1
	}
	date, _, _ := p.firstDate()
	return date != "" && p.hasRelease()
}

// seasonFolder returns where the show's name ends in a folder's name, and the
// season if it gives one. An inner folder holds part of a show, so the one
// around it may name the show too.
func (p phrase) seasonFolder(start int, insideShow bool) (end int, season *int, inner bool) {
	if isSpecialsFolder(p.text) {
		return start, new(0), true
	}
	if number, ok := p.number(0); ok && p.len() == 1 && insideShow && number < 20 {
		return start, &number, true
	}
	if m, ok := p.seasonAndEpisode(); ok {
		return m.start, m.season, true
	}
	for i := range p.tokens {
		if number, next, ok := p.seasonAt(i); ok {
			if several := p.gap(next) == "-" && (p.isNumber(next) || p.is(next, "s")) && !p.sureRelease(next); several {
				return i, nil, true
			}
			return i, &number, true
		}
	}
	if date, at, _ := p.firstDate(); date != "" {
		return at, nil, true
	}
	return p.len(), nil, false
}

// nameShow settles between the show that the file names and the one that its folders name.
func (n *Name) nameShow(folders showFolders, cryptic bool) {
	file, folder := key(n.Series), key(folders.Series)
	switch {
	case folder == "":
		return
	case file == folder:
		if n.Year != 0 && folders.Year != 0 && n.Year != folders.Year && !folders.own {
			return
		}
		if folders.Series != strings.ToLower(folders.Series) {
			n.Series = folders.Series
		}
	case file == "", folders.own, folders.Season != nil && (cryptic || strings.HasSuffix(file, folder)):
		if n.Year != 0 && strings.HasPrefix(folder, file) && allDigits(folder[len(file):]) {
			n.Year = 0 // it ends the name: "Space 1999 (1975)"
		}
		n.Series = folders.Series
	default:
		return
	}
	n.Year = cmp.Or(folders.Year, n.Year)
	n.addIDs(folders.IDs)
}
