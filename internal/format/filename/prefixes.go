package filename

// siteEnd returns the index after a web address at token i, or else i. Without
// its www, an address must be set off by a dash or underscore: "site.com - Title".
func (p phrase) siteEnd(i int) int {
	end := p.find(i+1, p.len(), func(j int) bool { return p.gap(j) != "." && p.gap(j) != "" && p.gap(j) != "-" })
	if !p.is(i, "www") || p.gap(i+1) != "." {
		if end <= i+4 && p.isDomainEnding(end-1) && (p.afterDash(end) || p.gap(end) == "_") {
			return end
		}
		return i
	}
	return min(end, p.find(i+2, end, p.isDomainEnding)+1)
}

func (p phrase) isDomainEnding(i int) bool {
	return p.gap(i) == "." && p.is(i, "com", "org", "net", "info", "biz", "io", "cc", "ru", "mx", "xyz")
}

// titleStart steps over the release group or web site that opens a name. A
// bracket with no words after it is itself the title: "[REC] (2007)".
func (p phrase) titleStart() int {
	start := 0
	if p.is(0, "from") && p.siteEnd(1) > 1 {
		start = 1
	}
	for {
		next := p.siteEnd(start)
		if p.isGroupBracket(start) {
			next = p.bracketEnd(start)
		}
		if next == start || !p.has(next) || p.isYear(next) && p.inBracket(next) {
			return start
		}
		// When every field is in brackets, the title is the second.
		wordsFollow := p.find(next, p.len(), func(i int) bool { return !p.inBracket(i) && !p.padded(i) }) < p.len()
		if start > 0 && !wordsFollow {
			return start
		}
		start = next
	}
}

// isGroupBracket tells "(Group) Title" from "(500) Days" and "(Un)Well".
func (p phrase) isGroupBracket(i int) bool {
	if p.bracket(i) != '(' {
		return p.inBracket(i)
	}
	return !p.isNumber(i) && p.gap(p.bracketEnd(i)) != ")"
}
