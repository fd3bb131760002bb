package filename

// isEditionName is an edition by itself, though a title could hold the word too.
func isEditionName(word string) bool {
	switch word {
	case "extended", "theatrical", "unrated", "uncut", "uncensored", "remastered", "restored", "criterion", "imax",
		"colorized", "colourised", "despecialized", "redux":
		return true
	}
	return false
}

// isEditionAdjective makes an edition of a following "Edition", "Cut" or "Version".
func isEditionAdjective(word string) bool {
	switch key(word) {
	case "directors", "director", "collectors", "collector", "special", "ultimate", "final", "limited", "deluxe",
		"alternative", "alternate", "international", "anniversary", "definitive", "platinum", "diamond", "fan",
		"producers", "assembly", "original", "remaster":
		return true
	}
	return isEditionName(word)
}

// editionEnd returns the index after an edition that starts at token i, or else i.
func (p phrase) editionEnd(i int) int {
	if !p.startsWord(i) {
		return i
	}
	end := i
	if p.isNumber(i) && p.is(p.skipOrdinal(i+1), "anniversary") {
		end = p.skipOrdinal(i + 1)
	}
	for isEditionAdjective(p.word(end)) && (end == i || p.near(end)) {
		end++
	}
	switch {
	case end > i && p.near(end) && (p.is(end, "edition", "cut", "version") || p.is(end, "collection") && p.is(i, "criterion")):
		return end + 1
	case p.is(i, "edition", "édition") && p.is(i+1, "collector", "spéciale", "speciale", "limitée"),
		p.is(i, "open") && p.is(i+1, "matte"),
		p.is(i, "version") && p.is(i+1, "longue", "intégrale", "integrale"):
		return i + 2
	case isEditionName(p.word(i)):
		return i + 1
	}
	return i
}

// firstEdition returns the first edition at or after from.
func (p phrase) firstEdition(from int) string {
	start := p.find(from, p.len(), func(i int) bool { return p.editionEnd(i) > i })
	return p.words(start, p.editionEnd(start))
}

// beforeEditions returns where a title ends without the editions that close it.
// In a tidy name, one word in ordinary case stays: "Paradise Restored (2009)".
func (p phrase) beforeEditions(from, to int, tidy bool) int {
	for i := from + 1; i < to; i++ {
		end := p.editionEnd(i)
		if end > i && end == to-1 && p.likelyRelease(end) && !tidy {
			end = to
		}
		if end != to || isArticle(p.word(i-1)) && i-1 == from {
			continue
		}
		if tidy && to == i+1 && !p.shouted(i) && !p.afterDash(i) && !p.opensBracket(i) {
			break
		}
		if p.is(i-1, "the") {
			i--
		}
		return p.beforeEditions(from, i, tidy)
	}
	return to
}
