package sidecar_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/sidecar"
)

// The titles and people in these tests are invented, except in those that read samples.

type ids = map[format.IDType]string

func credits(rolesAndNames ...string) []format.Credit {
	var list []format.Credit
	for i := 0; i < len(rolesAndNames); i += 2 {
		list = append(list, format.Credit{Role: format.Role(rolesAndNames[i]), Name: rolesAndNames[i+1]})
	}
	return list
}

// readsAs checks a fixture in every encoding and line end, with the names that
// keywords matches in either case, with its date respelled, and cut short.
func readsAs[T any](t *testing.T, read func([]byte) (T, error), text, keywords string, want T) {
	t.Helper()
	files := rt.Resaved(t, text, charmap.Windows1252)
	files["upper case"] = []byte(regexp.MustCompile(keywords).ReplaceAllStringFunc(text, strings.ToUpper))
	files["lower case"] = []byte(regexp.MustCompile(keywords).ReplaceAllStringFunc(text, strings.ToLower))
	for _, date := range []string{"1/4/1999", "01.04.1999", "April 1, 1999", "19990401"} {
		files[date] = []byte(strings.ReplaceAll(text, "1999-04-01", date))
	}
	for name, file := range files {
		got, err := read(file)
		rt.Is(t, name, err, nil)
		rt.Equal(t, name, got, want)
	}
	if strings.Contains(text, "1999-04-01") {
		_, err := read([]byte(strings.ReplaceAll(text, "1999-04-01", "01/04/99")))
		rt.Is(t, "two-digit year", err, field.ErrUnclearDate)
		rt.Is(t, "two-digit year", err, format.ErrDamaged)
	}
	for length := range len(text) {
		got, err := read([]byte(text[:length]))
		rt.CheckOutcome(t, got, err)
	}
}

const tagNames = `</?[A-Za-z:_]+`

const opf2 = `<?xml version="1.0" encoding="utf-8"?>
<package version="2.0"><metadata>
<dc:title>La Route salée</dc:title>
<dc:creator opf:role="aut">Renée Vasseur</dc:creator><dc:creator opf:role="trl">Tom Reed</dc:creator>
<dc:contributor opf:role="ill">Ines Marlow</dc:contributor><dc:contributor opf:role="bkp">calibre</dc:contributor>
<dc:date opf:event="modification">2020-01-01</dc:date><dc:date>1999-04-01</dc:date>
<dc:description>&lt;p&gt;Un été à la mer.&lt;/p&gt;&lt;p&gt;Deux.&lt;/p&gt;</dc:description>
<dc:identifier opf:scheme="ISBN">978-0-306-40615-7</dc:identifier><dc:identifier opf:scheme="MOBI-ASIN">B00ABCDE12</dc:identifier>
<dc:language>fra</dc:language><dc:subject>Voyage</dc:subject><dc:subject>Sel</dc:subject><dc:publisher>Marée</dc:publisher>
<meta name="calibre:series" content="Les Routes"/><meta name="calibre:series_index" content="1.50"/>
<meta name="calibre:title_sort" content="Route salée, La"/>
</metadata><spine page-progression-direction="rtl"/></package>`

