package ebook

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/language"
	"github.com/alcove-library/alcove/internal/format/markup"
)

func isFictionBook(head []byte) bool {
	// Without its zero bytes and byte order mark, the markup of UTF-16 reads as ASCII.
	head = bytes.TrimLeft(bytes.ReplaceAll(head, []byte{0}, nil), "\xef\xbb\xbf\xfe\xff \t\r\n")
	return bytes.HasPrefix(head, []byte("<")) && bytes.Contains(bytes.ToLower(head), []byte("<fictionbook"))
}

// openFictionBook needs the whole document, since the cover lies at its end,
// but parses only the description with which it begins.
func openFictionBook(raw []byte) (book, error) {
	if !isFictionBook(raw[:min(len(raw), headBytes)]) {
		return book{}, format.ErrUnknownFormat
	}
	text, err := markup.Decode(raw)
	if err != nil {
		return book{}, err
	}
	description, err := markup.ParseFirst(text, "description")
	if err != nil {
		return book{}, err
	}
	if description == nil || description.Unfinished {
		return book{}, format.Damaged("the book's description is missing or cut short")
	}
	b := book{facts: fictionBookFacts(description)}
	b.sections = func() []Section {
		words, _, _ := strings.Cut(text, "<binary")
		return onlySection(int64(len(words)), func() (string, error) {
			if len(words) > maxSectionBytes {
				return "", sectionTooLarge()
			}
			return words, nil
		})
	}
	id := strings.TrimPrefix(description.Child("title-info").Child("coverpage").Child("image").Attr("href"), "#")
	if encoded := markup.ContentByID(text, "binary", id); strings.TrimSpace(encoded) != "" {
		b.cover = func() ([]byte, error) { return decodeBinary(encoded) }
	}
	return b, nil
}

func fictionBookFacts(description *markup.Element) format.Facts {
	about, edition := description.Child("title-info"), description.Child("publish-info")
	facts := format.Facts{
		Container:     "fb2",
		Title:         field.First(about.Value("book-title"), edition.Value("book-name")),
		OriginalTitle: description.Child("src-title-info").Value("book-title"),
		Description:   about.Child("annotation").Prose(),
		Language:      language.Primary(about.Value("lang")),
		Publisher:     edition.Value("publisher"),
	}
	for author := range about.All("author") {
		field.AddCredits(&facts, format.Author, fullName(author))
	}
	for translator := range about.All("translator") {
		field.AddCredits(&facts, format.Translator, fullName(translator))
	}
	for genre := range about.All("genre") {
		field.AddGenres(&facts, genreName(genre.Text()))
	}
	for sequence := range about.All("sequence") {
		if facts.Series = field.Line(sequence.Attr("name")); facts.Series != "" {
			facts.Position = field.Number(sequence.Attr("number"))
			break
		}
	}
	// An unclear date costs the book its year and nothing more.
	facts.Year, _ = field.Year(about.Child("date").Attr("value"), about.Value("date"), edition.Value("year"))
	for _, isbn := range field.Split(edition.Value("isbn"), ",;") {
		field.SetID(&facts, format.ISBN, isbn)
	}
	return facts
}

func fullName(person *markup.Element) string {
	return field.First(person.Value("first-name")+" "+person.Value("middle-name")+" "+person.Value("last-name"),
		person.Value("nickname"))
}

// genreName turns a code such as "sf_fantasy" into the family of genres that its first word names.
func genreName(code string) string {
	if strings.Contains(code, "fantasy") {
		return "Fantasy"
	}
	switch family, _, _ := strings.Cut(code, "_"); family {
	case "sf":
		return "Science fiction"
	case "det", "detective":
		return "Crime"
	case "prose":
		return "Fiction"
	case "love":
		return "Romance"
	case "adv", "adventure":
		return "Adventure"
	case "child", "children":
		return "Children's"
	case "sci", "science":
		return "Science"
	case "comp", "computers":
		return "Computing"
	case "ref", "reference":
		return "Reference"
	case "nonf", "nonfiction":
		return "Non-fiction"
	case "dramaturgy":
		return "Drama"
	}
	words := strings.ReplaceAll(code, "_", " ")
	if words != "" && words[0] >= 'a' && words[0] <= 'z' {
		words = strings.ToUpper(words[:1]) + words[1:]
	}
	return words
}

func decodeBinary(encoded string) ([]byte, error) {
	encoded = strings.Map(func(r rune) rune {
		if r <= ' ' || r == '=' {
			return -1
		}
		return r
	}, markup.Unescape(encoded))
	picture, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, format.Damaged("the cover is not valid Base64")
	}
	return picture, nil
}
