package figures

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Money is an amount.
type Money struct {
	Amount float64
	// Currency is an ISO 4217 code. It is empty if neither the text nor the locale has one.
	Currency string
}

// What an amount's label says of it, from the least likely to be what is asked for.
const (
	partOfIt = iota + 1
	someTotal
	grandTotal
	toPay
)

var amountLabels = labelled(map[int]string{
	toPay: `amount due, total due, balance due, amount payable, total payable, to pay, please pay, to be paid, payment due, new balance, uberweisen sie,
		zu zahlen, zu zahlender betrag, zahlbetrag, falliger betrag, a payer, a regler, montant du, total du, reste du, a pagar, importe adeudado`,
	grandTotal: `grand total, invoice total, total amount, total cost, total price, gesamtpreis, gesamtbetrag, rechnungsbetrag, endbetrag, gesamtsumme, endsumme, bruttobetrag, rechnungssumme,
		total ttc, montant ttc, montant total, total general, importe total, total factura, importe factura, total de la factura`,
	someTotal: `total, summe, gesamt`,
})

// asides may stand between a label and its amount.
var asides = strings.Fields(`is of by on now before in within brutto bis zum am von betragt den betrag hohe innerhalb binnen le avant est de en sous es el antes del`)

// A tax is an aside only where it is said to be included. Otherwise the total is the tax's own.
var (
	taxes     = strings.Fields(`vat tax mwst ust tva iva`)
	including = strings.Fields(`incl inc including included inkl inklusive ttc incluse comprise incluido con`)
)

// lessThanAll stand before the label of a part.
var lessThanAll = strings.Fields(`sub sous minimum netto`)

// measures follow a total that is not money.
var measures = strings.Fields(`kwh mwh m m2 m3 kg g l km miles litres liter gb mb min minutes h hours std stunden heures horas points punkte puntos`)

// rankOf ranks the label that some words end with.
func rankOf(words []string) int {
	rank, length := amountLabels.ending(words)
	if rest := words[:len(words)-length]; length > 0 && len(rest) > 0 {
		lead := rest[len(rest)-1]
		if slices.Contains(otherOnes, lead) || slices.Contains(lessThanAll, lead) || (rank == someTotal && (lead == "net" || slices.Contains(taxes, lead))) {
			return partOfIt
		}
	}
	return rank
}

var (
	rateOrTerm = regexp.MustCompile(`\d+(?:[.,]\d+)? ?%|\b\d\d? (?:days|tagen?|jours|dias)\b`)
	yearless   = []*regexp.Regexp{
		regexp.MustCompile(` \d\d?` + ordinal + `\.? (?:of |de )?[a-z]{3,10}\b`), regexp.MustCompile(`\b[a-z]{3,10}\.? \d\d?` + ordinal + `(?:[:,]? |:?$)`),
	}
	// Cents may stand alone, or after the currency's sign or an apostrophe.
	bareCents, oddCents = regexp.MustCompile(`([$£€])\.(\d\d)\b`), regexp.MustCompile(`(\d)(?:(€)|')(\d\d)\b`)
	credit              = regexp.MustCompile(`^(?:-(?: |$)| ?(?:[$£€] ?)?cr\b)`)
	// Groups are of three digits, or in India of two before the last.
	amountForm = regexp.MustCompile(`(\d{1,3}(?:[ .,']\d{3})+|\d\d?(?:,\d\d)+,\d{3}|\d+)(?:[.,](\d\d?|-+))?\b|\d+`)
)

var currencySigns = [][2]string{
	{"us$", "USD"}, {"ca$", "CAD"}, {"c$", "CAD"}, {"au$", "AUD"}, {"a$", "AUD"}, {"nz$", "NZD"}, {"mx$", "MXN"}, {"r$", "BRL"},
	{"€", "EUR"}, {"£", "GBP"}, {"¥", "JPY"}, {"₹", "INR"},
}

var currencyWords = map[string]string{"euro": "EUR", "euros": "EUR", "fr": "CHF", "sfr": "CHF"}

var currencyCodes = strings.Fields(`eur usd gbp chf cad aud nzd mxn ars clp cop brl jpy cny inr sek nok dkk pln czk huf zar sgd hkd`)

// dollarSigned are the currencies that are written with a bare $ at home.
var dollarSigned = strings.Fields(`USD CAD AUD NZD MXN ARS CLP COP SGD HKD`)

