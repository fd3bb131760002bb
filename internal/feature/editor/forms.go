package editor

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/language"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	maxLineRunes, maxProseRunes = 500, 20_000
	maxListLength               = 100
)

// Kind is what a field holds.
type Kind string

// The kinds.
const (
	Line       Kind = "line"
	Prose      Kind = "prose"
	List       Kind = "list"
	Number     Kind = "number"
	Identifier Kind = "identifier"
)

// form describes a field that can be edited.
type form struct {
	name  metadata.Field
	label string
	kind  Kind
}

// formsOf lists a type's fields in the order in which they are shown.
func formsOf(t catalog.Type) []form {
	role := func(role format.Role, label string) form { return form{metadata.Field(role), label, List} }
	id := func(kind format.IDType, label string) form { return form{metadata.Field(kind), label, Identifier} }
	forms := []form{
		{metadata.Title, "Title", Line}, {metadata.SortTitle, "Sort as", Line},
		{metadata.OriginalTitle, "Original title", Line}, {metadata.AlternateTitle, "Other titles", List},
	}
	var ids []form
	switch t {
	case catalog.Movie, catalog.Show, catalog.Episode, catalog.Video:
		forms = append(forms, role(format.Director, "Directors"), role(format.Screenwriter, "Writers"), role(format.CastMember, "Cast"),
			role(format.Producer, "Producers"), role(format.Composer, "Composers"), form{metadata.Tagline, "Tagline", Line})
		ids = []form{id(format.IMDbID, "IMDb"), id(format.TMDBID, "TMDB"), id(format.TVDBID, "TheTVDB")}
	case catalog.Album:
		forms = append(forms, role(format.AlbumArtist, "Artists"), form{metadata.Edition, "Edition", Line})
		ids = []form{id(format.MusicBrainzReleaseID, "MusicBrainz release"), id(format.MusicBrainzReleaseGroup, "MusicBrainz release group")}
	case catalog.Track:
		forms = append(forms, role(format.Artist, "Artists"), role(format.Composer, "Composers"), form{metadata.DiscNumber, "Disc", Number})
		ids = []form{id(format.MusicBrainzRecordingID, "MusicBrainz recording"), id(format.ISRC, "ISRC")}
	case catalog.Audiobook:
		forms = append(forms, role(format.Author, "Authors"), role(format.Narrator, "Narrators"), role(format.Translator, "Translators"))
		ids = []form{id(format.ASIN, "ASIN"), id(format.ISBN, "ISBN")}
	case catalog.Book, catalog.Comic:
		forms = append(forms, role(format.Author, "Authors"), role(format.Illustrator, "Illustrators"), role(format.Translator, "Translators"))
		if ids = []form{id(format.ISBN, "ISBN"), id(format.ASIN, "ASIN"), id(format.GoodreadsID, "Goodreads")}; t == catalog.Comic {
			forms, ids = append(forms, form{metadata.Volume, "Volume", Number}), []form{id(format.ComicVineID, "Comic Vine"), id(format.ISBN, "ISBN")}
		}
	}
	if t == catalog.Video {
		ids = []form{id(format.YouTubeID, "YouTube")}
	}
	position := form{metadata.PositionField(t), "Number", Number}
	if slices.Contains(catalog.TopLevelTypes(), t) {
		position.label, ids = "Number in its Series", append(ids, id(format.WikidataID, "Wikidata"))
	}
	forms = append(forms, position, form{metadata.Year, "Year", Number}, form{metadata.Description, "Description", Prose},
		form{metadata.Genre, "Genres", List}, form{metadata.ContentRating, "Age rating", Line}, form{metadata.Rating, "Audience score", Number},
		form{metadata.Language, "Languages", List}, form{metadata.Publisher, "Publishers", List})
	if t.Area() == household.Read {
		forms = append(forms, form{metadata.ReadingDirection, "Reading direction", Line})
	}
	return slices.Concat(forms, guessedForms(), ids)
}

