package ebook_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/ebook"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
)

func fictionBook(t testing.TB, encoding string) string {
	cover := base64.StdEncoding.EncodeToString([]byte(rt.Picture(t, 3)))
	return `<?xml version="1.0" encoding="` + encoding + `"?>
<FictionBook><description><title-info><genre>sf_space</genre><genre>poetry</genre>
<author><first-name>Анна</first-name><last-name>Ветрова</last-name></author><author><nickname>Чайка</nickname></author>
<translator><first-name>Олег</first-name><last-name>Лунин</last-name></translator>
<book-title>Соляная дорога</book-title><annotation><p>Первый <strong>абзац</strong>.</p><p>Второй.</p></annotation>
<date>1 мая 1999</date><lang>ru</lang><sequence name="Дороги" number="2"/><coverpage><image l:href="#c"/></coverpage></title-info>
<document-info><author><nickname>scanner</nickname></author></document-info>
<publish-info><publisher>Прилив</publisher><isbn>0-306-40615-2</isbn></publish-info></description>
<body><p>&undeclared; a < b</p></body><binary id="b">AAAA</binary>
<binary id="c" content-type="image/png">` + cover[:20] + "\n  " + cover[20:] + `</binary></FictionBook>`
}

func TestFictionBookReadsTheSameHoweverItIsSaved(t *testing.T) {
	want := format.Facts{
		Container: "fb2", Title: "Соляная дорога", Description: "Первый абзац.\n\nВторой.", Series: "Дороги", Position: new(2.0),
		Year: 1999, Language: "ru", Publisher: "Прилив", Genres: []string{"Science fiction", "Poetry"}, HasCover: true,
		IDs: map[format.IDType]string{format.ISBN: "0306406152"},
		Credits: []format.Credit{
			{Role: format.Author, Name: "Анна Ветрова"}, {Role: format.Author, Name: "Чайка"}, {Role: format.Translator, Name: "Олег Лунин"},
		},
	}
	files := rt.Resaved(t, fictionBook(t, "koi8-r"), charmap.KOI8R)
	files["zipped"] = rt.Zip(t, "__MACOSX/._a.fb2", "litter", "a.FB2", fictionBook(t, "utf-8"))
	for name, file := range files {
		facts, err := rt.From(ebook.Read, file)
		rt.Is(t, name, err, nil)
		rt.Equal(t, name, facts, want)
		cover, err := rt.From(ebook.Cover, file)
		rt.Is(t, name, err, nil)
		rt.Equal(t, name, string(cover), rt.Picture(t, 3))
	}
}

func TestOversizedFictionBookIsRefusedUnread(t *testing.T) {
	rt.AllocatesAtMost(t, 1, func() {
		_, err := ebook.Read(strings.NewReader(fictionBook(t, "utf-8")), format.MaxDocumentBytes+1)
		rt.Is(t, "reading", err, format.ErrOverLimit)
	})
}