const opf3 = `<package version="3.0"><metadata>
<dc:title id="s">Roman</dc:title><meta refines="#s" property="title-type">subtitle</meta>
<dc:title id="t">La Route salée</dc:title><meta refines="#t" property="title-type">main</meta>
<meta refines="#t" property="file-as">Route salée, La</meta>
<dc:creator>Renée Vasseur</dc:creator><dc:creator id="e">An Editor</dc:creator><meta refines="#e" property="role">edt</meta>
<dc:creator id="b">Tom Reed</dc:creator><meta refines="#b" property="role">trl</meta>
<dc:contributor id="c">Ines Marlow</dc:contributor><meta refines="#c" property="role">cov</meta><meta refines="#c" property="role">ill</meta>
<dc:date>1999-04-01</dc:date><meta property="dcterms:modified">2020-01-01T00:00:00Z</meta>
<dc:description><p>Un été à la mer.</p><p>Deux.</p></dc:description>
<dc:identifier>urn:isbn:9780306406157</dc:identifier><dc:identifier>amazon_fr:B00ABCDE12</dc:identifier>
<dc:language>fr-CA</dc:language><dc:subject>Voyage; Sel</dc:subject><dc:publisher>Marée</dc:publisher>
<meta property="belongs-to-collection" id="x">Best of the Year</meta><meta refines="#x" property="collection-type">set</meta>
<meta property="belongs-to-collection" id="y">Les Routes</meta><meta refines="#y" property="group-position">1.5</meta>
</metadata><spine page-progression-direction="rtl"/></package>`

func TestOPF(t *testing.T) {
	for _, text := range []string{opf2, opf3} {
		readsAs(t, sidecar.OPF, text, tagNames, format.Facts{
			Title: "La Route salée", SortTitle: "Route salée, La", Description: "Un été à la mer.\n\nDeux.", Series: "Les Routes",
			Position: new(1.5), Year: 1999, Language: "fr", Publisher: "Marée", Genres: []string{"Voyage", "Sel"}, RightToLeft: true,
			Credits: credits("author", "Renée Vasseur", "translator", "Tom Reed", "illustrator", "Ines Marlow"),
			IDs:     ids{format.ISBN: "9780306406157", format.ASIN: "B00ABCDE12"},
		})
	}
}

func TestOPFPlaceholdersAndEditors(t *testing.T) {
	facts, err := sidecar.OPF([]byte(`<package><metadata><title>Unknown</title><creator>Unknown</creator>
		<creator role="edt">Tom Reed</creator><date>0101-01-01T00:00:00+00:00</date><language>und</language></metadata></package>`))
	rt.Must(t, err)
	rt.Equal(t, "facts", facts, format.Facts{Credits: credits("author", "Tom Reed")})
}

func TestOPFWithEndlessListsIsReadInBoundedMemory(t *testing.T) {
	editors := `<creator role="edt">` + strings.Repeat("a;", 4000) + `</creator>`
	document := []byte("<package><metadata>" + strings.Repeat(editors, 1000) + "</metadata></package>")
	rt.AllocatesAtMost(t, 64, func() {
		facts, err := sidecar.OPF(document)
		rt.Must(t, err)
		rt.Equal(t, "credits", facts.Credits, credits("author", "a"))
	})
}

func TestOPFSamples(t *testing.T) {
	facts, err := sidecar.OPF(rt.Sample(t, "sidecars/komga/Panik im Paradies.opf"))
	rt.Must(t, err)
	rt.Equal(t, "EPUB 3", []any{facts.Title, facts.Credits, facts.Series, facts.Position, facts.Year, facts.IDs}, []any{
		"Panik im Paradies", credits("author", "Ulf Blanck"), "Die drei ??? Kids", new(1.5), 1999,
		ids{format.ISBN: "9783440077894", format.GoodreadsID: "222735"},
	})
	facts, err = sidecar.OPF(rt.Sample(t, "sidecars/php-ebook/opf-epub2-multiple-authors.opf"))
	rt.Must(t, err)
	rt.Equal(t, "EPUB 2", []any{facts.Title, facts.Names(format.Author)}, []any{"Le clan de l'ours des cavernes", []string{"Jean M. Auel", "Philippe Rouard"}})
}