// guessedForms are the fields that Local AI fills in. They can always be set, but are listed only once they have been.
func guessedForms() []form {
	return []form{
		{metadata.Summary, "In a sentence", Line}, {metadata.Vibe, "Vibes", List}, {metadata.Themes, "Themes", List},
		{metadata.ContentWarnings, "Content warnings", List}, {metadata.LikelyType, "Looks like", Line},
	}
}

func formOf(t catalog.Type, name metadata.Field) (form, error) {
	forms := formsOf(t)
	if i := slices.IndexFunc(forms, func(f form) bool { return f.name == name }); i >= 0 {
		return forms[i], nil
	}
	return form{}, problem.Invalid("A title of the type %s has no field %q.", t, name)
}

// Clean returns a field's label, and values for it as they are stored, or says what is wrong with them.
func Clean(t catalog.Type, name metadata.Field, given []string) (label string, values []string, err error) {
	f, err := formOf(t, name)
	if err == nil {
		values, err = f.clean(given)
	}
	return f.label, values, err
}

// clean returns the values as they are stored, or says what is wrong with them. None leaves the field blank.
func (f form) clean(given []string) (values []string, err error) {
	for _, text := range given {
		if text = strings.TrimSpace(text); f.kind != Prose {
			text = strings.Join(strings.Fields(text), " ")
		}
		if text == "" {
			continue
		}
		if text, err = f.check(text); err != nil {
			return nil, err
		}
		values = append(values, text)
	}
	switch {
	case len(values) == 0 && f.name == metadata.Title:
		return nil, problem.Invalid("A title cannot be blank.")
	case len(values) > 1 && f.kind != List:
		return nil, problem.Invalid("%s takes one value.", f.label)
	case len(values) > maxListLength:
		return nil, problem.Invalid("%s takes at most %d values.", f.label, maxListLength)
	}
	return values, nil
}

var (
	qidForm    = regexp.MustCompile(`^Q[1-9]\d{0,11}$`)
	numberForm = regexp.MustCompile(`^\d{1,6}(\.\d{1,3})?$`)
)

func (f form) check(text string) (string, error) {
	limit := maxLineRunes
	if f.kind == Prose {
		limit = maxProseRunes
	}
	if utf8.RuneCountInString(text) > limit || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }) {
		return "", problem.Invalid("%s takes up to %d ordinary characters.", f.label, limit)
	}
	valid, example := text, ""
	switch number, _ := strconv.ParseFloat(text, 64); {
	case f.name == metadata.Year && (len(text) > 4 || number < 1 || strings.Trim(text, "0123456789") != ""):
		valid, example = "", "a year such as 1984"
	case f.name == metadata.Rating && (!numberForm.MatchString(text) || number > 10):
		valid, example = "", "a number from 0 to 10"
	case f.kind == Number && !numberForm.MatchString(text):
		valid, example = "", "a number such as 3 or 1.5"
	case f.name == metadata.ContentRating && access.RatingAge(text) == access.Unrated:
		valid, example = "", "a rating that Alcove knows, such as PG-13, TV-MA or 12"
	case f.name == metadata.Language:
		valid, example = language.Primary(text), "a language code such as en or fr"
	case f.name == metadata.ReadingDirection && text != metadata.RightToLeft && text != "ltr":
		valid, example = "", "ltr or rtl"
	case f.name == metadata.LikelyType && !slices.Contains(catalog.TopLevelTypes(), catalog.Type(text)):
		valid, example = "", "a type such as movie or audiobook"
	case f.name == metadata.Field(format.WikidataID):
		valid, example = qidForm.FindString(strings.ToUpper(text)), "an id such as Q42"
	case f.kind == Identifier:
		var facts format.Facts
		field.SetID(&facts, format.IDType(f.name), text)
		valid, example = facts.IDs[format.IDType(f.name)], "an identifier of that sort"
	}
	if valid == "" {
		return "", problem.Invalid("%s: %q is not %s.", f.label, text, example)
	}
	return valid, nil
}
