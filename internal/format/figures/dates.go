package figures

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// What a date's label says of it, from the least likely to be the document's own.
const (
	notADate = iota + 1
	ofSomethingElse
	unlabelled
	// narrowed has a word before "date", which may qualify it or be the end of another column.
	narrowed
	dated
	issued
)

var dateLabels = labelled(map[int]string{
	issued: `invoice date, date of invoice, issued, issued on, issue date, date of issue, date issued, dated, statement date, bill date, billing date, receipt date,
		tax point, invoice dated, invoice issued, invoice issued on,
		rechnungsdatum, ausstellungsdatum, belegdatum, ausgestellt, ausgestellt am, rechnung vom, bescheid vom,
		date de facture, date de la facture, date de facturation, date d emission, emis le, emise le, facture du, fait le, etabli le, etablie le,
		fecha de factura, fecha de la factura, fecha factura, fecha de emision, fecha de expedicion, emitida el, emitido el, expedido el`,
	dated: `date, datum, den, vom, fecha, le`,
	ofSomethingElse: `due, due date, by, before, until, expires, expiry, expiry date, expiration date, valid, born, birth, birth date, dob, period, from, to, since,
		delivery date, ship date, order date, start date, end date, payment date, renewal date, your letter of, your letter dated, delivered, shipped,
		fallig, falligkeit, falligkeitsdatum, zahlbar, zahlungsziel, bis, gultig, geboren, geb, geburtsdatum, geburtstag, lieferdatum, leistungsdatum, bestelldatum,
		ablaufdatum, zeitraum, zeitraum vom, leistungszeitraum, leistungszeitraum vom, abrechnungszeitraum, abrechnungszeitraum vom, schreiben vom, nachricht vom, seit,
		echeance, limite, avant le, jusqu au, expire le, expiration, ne le, nee le, naissance, livraison, periode, au, depuis le, payable le, courrier du,
		vencimiento, vence, antes del, hasta, caduca, caducidad, nacido, nacida, nacimiento, entrega, periodo, desde, al`,
	notADate: `tel, telephone, phone, call, fax, mobile, account, acct, sort code, iban, ref, reference, no, number, policy, order, version, serial, id, code,
		telefon, telefax, mobil, konto, kontonummer, blz, nr, nummer, kundennummer, rechnungsnummer, steuernummer, aktenzeichen, az, zeichen,
		portable, compte, siret, n, numero, dossier, telefono, tfno, movil, cuenta, referencia, poliza, expediente`,
})

var monthNames = labelled(map[int]string{
	1: "january, jan, januar, janner, janvier, janv, enero, ene", 2: "february, feb, februar, febr, fevrier, fevr, fev, febrero",
	3: "march, mar, marz, maerz, mrz, mars, marzo", 4: "april, apr, avril, avr, abril, abr", 5: "may, mai, mayo",
	6: "june, jun, juni, juin, junio", 7: "july, jul, juli, juillet, juil, julio", 8: "august, aug, aout, agosto, ago",
	9: "september, sep, sept, septembre, septiembre, setiembre", 10: "october, oct, oktober, okt, octobre, octubre",
	11: "november, nov, novembre, noviembre", 12: "december, dec, dezember, dez, decembre, diciembre, dic",
})

var weekdays = strings.Fields(`monday tuesday wednesday thursday friday saturday sunday the montag dienstag mittwoch donnerstag freitag samstag sonntag
	lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miercoles jueves viernes sabado domingo`)

const ordinal = `(?:st|nd|rd|th|er|\.?o|°)?`