const comicInfo = `<?xml version="1.0"?>
<ComicInfo><Title>Marée basse</Title><Series>Harbour Watch</Series><Number>1,5</Number><Volume>2</Volume>
<Summary>Un été à la mer.
Deux.</Summary><Year>1999-04-01</Year><Writer>Renée Vasseur, Tom Reed, Jr.</Writer><Penciller>Ines Marlow</Penciller>
<Inker>Ines Marlow</Inker><Editor>An Editor</Editor><Genre>Mer, Mystère</Genre><Publisher>Marée</Publisher><PageCount>24</PageCount>
<Web>https://comicvine.example/x/4000-123/</Web><GTIN>9780306406157</GTIN>
<LanguageISO>fr</LanguageISO><Manga>YesAndRightToLeft</Manga><AgeRating>Teen</AgeRating></ComicInfo>`

func TestComicInfo(t *testing.T) {
	readsAs(t, sidecar.ComicInfo, comicInfo, tagNames, format.Facts{
		Title: "Marée basse", Series: "Harbour Watch", Position: new(1.5), Volume: new(2.0), Description: "Un été à la mer.\nDeux.",
		Year: 1999, Publisher: "Marée", Language: "fr", RightToLeft: true, ContentRating: "Teen", Genres: []string{"Mer", "Mystère"},
		Credits: credits("author", "Renée Vasseur", "author", "Tom Reed, Jr.", "illustrator", "Ines Marlow"),
		IDs:     ids{format.ComicVineID: "123", format.ISBN: "9780306406157"},
	})
	facts, err := sidecar.ComicInfo([]byte(`<ComicInfo><Number>1/2</Number><Volume>2018</Volume><Year>-1</Year><AgeRating>Unknown</AgeRating></ComicInfo>`))
	rt.Must(t, err)
	rt.Equal(t, "placeholders", facts, format.Facts{Position: new(0.5)})
}

const infoJSON = `{"id": "abcDEF_12-3", "extractor": "youtube", "title": "Un été à la mer", "description": "One <b>\n\n\nTwo",
"channel": null, "uploader": "Marée", "channel_id": "UCinvented", "upload_date": "1999-04-01", "age_limit": 18, "language": "fr-FR",
"categories": ["Travel"], "formats": [{"fps": NaN, "tbr": -Infinity, "note": "\" NaN ["}],
"chapters": [{"start_time": 31.5, "title": "Départ"}, null, {"start_time": "0", "title": 1}]}`

func TestInfoJSON(t *testing.T) {
	readsAs(t, sidecar.InfoJSON, infoJSON, `"\w+":`, format.Facts{
		Title: "Un été à la mer", Description: "One <b>\n\nTwo", Series: "Marée", Credits: credits("author", "Marée"),
		Year: 1999, Language: "fr", ContentRating: "18", Genres: []string{"Travel"},
		IDs:      ids{format.YouTubeID: "abcDEF_12-3", format.YouTubeChannelID: "UCinvented"},
		Chapters: []format.Chapter{{Title: "1"}, {Title: "Départ", StartSeconds: 31.5}},
	})
	for text, want := range map[string]format.Facts{
		`{"id": 12, "extractor": "vimeo", "timestamp": 922924800, "chapters": "none"}`:        {Year: 1999},
		`{"id": "PL1", "_type": "playlist", "extractor": "youtube:tab", "channel_id": "UC1"}`: {IDs: ids{format.YouTubeChannelID: "UC1"}},
	} {
		facts, err := sidecar.InfoJSON([]byte(text))
		rt.Must(t, err)
		rt.Equal(t, text, facts, want)
	}
}

func TestInfoJSONSample(t *testing.T) {
	facts, err := sidecar.InfoJSON(rt.Sample(t, "sidecars/pinchflat/example.info.json"))
	rt.Must(t, err)
	rt.Equal(t, "facts", []any{facts.Title, facts.Series, facts.Year, facts.IDs, facts.Chapters[1].StartSeconds}, []any{
		"Pinchflat Example Video", "PinchflatTestChannel", 2021, ids{format.YouTubeID: "ABC123", format.YouTubeChannelID: "UCEABC123"}, 31.0,
	})
}

type anyReader func([]byte) (any, error)

