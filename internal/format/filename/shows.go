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
	at := p.bracketedYear(from+1, to)
	if at == to {
		to = min(to, p.releaseStart(p.wordEnd(from)))
		to = p.find(from+1, to, func(i int) bool { return p.opensBracket(i) && !p.isCountry(i) })
		at = to
		if last := to - 1; last > from && p.isYear(last) {
			at = last
		} else if last-1 > from && p.isYear(last-1) && p.isCountry(last) {
			year, _ = p.number(last - 1)
			return p.display(from, last-1), year
		}
	}
	if at < to {
		year, _ = p.number(at)
	}
	end := p.find(from+1, at, func(i int) bool { return p.opensBracket(i) && !p.isTitleBracket(i) })
	for end-1 > from && at == to && (p.is(end-1, "ep", "episode", "complete") || p.is(end-1, "the") && p.is(end, "complete")) {
		end--
	}
	return p.display(from, end), year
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

func readShowFolders(folders []string) showFolders {
	var show showFolders
	for _, folder := range slices.Backward(folders) {
		var labels Name
		p := labels.readLabels(folder)
		if isShelf(folder) || isHash(folder) {
			continue
		}
		if rest, _, ok := DiscFolder(folder); ok && rest == "" {
			continue
		}
		start := p.titleStart()
		end, season, inner := p.seasonFolder(start, show.Series == "" && len(folders) > 1 && folder != folders[0])
		if show.Series == "" {
			if _, numbered := p.seasonAndEpisode(); show.release == nil && (numbered || inner && season == nil) {
				show.release = &p
			}
			if show.Season == nil {
				show.Season = season
			}
		}
		series, year := p.showName(start, end)
		switch {
		case series == "":
			show.own = show.own || show.Series == ""
			continue
		case show.Series == "":
			show.Series, show.Year = series, year
			show.own = show.own || year != 0 && !p.hasRelease() || len(labels.IDs) > 0
		case sameName(series, show.Series):
			show.Series, show.Year = series, cmp.Or(year, show.Year)
		default:
			return show
		}
		show.addIDs(labels.IDs)
		if !inner {
			break
		}
	}
	return show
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