// Each form names its parts: y, m and d, or a and b where either may be the month.
var dateForms = []*regexp.Regexp{
	regexp.MustCompile(`\b(?P<y>\d{4})(?P<s>[-/.])(?P<m>\d\d?|[a-z]{3,10})(?P<t>[-/.])(?P<d>\d\d?)`),
	regexp.MustCompile(`\b(?P<a>\d\d?) ?(?P<s>[-/.]) ?(?P<b>\d\d?) ?(?P<t>[-/.]) ?(?P<y>\d{4}|\d\d)`),
	regexp.MustCompile(`\b(?P<d>\d\d?)` + ordinal + `\.? *(?:day of |of |de |dias? del mes de )?(?P<m>[a-z]{3,10})\.?,? *(?:del? )?(?P<y>\d\.?\d{3})`),
	regexp.MustCompile(`\b(?P<d>\d\d?)` + ordinal + `\.? *(?P<m>[a-z]{3,10})\.? *'?(?P<y>\d\d)(?P<bare>)`),
	regexp.MustCompile(`\b(?P<m>[a-z]{3,10})(?P<s>[-/])(?P<d>\d\d?)(?P<t>[-/])(?P<y>\d{4})`),
	regexp.MustCompile(`\b(?P<y>\d{4}),? (?P<m>[a-z]{3,10})\.? (?P<d>\d\d?)`),
	regexp.MustCompile(`\b(?P<a>\d\d) (?P<b>\d\d) (?P<y>\d{4})(?P<bare>)`),
	regexp.MustCompile(`\b(?P<d>\d\d?)(?P<s>[-/])(?P<m>[a-z]{3,10})\.?(?P<t>[-/])(?P<y>\d{4}|\d\d)`),
	regexp.MustCompile(`\b(?P<m>[a-z]{3,10})\.? +(?:the )?(?P<d>\d\d?)` + ordinal + `(?:, *| +)(?:de )?(?P<y>\d{4})`),
	regexp.MustCompile(`\b(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)(?P<bare>)`),
}

// mention is something in a line that could be a date.
type mention struct {
	start, end int
	day        time.Time
	// spelled has a month's name, so it is no other number. short has two digits for its year.
	spelled, short bool
	// likePhone is short and has no slashes, so it may be the end of a longer number.
	likePhone bool
	// needsLabel is as likely to be a sort code, a version or a serial number.
	needsLabel bool
}

// A span of days, such as 1 - 31 March, is what a document is about and not when it was written.
var (
	endsSpan  = regexp.MustCompile(`(?:^|[ :])(?:\d\d?\.?|\d\d?[./]\d\d?[./]\d+|[a-z]{3,10}\.? (?:\d\d?, )?\d{4}) ?- ?$`)
	joinsSpan = regexp.MustCompile(`^ *(?:-|to|bis|au|al) *$`)
)

// Date returns the day that a text is dated, as YYYY-MM-DD. A date that begins with its year
// is year, month, day in every locale. today decides the century of a short year.
func Date(text string, locale Locale, today time.Time) (day string, found bool) {
	best, above := notADate, ""
	for _, line := range linesOf(text) {
		from, all := 0, datesIn(line, locale, today)
		for column, m := range all {
			rank := m.rank(line[from:m.start], above, column)
			if endsSpan.MatchString(line[:m.start]) || (column+1 < len(all) && joinsSpan.MatchString(line[m.end:all[column+1].start])) {
				rank = min(rank, ofSomethingElse)
			}
			if m.day.After(today.AddDate(0, 0, 1)) && rank < issued {
				rank = min(rank, ofSomethingElse)
			}
			if from = m.end; rank > best {
				best, day = rank, m.day.Format(time.DateOnly)
			}
		}
		above = line
	}
	return day, day != ""
}

// nearWords is how far before a date its label may end.
const nearWords = 4

func (m mention) rank(before, above string, column int) int {
	rank, words := unlabelled, slices.DeleteFunc(wordsOf(before), func(word string) bool { return slices.Contains(weekdays, word) })
	var label []string
	between := 0
	for ; between <= min(nearWords, len(words)); between++ {
		if found, length := dateLabels.ending(words[:len(words)-between]); length > 0 {
			rank, label = found, words[len(words)-between-length:len(words)-between]
			break
		}
	}
	if rank == unlabelled {
		rank = heading(above, column, len(words) == 0)
	} else if rank == notADate && (m.spelled || (between > 0 && !m.likePhone)) { // "Invoice no. 12   5.3.2024"
		rank = unlabelled
	}
	followsDigits := len(words) > 0 && hasDigit(words[len(words)-1]) && strings.HasSuffix(before, words[len(words)-1]+" ")
	if (m.needsLabel && rank < dated) || (m.likePhone && followsDigits) {
		return notADate
	} else if rank < dated || label == nil {
		return rank
	}
	// "Ship date", "date of service" and "your email dated" are the dates of other things, however many such there are.
	lead := wordBefore(before, label[0])
	isField := slices.ContainsFunc(label, func(word string) bool { return word == "date" || word == "fecha" || strings.HasSuffix(word, "datum") })
	switch {
	case slices.Contains(otherOnes, lead):
		return ofSomethingElse
	case rank == issued && (lead == "" || isField), lead == "" && between == 0:
		return rank
	case isField && between == 0 && strings.HasSuffix(strings.TrimSpace(before), ":"):
		return narrowed
	}
	return unlabelled
}