func loosen[T any](read func([]byte) (T, error)) anyReader {
	return func(b []byte) (any, error) { return read(b) }
}

func readers() map[string]anyReader {
	return map[string]anyReader{
		"NFO": loosen(sidecar.NFO), "OPF": loosen(sidecar.OPF), "ComicInfo": loosen(sidecar.ComicInfo),
		"InfoJSON": loosen(sidecar.InfoJSON), "CUE": loosen(sidecar.CUE), "M3U": loosen(sidecar.M3U),
	}
}

func TestOtherFormatsAndOversizedFiles(t *testing.T) {
	oversized := bytes.Repeat([]byte("a"), format.MaxDocumentBytes+1)
	for name, read := range readers() {
		_, err := read([]byte(rt.Picture(t, 1)))
		rt.Is(t, name, err, format.ErrUnknownFormat)
		rt.AllocatesAtMost(t, 1, func() { _, err = read(oversized) })
		rt.Is(t, name, err, format.ErrOverLimit)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		reader, text string
		want         error
	}{
		{"OPF", opf2[:200], format.ErrDamaged},
		{"ComicInfo", comicInfo[:200], format.ErrDamaged},
		{"NFO", movieNFO[:200], format.ErrDamaged},
		{"InfoJSON", infoJSON[:200], format.ErrDamaged},
		{"InfoJSON", `{"title": "from another program"}`, format.ErrUnknownFormat},
		{"InfoJSON", `{"id":` + strings.Repeat("[", 300), format.ErrOverLimit},
		{"NFO", "<movie>" + strings.Repeat("<a>", 300), format.ErrOverLimit},
		{"NFO", strings.Repeat("<episodedetails/>", 100_000), format.ErrOverLimit},
		{"NFO", "<season><plot>imdb.com/title/tt123</plot></season>", format.ErrUnknownFormat},
		{"NFO", "░▒▓ <RELEASE> ▓▒░\nno link here", format.ErrUnknownFormat},
		{"CUE", "FILE a\n" + strings.Repeat("TRACK 1\n", 1<<20), format.ErrOverLimit},
		{"CUE", "FILE a\nTRACK 1 AUDIO\n", format.ErrDamaged},
		{"CUE", "FILE a\nTRACK 1 AUDIO\nINDEX 01 soon", format.ErrDamaged},
		{"CUE", "FILE a\nTRACK 1 AUDIO\nINDEX 01 02:00:00\nTRACK 2 AUDIO\nINDEX 01 01:00:00", format.ErrDamaged},
		{"CUE", "FILE game.bin BINARY\nTRACK 1 MODE2/2352\nINDEX 01 00:00:00", format.ErrUnknownFormat},
		{"M3U", strings.Repeat("a\n", 4<<20), format.ErrOverLimit},
		{"M3U", "#EXTM3U\n#EXT-X-TARGETDURATION:6\n0.ts", format.ErrUnknownFormat},
	} {
		rt.AllocatesAtMost(t, 100, func() {
			_, err := readers()[c.reader]([]byte(c.text))
			rt.Is(t, c.reader+" "+c.text[:min(len(c.text), 40)], err, c.want)
		})
	}
}

func fuzz[T any](f *testing.F, read func([]byte) (T, error), seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		got, err := read(b)
		rt.CheckOutcome(t, got, err)
	})
}

func FuzzNFO(f *testing.F)       { fuzz(f, sidecar.NFO, movieNFO, episodesNFO, albumNFO) }
func FuzzOPF(f *testing.F)       { fuzz(f, sidecar.OPF, opf2, opf3) }
func FuzzComicInfo(f *testing.F) { fuzz(f, sidecar.ComicInfo, comicInfo) }
func FuzzInfoJSON(f *testing.F)  { fuzz(f, sidecar.InfoJSON, infoJSON) }
func FuzzCUE(f *testing.F)       { fuzz(f, sidecar.CUE, cueSheet) }
