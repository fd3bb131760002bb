package document

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// workbook is what an XLSX's cells refer to.
type workbook struct {
	strings []string
	// isDate is by a cell's style.
	isDate []bool
	epoch  time.Time
}

// readWorkbook gives each sheet a page, with its name, a line for each row and a tab between cells.
func (o *officeFile) readWorkbook(main string, related []relation) error {
	book := workbook{epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	err := o.walk(main, visitor{start: func(name string, e element) {
		if from1904, _ := strconv.ParseBool(e.attribute("date1904")); from1904 && name == "workbookPr" {
			book.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		}
	}})
	for _, r := range related {
		switch {
		case err != nil:
			return err
		case r.sort == "sharedStrings":
			book.strings, err = o.sharedStrings(r.target)
		case r.sort == "styles":
			book.isDate, err = o.dateStyles(r.target)
		}
	}
	if err != nil {
		return err
	}
	sheets, elements, err := o.listed(main, "sheet", related)
	for i := 0; i < len(sheets) && err == nil; i++ {
		o.write(elements[i].attribute("name") + "\n")
		err = o.readSheet(sheets[i], &book)
		o.turn()
	}
	return err
}

// pronunciation is the element that spells out the Japanese before it.
const pronunciation = "rPh"

func (o *officeFile) sharedStrings(part string) (all []string, err error) {
	var one strings.Builder
	err = o.walk(part, visitor{
		skip: []string{pronunciation},
		text: func(within, text string) {
			if within == "t" {
				one.WriteString(text)
			}
		},
		end: func(name string) {
			if name == "si" && len(all) < MaxCharacters {
				all = append(all, one.String())
				one.Reset()
			}
		},
	})
	return all, err
}

var literalInFormat = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.`)

func (o *officeFile) dateStyles(part string) (isDate []bool, err error) {
	dates := map[string]bool{"14": true, "15": true, "16": true, "17": true, "22": true} // the built-in ones
	err = o.walk(part, visitor{skip: []string{"cellStyleXfs", "dxfs"}, start: func(name string, e element) {
		switch name {
		case "numFmt":
			dates[e.attribute("numFmtId")] = strings.ContainsAny(literalInFormat.ReplaceAllString(e.attribute("formatCode"), ""), "dDyY")
		case "xf":
			isDate = append(isDate, dates[e.attribute("numFmtId")])
		}
	}})
	return isDate, err
}

func (o *officeFile) readSheet(part string, book *workbook) error {
	var cell element
	var value strings.Builder
	return o.walk(part, visitor{
		skip: []string{pronunciation},
		start: func(name string, e element) {
			if name == "c" {
				cell = e
				value.Reset()
			}
		},
		text: func(within, text string) {
			if within == "v" || within == "t" {
				value.WriteString(text)
			}
		},
		end: func(name string) {
			if name == "c" && value.Len() > 0 {
				o.write(book.shown(cell, value.String()) + "\t")
			} else if name == "row" {
				o.separate("\n")
			}
		},
	})
}

// shown is a cell's value as a person would type it: a date year first, and a number without the noise of binary fractions.
func (b *workbook) shown(cell element, value string) string {
	const lastDay = 2_958_465 // of the year 9999
	switch cell.attribute("t") {
	case "s":
		if i, err := strconv.Atoi(value); err == nil && i >= 0 && i < len(b.strings) {
			return b.strings[i]
		}
		return ""
	case "b":
		return strings.ToUpper(strconv.FormatBool(value == "1"))
	case "", "n":
		number, err := strconv.ParseFloat(value, 64)
		if err != nil {
			break
		}
		if style, _ := strconv.Atoi(cell.attribute("s")); style >= 0 && style < len(b.isDate) && b.isDate[style] && number >= 1 && number <= lastDay {
			return b.epoch.AddDate(0, 0, int(number)).Format(time.DateOnly)
		}
		return strconv.FormatFloat(number, 'g', 15, 64)
	}
	return value
}