// wordBefore returns the letters that one space alone parts from the last such word in a text.
func wordBefore(text, word string) string {
	all := strings.Split(text, " ")
	for i := len(all) - 1; i > 0; i-- {
		if slices.Contains(wordsOf(all[i]), word) {
			if strings.Trim(all[i-1], "abcdefghijklmnopqrstuvwxyz") == "" {
				return all[i-1]
			}
			break
		}
	}
	return ""
}

// heading ranks a date by the line above it, which may head several columns.
func heading(above string, column int, alone bool) int {
	var ranks []int
	for words := wordsOf(above); len(words) > 0 && !hasDigit(above); {
		rank, length := dateLabels.ending(words)
		if words = words[:len(words)-max(length, 1)]; length > 0 && rank != notADate {
			ranks = append(ranks, rank)
		}
	}
	slices.Reverse(ranks)
	// A sentence has such words too, but it is longer.
	if column >= len(ranks) || len(wordsOf(above)) > longestLabel*(len(ranks)+1) || (!alone && len(ranks) == 1) {
		return unlabelled
	}
	return ranks[column]
}

func datesIn(line string, locale Locale, today time.Time) (all []mention) {
	if !hasDigit(line) {
		return nil
	}
	for _, form := range dateForms {
		for _, at := range form.FindAllStringSubmatchIndex(line, -1) {
			parts := map[string]string{}
			for i, name := range form.SubexpNames() {
				parts[name] = line[at[2*i]:at[2*i+1]]
			}
			if m, valid := readDate(parts, locale, today); valid && standsAlone(line, at[0], at[1]) {
				m.start, m.end = at[0], at[1]
				all = append(all, m)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b mention) int { return cmp.Compare(a.start, b.start) })
	end := 0
	return slices.DeleteFunc(all, func(m mention) bool {
		if m.start < end {
			return true
		}
		end = m.end
		return false
	})
}

func readDate(parts map[string]string, locale Locale, today time.Time) (m mention, valid bool) {
	number := func(name string) int {
		n, _ := strconv.Atoi(strings.ReplaceAll(parts[name], ".", "")) // what is no number is no month or day either
		return n
	}
	year, month, day := number("y"), number("m"), number("d")
	if named := monthNames[parts["m"]]; named > 0 {
		month, m.spelled = named, true
	} else if parts["a"] != "" {
		if day, month = number("a"), number("b"); month > 12 || (locale.MonthFirst && day <= 12) {
			day, month = month, day
		}
	}
	if m.short = len(parts["y"]) == 2; m.short {
		if year += 2000; year > today.Year()+10 {
			year -= 100
		}
	}
	_, bare := parts["bare"]
	padded := len(parts["a"])+len(parts["b"]) == 4
	m.likePhone = m.short && !m.spelled && parts["s"] != "/"
	m.needsLabel = bare || (m.likePhone && (parts["s"] == "-" || (parts["s"] == "." && !padded)))
	m.day = time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return m, parts["s"] == parts["t"] && m.day.Day() == day && int(m.day.Month()) == month && year >= 1900 && year <= today.Year()+30
}

// standsAlone is false of a part of a longer number, such as 01.12.20.24.56 or INV-2024-03-05.
func standsAlone(line string, start, end int) bool {
	before, after := "  "+line[:start], line[end:]+"   "
	last, earlier := before[len(before)-1], before[len(before)-2]
	if last == '+' || last == '#' || (strings.IndexByte("-/", last) >= 0 && isAlphanumeric(earlier)) || (last == '.' && isDigit(earlier)) {
		return false
	}
	if after[0] == 't' && isDigit(after[1]) { // a time of day
		return true
	}
	return !isAlphanumeric(after[0]) && (strings.IndexByte("-/.:", after[0]) < 0 || !isDigit(after[1]))
}
