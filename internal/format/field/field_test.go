package field_test

import (
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
)

func TestYear(t *testing.T) {
	for want, dates := range map[int][]string{
		2014: {
			"2014", "2014-10", "2014-10-16T17:05:19+0100", "16/10/2014", "10/16/2014", "16.10.2014 17:05", "October 16, 2014",
			"16-Oct-2014", "Thu, 16 Oct 2014 17:05:19 -0800", "20141016", "16102014", "20141016170519", "２０１４年10月", "©2014", "2,014", "2014.0",
		},
		0: {"", "unknown", "0", "-1", "0000-00-00", "0101-01-01T00:00:00+00:00", "9999"},
	} {
		for _, date := range dates {
			year, err := field.Year(date)
			rt.Is(t, date, err, nil)
			rt.Equal(t, date, year, want)
		}
	}
	for _, date := range []string{"03/04/05", "16-Oct-14", "41928", "99"} {
		_, err := field.Year(date)
		rt.Is(t, date, err, field.ErrUnclearDate)
		year, err := field.Year(date, "2014")
		rt.Is(t, date+" beside a clear date", err, nil)
		rt.Equal(t, date+" beside a clear date", year, 2014)
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]float64{
		"007": 7, "#12": 12, " 1.5 ": 1.5, "1,5": 1.5, "1½": 1.5, "½": 0.5, ".5": 0.5, "-1": -1, "12a": 12, "3 of 6": 3, "１２": 12, "0": 0, "2.AU": 2,
	} {
		rt.Equal(t, text, field.Number(text), &want)
	}
	for _, text := range []string{"", "Annual", "NaN", "Inf", "-", "12345678901234567890"} {
		rt.Equal(t, text, field.Number(text), nil)
	}
	rt.Equal(t, "negative count", field.Count("-1"), nil)
}

func TestSetID(t *testing.T) {
	for _, c := range []struct {
		kind        format.IDType
		value, want string
	}{
		{format.ISBN, "ISBN 978-0-306-40615-7", "9780306406157"},
		{format.ISBN, "urn:isbn:080442957x", "080442957X"},
		{format.ISBN, "9780306406158", ""},
		{format.ISBN, "0000000000", ""},
		{format.ISBN, "4006381333931", ""},
		{format.ASIN, "b00abcde12", "B00ABCDE12"},
		{format.ASIN, "0a3c32bb-b057-4622-95cb-e4aec4d8cfcf", ""},
		{format.IMDbID, "TT0000123", "tt0000123"},
		{format.IMDbID, "123", ""},
		{format.TMDBID, "0", ""},
		{format.TMDBID, "-1", ""},
	} {
		var facts format.Facts
		field.SetID(&facts, c.kind, c.value)
		rt.Equal(t, c.value, facts.IDs[c.kind], c.want)
	}
}

func TestText(t *testing.T) {
	rt.Equal(t, "line", field.Line("\ufeff a\x00\xff \u00a0\r\n b\t"), "a b")
	rt.Equal(t, "paragraphs", field.Paragraphs("\n a \r\r\nb\r\r \r\rc\n"), "a\nb\n\nc")
	rt.Equal(t, "authors", field.Authors("Ines Marlow & Reed, Tom; Ann & Tom Reed"), []string{"Ines Marlow", "Reed, Tom", "Ann & Tom Reed"})
	rt.Equal(t, "list", field.Split("Ines Marlow, Tom Reed, Jr.,, K/DA; X", ",;"), []string{"Ines Marlow", "Tom Reed, Jr.", "K/DA", "X"})
}