// Amount returns what a text asks to be paid. It finds nothing where labels of the same weight give different amounts.
func Amount(text string, locale Locale) (best Money, found bool) {
	bestRank, above := partOfIt, ""
	for _, line := range linesOf(text) {
		line = plainer(line)
		numbers := amountForm.FindAllStringSubmatchIndex(line, -1)
		for i, at := range numbers {
			from, to := 0, len(line)
			if i > 0 {
				from = numbers[i-1][1]
			}
			if i+1 < len(numbers) {
				to = numbers[i+1][0]
			}
			before, after := line[from:at[0]], line[at[1]:to]
			rank := rankOf(meaningful(before))
			// The line above may be its label or, for the last column, its heading.
			if len(meaningful(before)) == 0 && !hasDigit(above) {
				if over := rankOf(meaningful(above)); i == 0 || (over == toPay && to == len(line) && currencyNear(before, after, locale) != "") {
					rank, before = over, above+" "+before
				}
			}
			// Another number straight after it makes a table's row, or a phone or account number.
			if rank < max(bestRank, someTotal) || (to < len(line) && !hasWords(after)) {
				continue
			}
			money, valid := readAmount(line, at, before, after, locale, rank)
			if valid && rank > bestRank {
				best, bestRank, found = money, rank, true
			} else if valid && money.Amount != best.Amount {
				found = false
			}
		}
		above = line
	}
	if !found {
		return Money{}, false
	}
	return best, true
}

// plainer takes dates, terms and rates out of a line, and has its cents written the usual way.
func plainer(line string) string {
	// No date is too late to be left out.
	for _, m := range slices.Backward(datesIn(line, Locale{}, time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC))) {
		line = line[:m.start] + " " + line[m.end:]
	}
	line = rateOrTerm.ReplaceAllString(line, " ")
	for _, form := range yearless {
		line = form.ReplaceAllStringFunc(line, func(found string) string {
			if slices.ContainsFunc(wordsOf(found), func(word string) bool { return monthNames[word] > 0 }) {
				return " "
			}
			return found
		})
	}
	return strings.ReplaceAll(oddCents.ReplaceAllString(bareCents.ReplaceAllString(line, "${1}0.$2"), "$1,$3$2"), "t.t.c", "ttc")
}

// meaningful is the words of a text, short of the currencies and asides that it ends with.
func meaningful(text string) []string {
	words := wordsOf(withoutSigns(text))
	included := slices.ContainsFunc(words[max(0, len(words)-longestLabel):], func(word string) bool { return slices.Contains(including, word) })
	for len(words) > 0 {
		last := words[len(words)-1]
		isAside := codeOf(last) != "" || slices.Contains(asides, last) || slices.Contains(including, last) || (included && slices.Contains(taxes, last))
		if _, length := amountLabels.ending(words); length > 0 || !isAside {
			break
		}
		words = words[:len(words)-1]
	}
	return words
}

// hasWords is false of a text that names at most currencies.
func hasWords(text string) bool {
	return slices.ContainsFunc(wordsOf(withoutSigns(text)), func(word string) bool { return codeOf(word) == "" })
}

func withoutSigns(text string) string {
	for _, sign := range currencySigns {
		text = strings.ReplaceAll(text, sign[0], " ")
	}
	return text
}

func codeOf(word string) string {
	if slices.Contains(currencyCodes, word) {
		return strings.ToUpper(word)
	}
	return currencyWords[word]
}

func readAmount(line string, at []int, before, after string, locale Locale, rank int) (m Money, valid bool) {
	if at[2] < 0 {
		return m, false
	}
	whole, cents := line[at[2]:at[3]], ""
	if at[4] >= 0 {
		cents = line[at[4]:at[5]]
	}
	digits := strings.NewReplacer(" ", "", ".", "", ",", "", "'", "").Replace(whole)
	m.Amount, _ = strconv.ParseFloat(digits+"."+strings.Trim(cents, "-")+"0", 64) // too many digits are refused below
	lead := strings.TrimRight(before, "$€£")
	inBrackets := strings.HasSuffix(lead, "(") && strings.HasPrefix(after, ")")
	if (strings.HasSuffix(lead, "-") && !strings.HasSuffix(lead, "--")) || (hasDigit(cents) && (inBrackets || credit.MatchString(after))) {
		m.Amount = -m.Amount
	}
	named := currencyNear(before, after, locale)
	if m.Currency = named; named == "" {
		m.Currency = locale.Currency
	}
	following := wordsOf(after)
	isMeasure := named == "" && len(following) > 0 && slices.Contains(measures, following[0])
	if (len(digits) > 1 && digits[0] == '0') || len(digits) > 12 || isMeasure {
		return m, false
	}
	// A whole number with no currency may count anything, unless it is plainly what is owed and all that its line has left.
	return m, named != "" || cents != "" || (rank > someTotal && len(digits) <= 6 && len(following) == 0)
}

func currencyNear(before, after string, locale Locale) string {
	words, following := wordsOf(before), wordsOf(after)
	for _, word := range slices.Concat(following[:min(1, len(following))], words[max(0, len(words)-1):]) {
		if code := codeOf(word); code != "" {
			return code
		}
	}
	before, after = strings.TrimRight(before, " :)-"), strings.TrimLeft(after, " ,.-")
	beside := func(sign string) bool { return strings.HasSuffix(before, sign) || strings.HasPrefix(after, sign) }
	for _, sign := range currencySigns {
		if beside(sign[0]) {
			return sign[1]
		}
	}
	if !beside("$") {
		return ""
	} else if slices.Contains(dollarSigned, locale.Currency) {
		return locale.Currency
	}
	return "USD"
}
