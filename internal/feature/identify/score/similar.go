package score

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Similarity compares two texts as sets of words, from 0 to 1. A word that only
// one has counts against them, so "Dune" is not "Dune Messiah".
func Similarity(a, b string) float64 {
	if a == "" || b == "" {
		return 0
	}
	if fold.Key(a) == fold.Key(b) {
		return 1
	}
	ours, theirs := words(a), words(b)
	total, shared := len(ours)+len(theirs), 0
	for _, word := range ours {
		if i := slices.IndexFunc(theirs, func(other string) bool { return sameWord(word, other) }); i >= 0 {
			shared, theirs = shared+1, slices.Delete(theirs, i, i+1)
		}
	}
	return float64(2*shared) / float64(max(total, 1))
}

var romanNumerals = []string{"ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}

func words(text string) []string {
	all := strings.Fields(fold.WithoutArticle(fold.Text(strings.ReplaceAll(text, "&", " and "))))
	for i, word := range all {
		if n := slices.Index(romanNumerals, word); n >= 0 && i > 0 {
			all[i] = strconv.Itoa(n + 2)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// sameWord lets one letter differ inside a long word, as between "colour" and
// "color". An ending counts: "Alien" is not "Aliens".
func sameWord(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	if a == b || len(b) < 5 || len(a)-len(b) > 1 || isNumber(a) {
		return a == b
	}
	same := 0
	for same < len(b) && a[same] == b[same] {
		same++
	}
	return same > 0 && same < len(a)-1 && a[same+1:] == b[same+1-(len(a)-len(b)):]
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

// numbersConflict is true of "Rocky II" and "Rocky 3".
func numbersConflict(a, b string) bool {
	numbers := func(text string) []string {
		return slices.DeleteFunc(words(text), func(word string) bool { return !isNumber(word) })
	}
	ours, theirs := numbers(a), numbers(b)
	return len(ours) > 0 && len(theirs) > 0 && !slices.ContainsFunc(ours, func(n string) bool { return slices.Contains(theirs, n) })
}

// isSequel is true of a title with a number from 2 on.
func isSequel(title string) bool {
	return slices.ContainsFunc(words(title), func(word string) bool { return isNumber(word) && strings.TrimLeft(word, "0") != "1" })
}

// Name compares two names of people, in which an initial may stand for a name and middle names may be left out.
func Name(a, b string) float64 {
	ours, theirs := strings.Fields(fold.Text(a)), strings.Fields(fold.Text(b))
	if len(ours) > len(theirs) {
		ours, theirs = theirs, ours
	}
	if whole := Similarity(a, b); whole == 1 || len(ours) < 2 || ours[len(ours)-1] != theirs[len(theirs)-1] {
		return whole
	}
	fits := func(x, y string) bool { return x == y || (min(len(x), len(y)) == 1 && x[0] == y[0]) }
	if fits(ours[0], theirs[0]) && (len(ours) == 2 || slices.EqualFunc(ours, theirs, fits)) {
		return 0.95
	}
	return Similarity(a, b)
}

// Names compares two lists name by name. The longer may hold people whom the shorter leaves out.
func Names(ours, theirs []string) float64 {
	if len(ours) > len(theirs) {
		ours, theirs = theirs, ours
	}
	sum := 0.0
	for _, name := range ours {
		sum += Best(Name, name, theirs)
	}
	return sum / float64(max(len(ours), 1))
}

// Best returns how like text the likest of others is.
func Best(compare func(a, b string) float64, text string, others []string) (best float64) {
	for _, other := range others {
		best = max(best, compare(text, other))
	}
	return best
}

var closingBrackets = regexp.MustCompile(`(?:\s*[(\[][^()\[\]]*[)\]])+$`)

// Bare is a title without what editions add in brackets.
func Bare(title string) string {
	if bare := closingBrackets.ReplaceAllString(title, ""); bare != "" {
		return bare
	}
	return title
}

// Release compares the titles of albums or songs, which editions decorate.
func Release(a, b string) float64 { return max(Similarity(a, b), 0.97*Similarity(Bare(a), Bare(b))) }

// BookTitle compares up to a colon, unless both have subtitles: those tell books of one name apart.
func BookTitle(a, b string) float64 {
	a, b = Bare(a), Bare(b)
	ours, _, oursHasMore := strings.Cut(a, ":")
	theirs, _, theirsHasMore := strings.Cut(b, ":")
	if oursHasMore == theirsHasMore {
		return Similarity(a, b)
	}
	return max(Similarity(a, b), 0.97*Similarity(ours, theirs))
}
