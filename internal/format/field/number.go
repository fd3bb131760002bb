package field

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// ErrUnclearDate means that a date does not show its year, as 03/04/05 does not.
// A reader that returns it has read everything else, and returns that too.
var ErrUnclearDate = errors.New("a date is unclear")

const (
	digits              = "0123456789"
	firstYear, lastYear = 1000, 2200
	maxNumberDigits     = 9
)

// Number reads the number with which text begins: "007", "#12", "1.5", "1,5",
// "1½", "-1", "12a", "3 of 6". It returns nil where there is none.
func Number(text string) *float64 {
	text = strings.TrimLeft(width.Narrow.String(Line(text)), "#№+ ")
	text, negative := strings.CutPrefix(text, "-")
	whole, rest := cutDigits(text)
	fraction := ""
	switch {
	case strings.HasPrefix(rest, "."), strings.HasPrefix(rest, ","):
		fraction, _ = cutDigits(rest[1:])
	case strings.HasPrefix(strings.TrimSpace(rest), "½"):
		fraction = "5"
	}
	if whole+fraction == "" || len(strings.TrimLeft(whole, "0")) > maxNumberDigits {
		return nil
	}
	number, err := strconv.ParseFloat(whole+"."+fraction, 64)
	if err != nil {
		return nil
	}
	if negative && number != 0 {
		number = -number
	}
	return &number
}

// Count is Number for fields in which a negative value means "not set".
func Count(text string) *float64 {
	if number := Number(text); number != nil && *number >= 0 {
		return number
	}
	return nil
}

func cutDigits(text string) (run, rest string) {
	rest = strings.TrimLeft(text, digits)
	return text[:len(text)-len(rest)], rest
}

// Year returns the year of the first of dates that shows one, however day and
// month are spelled or ordered. Blanks, words and the placeholders that programs
// write (0, -1, 0101-01-01) give zero. If the only dates have no four-digit
// year, the error wraps ErrUnclearDate.
func Year(dates ...string) (int, error) {
	var unclear error
	for _, date := range dates {
		date = width.Narrow.String(Line(date))
		year, understood := yearOf(date)
		if year != 0 {
			return year, nil
		}
		if !understood && unclear == nil {
			unclear = fmt.Errorf("%w: %.40q has no four-digit year; write it as YYYY-MM-DD", ErrUnclearDate, date)
		}
	}
	return 0, unclear
}

func yearOf(date string) (year int, understood bool) {
	runs := strings.FieldsFunc(date, func(r rune) bool { return r < '0' || r > '9' })
	if len(runs) == 0 || date == "-1" || strings.Trim(strings.Join(runs, ""), "0") == "" {
		return 0, true
	}
	// A spreadsheet may group the thousands: 2,014.
	if len(runs) == 2 && len(runs[0]) == 1 && len(runs[1]) == 3 {
		runs = []string{runs[0] + runs[1]}
	}
	for _, run := range runs {
		switch len(run) {
		case len("2006"):
			if year = atoi(run); year < firstYear || year > lastYear {
				return 0, true
			}
			return year, true
		case len("20060102"), len("200601021504"), len("20060102150405"):
			if year = atoi(run[:4]); year >= firstYear && year <= lastYear && atoi(run[4:6]) <= 12 {
				return year, true
			}
			if year = atoi(run[4:8]); year >= firstYear && year <= lastYear {
				return year, true
			}
		}
	}
	return 0, false
}

func atoi(run string) int {
	number, _ := strconv.Atoi(run)
	return number
}
