package names

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/fold"
)

// word is one word of a text, or one character of a script that has no spaces.
type word struct {
	key        string
	start, end int
	// capital and small say how it starts. A script with no case is neither.
	capital, small bool
	// opens is true at the start of a sentence, where a capital tells nothing.
	opens bool
	// joined is true if nothing but space, a hyphen or the stop of "Mr." lies between it and the word before.
	joined bool
	// clipped is true if it has lost an ending, as "Pim's" has.
	clipped  bool
	katakana bool
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }

func isOfWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func split(text string) (words []word) {
	for at, after := 0, 0; at < len(text); {
		first, size := utf8.DecodeRuneInString(text[at:])
		if !isOfWord(first) {
			at += size
			continue
		}
		end := at + size
		for !fold.Unspaced(first) && end < len(text) {
			r, size := utf8.DecodeRuneInString(text[end:])
			next, _ := utf8.DecodeRuneInString(text[end+size:])
			if fold.Unspaced(r) || (!isOfWord(r) && (!isApostrophe(r) || !unicode.IsLetter(next))) {
				break
			}
			end += size
		}
		w := bare(text, at, end)
		gap := text[after:at]
		if last := len(words) - 1; last >= 0 && (isTitle(words[last].key) || isInitial(words[last])) {
			gap = strings.TrimPrefix(gap, ".")
		}
		w.joined = len(words) > 0 && words[len(words)-1].end == after && (strings.TrimSpace(gap) == "" || gap == "-" || gap == "・" || gap == "·")
		w.opens = len(words) == 0 || strings.ContainsAny(gap, ".!?…:\"“„«‘'—–♪¿¡(") || strings.Contains(gap, "\n-")
		words, at, after = append(words, w), end, end
	}
	return words
}

// bare takes off what clings to a name: the "d'" of "d'Edda" and the "'s" of "Edda's". "Don't" stays whole.
func bare(text string, start, end int) word {
	whole := end
	if i := strings.IndexFunc(text[start:end], isApostrophe); i > 0 {
		_, size := utf8.DecodeRuneInString(text[start+i:])
		before, behind := text[start:start+i], text[start+i+size:end]
		if slices.Contains([]string{"s", "ll", "d"}, strings.ToLower(behind)) {
			end = start + i
		} else if slices.Contains([]string{"d", "l", "qu"}, before) {
			start += i + size
		}
	}
	first, _ := utf8.DecodeRuneInString(text[start:])
	w := word{key: fold.Text(text[start:end]), start: start, end: end, clipped: end < whole, capital: unicode.IsUpper(first), small: unicode.IsLower(first)}
	w.katakana = first == 'ー' || unicode.Is(unicode.Katakana, first)
	if w.key == "" {
		w.key = text[start:end]
	}
	return w
}

func isInitial(w word) bool { return w.capital && utf8.RuneCountInString(w.key) == 1 && w.key != "i" }

// runsOn is true of two katakana with nothing between them, which are of one word.
func runsOn(before, after word) bool {
	return before.katakana && after.katakana && before.end == after.start
}

// isSelf is true of "I", whose capital is not a name's.
func isSelf(key string) bool { return among(" i im ive ", key) }

func among(list, key string) bool { return strings.Contains(list, " "+key+" ") }

// isTitle is true of what goes before a name, and is no name itself.
func isTitle(key string) bool {
	return among(" mr mrs ms miss mister missus sir dame lady lord dr doctor prof professor captain capt commander colonel major"+
		" general admiral lieutenant lt sergeant sgt constable inspector detective officer agent commissioner judge president"+
		" king queen prince princess duke duchess count countess baron baroness emperor empress master mistress chief"+
		" father mother brother sister uncle aunt auntie cousin grandma grandpa granny old young little big saint st reverend rev jr sr"+
		" madame madam mme mlle monsieur herr frau senor senora signor signora ", key)
}

func isArticle(key string) bool { return among(" the a an ", key) }

// isParticle is true of the small words inside a name.
func isParticle(key string) bool {
	return among(" de du la le van von der den di da del al el bin ibn ", key)
}

// isDate is true of a name that has a capital in its other sense too.
func isDate(key string) bool {
	return among(" january march april may june july august monday tuesday wednesday thursday friday saturday sunday"+
		" easter christmas god english french german ", key)
}

// isCommon is true of English words that are names too, or that open sentences. A text adds its own: see NewFinder.
func isCommon(key string) bool {
	return isArticle(key) || isTitle(key) || among(" i he she it we you they him her me us one no yes oh ah hey hi hello well so and but or if"+
		" then now when where why what who how is was are were do does did has have had can could would should let not that this"+
		" there here ask tell call get find thank thanks poor dear please sorry okay ok look see go come stop wait man boy girl"+
		" will bill mark rose hope grace faith joy dawn pat sue rob jack frank art ray rich chase hunter drew grant miles"+
		" bob buck chip cliff dash earl gene guy harmony holly iris ivy lily max nick penny ruby sandy sky star storm summer"+
		" autumn winter spring violet wade victor angel baby bishop black brown green grey gray white gold silver snow stone"+
		" wood hill park bell bird fox wolf lamb cook baker smith porter potter page price long short strong swift love"+
		" house day knight west north south east early best good lane field brook rivers banks cross hall ward wall ", key)
}
