package filing_test

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

var (
	device = regexp.MustCompile(`(?i)^(CON|PRN|AUX|NUL|COM[1-9]|LPT[1-9])(\.|$)`)
	kinds  = []library.Kind{library.Movies, library.TV, library.Music, library.Audiobooks, library.Books, library.Comics}
)

// illegal says which of Windows' rules, or a scan's, a name breaks.
func illegal(name string) string {
	switch {
	case name == "" || len(name) > 255 || !utf8.ValidString(name):
		return "its length or encoding"
	case strings.ContainsAny(name, `<>:"/\|?*`) || strings.ContainsFunc(name, unicode.IsControl):
		return "a character"
	case strings.HasSuffix(name, ".") || strings.TrimSpace(name) != name:
		return "its ends"
	case device.MatchString(name) || library.IsLitter(name):
		return "a reserved name"
	}
	return ""
}

func checkNames(t interface{ Fatalf(string, ...any) }, kind library.Kind, text, value string) {
	if legal := filing.Legal(value); illegal(legal) != "" || filing.Legal(legal) != legal {
		t.Fatalf("%q became %q, then %q: %s", value, legal, filing.Legal(legal), illegal(legal))
	}
	template, err := filing.ParseTemplate(kind, text)
	if err != nil {
		return
	}
	fields := filing.Fields{}
	for i, token := range filing.Tokens(kind) {
		if (i+len(value))%3 > 0 {
			fields[token] = value
		}
	}
	whole := template.Path(fields, ".ext")
	if !filepath.IsLocal(whole) || path.Clean(whole) != whole || strings.Count(whole, "/") > strings.Count(text, "/") {
		t.Fatalf("%q with %q gives the path %q", text, value, whole)
	}
	for name := range strings.SplitSeq(filing.Numbered(whole, 12), "/") {
		if why := illegal(name); why != "" {
			t.Fatalf("%q with %q gives %q: %s", text, value, name, why)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	for i, kind := range kinds {
		f.Add(uint8(i), filing.DefaultTemplate(kind), "../AC/DC: Live?. ")
	}
	f.Add(uint8(0), "{Year?}/.{Title?}", "nul")
	f.Fuzz(func(t *testing.T, kind uint8, text, value string) {
		checkNames(t, kinds[int(kind)%len(kinds)], text, value)
	})
}

func TestAnyTemplateAndAnyValuesGiveLegalNamesInsideTheFolder(t *testing.T) {
	joined := func(pieces ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8), func(some []string) string { return strings.Join(some, "") })
	}
	text := joined("{Title}", "{Title?}", "{Year?}", "{Series}", "/", "/{Title}", " - ", "(", ")", ".", "..", " ", "con", "é")
	value := rapid.OneOf(rapid.String(), joined("..", "/", `\`, ".", " ", "CON", "aux", "com1", ":", "?", "\x00", "\xff", "\u202e", "e\u0301", "@eaDir", ".git", strings.Repeat("字", 59)))
	rapid.Check(t, func(t *rapid.T) {
		checkNames(t, library.Movies, text.Draw(t, "text")+"{Title?}", value.Draw(t, "value"))
	})
}

func TestEmptyTokensPrintUnknownOrVanishWithTheirPunctuation(t *testing.T) {
	for _, c := range []struct {
		kind       library.Kind
		text, want string
		fields     filing.Fields
	}{
		{library.Movies, "{Title} ({Year})/{title}", "Tern (Unknown)/Tern.x", filing.Fields{filing.Title: "Tern"}},
		{library.Movies, "{Series?}/{Title} [{Year?}]", "Tern.x", filing.Fields{filing.Title: "Tern"}},
		{library.Movies, "{Title} ({Year?}) - {Director}", "Tern - Ada.x", filing.Fields{filing.Title: "Tern", filing.Director: "Ada"}},
		{library.Music, "", "Unknown/Mud/Flats.x", filing.Fields{filing.Album: "Mud", filing.Title: "Flats"}},
		{library.TV, "", "Coast/Season 01/Coast - Ebb.x", filing.Fields{filing.Series: "Coast", filing.Season: "01", filing.EpisodeTitle: "Ebb"}},
		{library.TV, "", "Coast/Season 01/Coast - s01e05.x", filing.Fields{filing.Series: "Coast", filing.Season: "01", filing.EpisodeCode: "s01e05"}},
		{library.Comics, "", "Wader/Wader (2019).x", filing.Fields{filing.Series: "Wader", filing.Year: "2019"}},
		{library.Books, "{Title}", "{Author} - 'a-b'.x", filing.Fields{filing.Title: `{Author}: "a/b"?`, filing.Author: "Ada"}},
	} {
		if c.text == "" {
			c.text = filing.DefaultTemplate(c.kind)
		}
		template, err := filing.ParseTemplate(c.kind, c.text)
		testenv.Must(t, err)
		testenv.Equal(t, c.text, template.Path(c.fields, ".x"), c.want)
	}
}

func TestABadTemplateIsRefusedWithItsFault(t *testing.T) {
	for text, want := range map[string]string{
		"": "needs 1 to", "/{Album}/{Title}": "inside the folder", "../{Album}/{Title}": "inside the folder", "{Album}/{Title": "no partner",
		`{Album}\{Title}`: `allow no \`, "{Album}/{Season}": "not a token", "{Album}/{Year}": "needs {Title}", "{Artist}/{Title}": "needs {Album}",
	} {
		if _, err := filing.ParseTemplate(library.Music, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestASidecarGoesWithTheLongestNameThatItExtends(t *testing.T) {
	names := []string{"Film.mkv", "film.EN.srt", "Film-poster.jpg", "Film.Long.mkv", "Film.Long.srt", "Film 2.srt", "Filmed.nfo", "Film.exe"}
	testenv.Equal(t, "the sidecars", filing.Following("a/Film.mkv", filing.Namesakes(names)[filing.StemKey("Film.mkv")], "b/New.mkv"), []filing.Sidecar{
		{From: "a/film.EN.srt", To: "b/New.EN.srt"}, {From: "a/Film-poster.jpg", To: "b/New-poster.jpg"},
	})
}
