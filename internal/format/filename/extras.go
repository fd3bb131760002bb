package filename

import "strings"

func isExtrasFolder(name string) bool {
	switch key(name) {
	case "extras", "extra", "trailers", "trailer", "samples", "sample", "featurettes", "featurette", "behindthescenes",
		"deletedscenes", "interviews", "scenes", "shorts", "clips", "other", "others", "backdrops", "bonus",
		"bonusfeatures", "bonusdisc", "specialfeatures", "makingof", "outtakes", "bloopers", "teasers", "thememusic":
		return true
	}
	return false
}

// extrasFolder returns the index of the outermost folder that makes its files extras, or
// else len(folders). It must be inside something: at the top of a library,
// "Shorts" is a shelf and "Extras" a show.
func extrasFolder(folders []string) int {
	for i := range folders {
		inside := i > 0 && !isShelf(folders[i-1])
		if isExtrasFolder(folders[i]) && (inside || key(folders[i]) == "trailers") {
			return i
		}
	}
	return len(folders)
}

// extraSuffix returns where a suffix such as "-trailer2" starts, or else the
// phrase's length. Words that could end a title need a surer sign than the rest.
func (p phrase) extraSuffix() int {
	last := p.len() - 1
	if p.isNumber(last) && len(p.word(last)) <= 2 {
		last--
	}
	start, word := last, p.word(last)
	switch {
	case p.is(last, "scenes") && p.is(last-1, "the") && p.is(last-2, "behind"):
		start, word = last-2, "behindthescenes"
	case p.is(last, "scene", "scenes") && p.is(last-1, "deleted"):
		start, word = last-1, "deleted"
	}
	gap := p.gap(start)
	afterYear := p.find(1, start, p.isYear) < start
	lowerCase := p.written(last, last+1) == p.word(last)
	var isSuffix bool
	switch word {
	case "trailer", "sample":
		isSuffix = start == 0 || afterYear || !isArticle(p.word(start-1)) && (lowerCase || gap != " " || word == "trailer")
	case "theme":
		isSuffix = start == 0
	case "featurette", "behindthescenes", "deletedscene", "deletedscenes", "teaser":
		isSuffix = start == 0 || afterYear || strings.Contains(gap, "-")
	case "scene", "clip", "interview", "deleted", "short", "extra", "other":
		isSuffix = gap == "-" && lowerCase || afterYear && strings.Contains(gap, "-")
	}
	if !isSuffix {
		return p.len()
	}
	return start
}

// filmExtraSuffix also finds a sure word anywhere after the year: "Film.2010.Trailer.1080p".
func (p phrase) filmExtraSuffix() int {
	year := p.bracketedYear(1, p.len())
	if !p.has(year) {
		year = p.looseYear(0, p.releaseStart(1))
	}
	return p.find(year, p.extraSuffix(), func(i int) bool {
		return p.is(i, "trailer", "teaser", "featurette", "sample") && !p.is(i+1, "fix")
	})
}

// opensAsSample recognises "sample-group-film.2010.mkv".
func (p phrase) opensAsSample() bool { return p.is(0, "sample") && p.gap(1) == "-" }

// suffixTitle names an extra after its suffix: "trailer2" gives "Trailer 2".
func (p phrase) suffixTitle(start int) string {
	var words []string
	for _, t := range p.tokens[start:p.releaseStart(start+1)] {
		words = append(words, t.word)
	}
	title := strings.NewReplacer("behindthe", "behind the ", "deletedscene", "deleted scene").Replace(strings.Join(words, " "))
	return strings.ToUpper(title[:1]) + title[1:]
}

// creditless recognises an anime's opening or ending, shipped apart from the episodes.
func (p phrase) creditless(i int) bool {
	return p.is(i, "ncop", "nced") || p.is(i, "op", "ed") && p.shouted(i) && p.afterDash(i) && p.isFansub()
}
