package filename

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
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
	case sameName(name.Series, folder.Series), sameName(name.Series, folder.Series+strconv.Itoa(folder.Year)):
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
		if isSpecialsFolder(text) || isExtrasFolder(text) || tokenise(text).isComicSpecial(0) {
			special = true
			continue
		}
		folder := readComicName(text, "")
		name.Volume = cmp.Or(name.Volume, folder.Volume)
		name.Year = cmp.Or(name.Year, folder.Year)
		if folder.Series == "" {
			name.Position = cmp.Or(name.Position, folder.Position)
			continue
		}
		name.Series, name.Edition = folder.Series, folder.Edition
		// A plain number in a folder's name is the series's own: "Kaiju No. 8".
		if p := tokenise(text); folder.Position != nil && p.announcedMarks(0).end == 0 {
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
	p := name.readLabels(strings.ReplaceAll(text, "#½", "#0.5"))
	start := p.titleStart()
	from := p.skipPrefix(start, knownSeries)
	if !p.isNumber(from) && !p.isNumber(from-1) {
		from = start
	}
	marks := p.comicMarks(start, from)
	name.Volume, name.Position = marks.volume, marks.chapter

	end := p.find(start+1, marks.start, func(i int) bool { return p.opensBracket(i) && !p.isInsideSeries(i, marks.start) })
	if special := p.find(start+1, end, p.isComicSpecial); special < end && name.Position == nil {
		name.Title, end = p.display(special, end), special
	} else if p.is(end-1, "no") && end-1 > start && marks.end > 0 && p.isNumber(end) {
		end--
	}
	if at := p.find(start+1, p.len(), p.isComicEdition); p.has(at) {
		editionEnd := at + 1
		if p.is(editionEnd, "edition") {
			editionEnd++
		}
		name.Edition = p.words(at, editionEnd)
		if editionEnd == end {
			end = at
		}
	}
	name.Series = p.display(start, end)
	// Annuals are numbered apart from the issues, so they are a series of their own.
	if marks.start > end && p.is(marks.start-1, "annual") {
		name.Series += " " + p.words(marks.start-1, marks.start)
	}

	year := p.find(end, p.len(), func(i int) bool { return p.isYear(i) && (p.inBracket(i) || marks.end > 0 && i == marks.end) })
	name.Year, _ = p.number(year)
	if marks.end > 0 && !p.inBracket(marks.end) && strings.ContainsAny(p.gap(marks.end), " _") {
		titleEnd := p.find(marks.end, p.len(), func(i int) bool { return i == year || p.opensBracket(i) || p.wholeWord(i) == "c2c" })
		name.Title = p.display(marks.end, titleEnd)
	}
	return name
}

// isComicSpecial recognises the word that opens the name of a story outside the numbering.
func (p phrase) isComicSpecial(i int) bool {
	return p.is(i, "omake", "oneshot", "artbook") || p.is(i, "one") && p.is(i+1, "shot") ||
		p.is(i, "art") && p.is(i+1, "book", "collection") || p.is(i, "sp") && p.glued(i+1) ||
		p.is(i, "special", "specials", "extra", "extras") && p.afterDash(i) && p.endsField(i+1)
}

func (p phrase) isComicEdition(i int) bool {
	return p.is(i, "omnibus", "uncensored", "kanzenban", "tpb") || p.is(i, "deluxe", "perfect", "collector's") && p.is(i+1, "edition")
}

// isInsideSeries reports a bracket that more of the series's name follows: "Love (Not) Again".
func (p phrase) isInsideSeries(i, seriesEnd int) bool {
	next := p.bracketEnd(i)
	return p.bracket(i) == '(' && !p.isNumber(i) && next < seriesEnd && !p.inBracket(next)
}
