package metadata

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// Every claim in these tests is invented.

const (
	day    = 24 * time.Hour
	author = Field(format.Author)
	isbn   = Field(format.ISBN)
)

var today = time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC)

// says is a claim made some days ago.
func says(source Source, value string, confidence float64, daysAgo int) Claim {
	return Claim{Source: source, Value: value, Confidence: confidence, CreatedAt: today.Add(-time.Duration(daysAgo) * day)}
}

func lock(value string, daysAgo int) Claim {
	claim := says(Person, value, 0, daysAgo)
	claim.Locked = true
	return claim
}

func (c Claim) nth(ordinal int) Claim {
	c.Ordinal = ordinal
	return c
}

func (c Claim) in(file byte) Claim {
	c.Origin = db.ID{file}
	return c
}

func (c Claim) repeated(daysAgo int) Claim {
	c.ConfirmedAt = today.Add(-time.Duration(daysAgo) * day)
	return c
}

func (c Claim) on(field Field) Claim {
	c.Field = field
	return c
}

// decide resolves the claims on one field, which must give one answer from every rotation and its reverse.
func decide(t *testing.T, workType catalog.Type, field Field, priorities Priorities, claims ...Claim) Value {
	t.Helper()
	for i := range claims {
		claims[i].Field = field
	}
	want := Resolve(claims, workType, priorities, today)
	for i := range claims {
		rotated := slices.Concat(claims[i:], claims[:i])
		testenv.Equal(t, "in another order", Resolve(rotated, workType, priorities, today), want)
		slices.Reverse(rotated)
		testenv.Equal(t, "in another order", Resolve(rotated, workType, priorities, today), want)
	}
	return want.Of(field)
}

func TestEachTierAndTie(t *testing.T) {
	type claims = []Claim
	const book, track, comic = catalog.Book, catalog.Track, catalog.Comic
	for _, c := range []struct {
		name     string
		workType catalog.Type
		field    Field
		claims   claims
		// want is the values, joined by commas.
		want string
	}{
		{"A: a lock beats a listed provider", book, Description, claims{lock("mine", 400), says("wikipedia", "x", 1, 0)}, "mine"},
		{"A: a lock beats Wikidata and files", book, Title, claims{lock("mine", 400), says(Wikidata, "x", 1, 0), says(Sidecar, "y", 1, 500)}, "mine"},
		{"A: of two locks, the newer", book, Title, claims{lock("a", 2), lock("z", 1)}, "z"},
		{"A: a person's claim without a lock is not one", book, Title, claims{says(Person, "mine", 1, 0), says(Wikidata, "theirs", 0.5, 0)}, "theirs"},

		{"a sidecar beats every provider", book, Description, claims{says(Sidecar, "ours", 0.96, 9), says("wikipedia", "x", 0.9, 0), says(Wikidata, "y", 0.98, 0)}, "ours"},
		{"but not a match that a person picked", book, Title, claims{says(Sidecar, "x", 0.96, 9), says("apple", "picked", Chosen, 0)}, "picked"},

		{"B: beats Wikidata and surer files", book, Description, claims{says("apple", "apple", 0.1, 0), says(Wikidata, "x", 1, 0), says(Tags, "y", 1, 9)}, "apple"},
		{"B: the first listed, however old and unsure", book, Description, claims{says("wikipedia", "first", 0.1, 400), says("apple", "x", 1, 0)}, "first"},
		{"B: that provider's newest, however unsure", book, Description, claims{says("apple", "old", 0.9, 2), says("apple", "recent", 0.1, 1)}, "recent"},
		{"B: repeating a claim makes it the newest", book, Description, claims{says("apple", "back", 0.9, 9).repeated(1), says("apple", "a", 0.9, 2)}, "back"},
		{"B: one response keeps its order", book, Description, claims{says("apple", "z", 0.7, 1), says("apple", "a", 0.9, 1).nth(1)}, "z"},
		{"B: two responses at one instant, the surer", book, Description, claims{says("apple", "a", 0.7, 1), says("apple", "z", 0.9, 1)}, "z"},
		{"B: a provider that is not listed has no say here", book, Tagline, claims{says("apple", "x", 0.7, 0), says(Tags, "tag", 0.9, 0)}, "tag"},
		{"B: one type's list is not another's", book, Title, claims{says("musicbrainz", "x", 0.7, 0), says(Tags, "tag", 0.9, 0)}, "tag"},
		{"B: an album shares its tracks' list", catalog.Album, Title, claims{says("musicbrainz", "mb", 0.7, 0), says(Tags, "x", 0.9, 0)}, "mb"},
		{"B: a comic's own files, the surest of them", comic, author, claims{says(FileName, "x", 0.5, 9), says(Tags, "tag", 0.6, 0), says(Wikidata, "y", 1, 0)}, "tag"},
		{"B: a comic's own files, on a tie the oldest", comic, author, claims{says(Tags, "z", 0.9, 9).in(2), says(Tags, "a", 0.9, 0).in(1)}, "z"},

		{"C: beats surer files and providers", book, Title, claims{says(Wikidata, "wd", 0.5, 0), says(Tags, "x", 0.96, 9), says("apple", "y", 0.9, 9)}, "wd"},
		{"C: answers when no listed provider does", book, Description, claims{says(Wikidata, "wd", 0.5, 0), says(Tags, "x", 0.9, 9)}, "wd"},
		{"C: its surest, though older", book, Title, claims{says(Wikidata, "title", 0.98, 9), says(Wikidata, "alias", 0.85, 0)}, "title"},
		{"C: on a tie its newest", book, Title, claims{says(Wikidata, "a", 0.9, 9), says(Wikidata, "z", 0.9, 0)}, "z"},
		{"C: on a full tie the first of the response", book, Title, claims{says(Wikidata, "z", 0.9, 0), says(Wikidata, "a", 0.9, 0).nth(1)}, "z"},
		{"C: a file's pen name beats its author", book, author, claims{says(Wikidata, "real", 0.75, 0), says(Tags, "pen", 0.95, 0)}, "pen"},
		{"C: so does a person's", book, author, claims{says(Wikidata, "real", 0.75, 0), says(Person, "pen", 0.8, 0)}, "pen"},
		{"C: but not a weaker one", book, author, claims{says(Wikidata, "real", 0.75, 0), says(FileName, "guess", 0.5, 9)}, "real"},
		{"C: nor an equal one", book, author, claims{says(Wikidata, "real", 0.75, 0), says(Tags, "pen", 0.75, 9)}, "real"},
		{"C: nor another provider's", book, author, claims{says(Wikidata, "real", 0.75, 0), says("apple", "pen", 0.9, 0)}, "real"},
		{"C: nor for another credit", book, Field(format.Narrator), claims{says(Wikidata, "real", 0.75, 0), says(Tags, "pen", 0.95, 0)}, "real"},

		{"D: the surest", book, Title, claims{says(FileName, "a", 0.5, 9), says("apple", "b", 0.8, 9), says(Tags, "tag", 0.9, 0)}, "tag"},
		{"D: a near tie is no tie", book, Title, claims{says(Tags, "a", 0.9, 9), says("apple", "surer", 0.901, 0)}, "surer"},
		{"D: on a tie the oldest", book, Title, claims{says(Tags, "z", 0.9, 9), says("apple", "a", 0.9, 1)}, "z"},
		{"D: repeating a claim does not make it younger", book, Title, claims{says("tmdb", "z", 0.9, 9).repeated(0), says("apple", "a", 0.9, 5)}, "z"},
		{"D: on a full tie the first of the response", book, Title, claims{says("apple", "z", 0.9, 0), says("apple", "a", 0.9, 0).nth(1)}, "z"},
		{"D: between equal files, by the text", book, Title, claims{says(Tags, "z", 0.9, 0).in(1), says(Tags, "a", 0.9, 0).in(2)}, "a"},

		{"decay: not at 89 days", book, Title, claims{says("apple", "apple", 0.9, 89), says(Tags, "tag", 0.8, 0)}, "apple"},
		{"decay: at 90", book, Title, claims{says("apple", "apple", 0.9, 90), says(Tags, "tag", 0.8, 0)}, "tag"},
		{"decay: only once", book, Title, claims{says("apple", "apple", 0.9, 900), says(Tags, "tag", 0.7, 0)}, "apple"},
		{"decay: not if confirmed since", book, Title, claims{says("apple", "apple", 0.9, 400).repeated(89), says(Tags, "tag", 0.8, 0)}, "apple"},
		{"decay: never a file's", book, Title, claims{says(Tags, "tag", 0.9, 900), says("apple", "apple", 0.89, 0)}, "tag"},
		{"decay: never a person's", book, Title, claims{says(Person, "mine", 0.9, 900), says("apple", "apple", 0.89, 0)}, "mine"},
		{"decay: among Wikidata's own", book, Title, claims{says(Wikidata, "stale", 0.98, 90), says(Wikidata, "fresh", 0.85, 0)}, "fresh"},

		{"lists: all of the winner's, in order", book, Genre, claims{says(Tags, "z", 0.9, 0), says(Tags, "a", 0.9, 0).nth(1), says(FileName, "x", 0.5, 0)}, "z,a"},
		{"lists: without repeats in any case", book, Genre, claims{says(Tags, "Été", 0.9, 0), says(Tags, "éTÉ", 0.9, 0).nth(1)}, "Été"},
		{"lists: a provider's from every response, newest first", track, Genre, claims{says("apple", "a", 0.9, 9), says("apple", "z", 0.7, 0), says(Tags, "x", 1, 0)}, "z,a"},
		{"lists: one file's, not two files' mixed", book, author, claims{says(Tags, "Ada", 0.9, 9).in(1), says(Tags, "Ada L.", 0.9, 0).in(2)}, "Ada"},
		{"lists: only what was locked", book, Genre, claims{lock("z", 0), lock("a", 0).nth(1), says(Person, "x", 1, 0), says(Tags, "y", 1, 0)}, "z,a"},
		{"lists: for keys that only providers give", book, "characters", claims{says(Wikidata, "z", 0.8, 0), says(Wikidata, "a", 0.8, 0).nth(1)}, "z,a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := decide(t, c.workType, c.field, DefaultPriorities(), c.claims...)
			testenv.Equal(t, "values", strings.Join(got.Values, ","), c.want)
		})
	}
}

// Each source wins in turn, as those before it fall silent, though each is less sure than the next.
func TestDefaultPriorities(t *testing.T) {
	for _, c := range []struct {
		workType catalog.Type
		fields   []Field
		order    []Source
	}{
		{catalog.Book, []Field{Description}, []Source{"wikipedia", "apple", "tmdb", "tvmaze", "comic_vine", "open_library", Wikidata, Tags}},
		{catalog.Movie, []Field{Rating}, []Source{"apple", "tmdb", Wikidata, Tags}},
		{catalog.Movie, []Field{Tagline, ContentRating, "cast_member"}, []Source{"tmdb", Wikidata, "apple"}},
		{catalog.Movie, []Field{Genre}, []Source{Tags, "tmdb", Wikidata}},
		{catalog.Track, []Field{Title, "artist", "album_artist", Year}, []Source{"musicbrainz", "apple", Wikidata, Tags}},
		{catalog.Track, []Field{Genre}, []Source{"apple", Tags, "musicbrainz"}},
		{catalog.Comic, []Field{author, "illustrator", "translator"}, []Source{Tags, Wikidata, "comic_vine"}},
	} {
		for _, field := range c.fields {
			var claims []Claim
			for i, source := range c.order {
				claims = append(claims, says(source, string(source), float64(i+1)/10, 0))
			}
			for ; len(claims) > 0; claims = claims[1:] {
				testenv.Equal(t, string(c.workType)+" "+string(field), decide(t, c.workType, field, DefaultPriorities(), claims...).Source, claims[0].Source)
			}
		}
	}
}

func TestTypesListComesBeforeTheGlobal(t *testing.T) {
	priorities := Priorities{
		ByMediaType: map[string]map[Field][]Source{"Books": {Title: {"own"}}},
		Global:      map[Field][]Source{Title: {"global", "own"}},
	}
	for want, workType := range map[Source]catalog.Type{"own": catalog.Book, "global": catalog.Movie} {
		got := decide(t, workType, Title, priorities, says("own", "a", 0.1, 0), says("global", "b", 0.2, 0), says(Tags, "c", 0.9, 0))
		testenv.Equal(t, "winner", got.Source, want)
	}
}

func TestWinnersConfidence(t *testing.T) {
	for want, claim := range map[float64]Claim{1: lock("a", 900), 0.9: says(Tags, "a", 0.9, 900), 0.72: says("apple", "a", 0.9, 90)} {
		if got := decide(t, catalog.Book, Title, Priorities{}, claim).Confidence; math.Abs(got-want) > 1e-9 {
			t.Errorf("%s: %v, want %v", claim.Source, got, want)
		}
	}
}

func TestIdentifierIsCreditedToWhoeverGaveItFirst(t *testing.T) {
	for _, c := range []struct {
		claims []Claim
		want   Source
	}{
		{[]Claim{says(Tags, "1", 0.95, 9), says(Wikidata, "1", 0.95, 0)}, Tags},
		{[]Claim{says(Wikidata, "1", 0.95, 9), says(Tags, "1", 0.95, 0)}, Tags},
		{[]Claim{says(FileName, "1", 0.5, 9), says("apple", "1", 0.95, 0)}, FileName},
		{[]Claim{says(Tags, "2", 0.95, 9), says(Wikidata, "1", 0.95, 0)}, Wikidata},
		{[]Claim{says(Tags, "1", 0.95, 9), lock("1", 0)}, Person},
	} {
		got := decide(t, catalog.Book, isbn, Priorities{}, c.claims...)
		testenv.Equal(t, "value and source", []any{got.Values, got.Source}, []any{[]string{"1"}, c.want})
	}
}

// The generators draw from few choices, so that claims collide and tie.
var (
	anyType       = rapid.SampledFrom([]catalog.Type{catalog.Book, catalog.Comic, catalog.Album, catalog.Movie})
	anyField      = rapid.SampledFrom([]Field{Title, Description, Year, Genre, Series, author, isbn})
	anyValue      = rapid.SampledFrom([]string{"a", "A", "b", "1999", "2001"})
	anyConfidence = rapid.SampledFrom([]float64{0.5, 0.9, 0.95})
	fileSource    = rapid.SampledFrom([]Source{Sidecar, Tags, FileName})
	anyProvider   = rapid.SampledFrom([]Source{Wikidata, "wikipedia", "apple", "musicbrainz"})
)

func anyClaim(source *rapid.Generator[Source]) *rapid.Generator[Claim] {
	return rapid.Custom(func(t *rapid.T) Claim {
		claim := says(source.Draw(t, "source"), anyValue.Draw(t, "value"), anyConfidence.Draw(t, "confidence"), 0)
		claim.Locked = claim.Source == Person && rapid.Bool().Draw(t, "locked")
		return claim.on(anyField.Draw(t, "field"))
	})
}

// anyStoredClaims returns claims as a store could hold them, made at one of the given ages in days.
func anyStoredClaims(ages ...int) *rapid.Generator[[]Claim] {
	stored := rapid.Custom(func(t *rapid.T) Claim {
		claim := anyClaim(rapid.OneOf(fileSource, anyProvider, rapid.Just(Person))).Draw(t, "claim")
		claim.CreatedAt = today.Add(-time.Duration(rapid.SampledFrom(ages).Draw(t, "age")) * day)
		if claim.Source.fromFile() {
			claim = claim.in(rapid.ByteRange(1, 2).Draw(t, "file"))
		}
		return claim.nth(rapid.IntRange(0, 1).Draw(t, "ordinal"))
	})
	return rapid.SliceOfNDistinct(stored, 10, 60, func(c Claim) Claim {
		return Claim{Field: c.Field, Source: c.Source, Origin: c.Origin, Value: c.Value}
	})
}

func TestOrderOfClaimsDoesNotMatter(t *testing.T) {
	for name, ages := range map[string][]int{"their times being equal": {0}, "each keeping its own time": {0, 1, 100}} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			workType, claims := anyType.Draw(t, "type"), anyStoredClaims(ages...).Draw(t, "claims")
			want := Resolve(claims, workType, DefaultPriorities(), today)
			if got := Resolve(rapid.Permutation(claims).Draw(t, "shuffled"), workType, DefaultPriorities(), today); !reflect.DeepEqual(got, want) {
				t.Fatalf("\n got %v\nwant %v", got, want)
			}
		}))
	}
}

func TestLockWinsOnEveryField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		field := anyField.Draw(t, "field")
		claims := slices.DeleteFunc(anyStoredClaims(0, 100).Draw(t, "claims"), func(c Claim) bool { return c.Locked })
		values := Resolve(append(claims, lock("mine", 900).on(field)), anyType.Draw(t, "type"), DefaultPriorities(), today)
		if got := values.All(field); !slices.Equal(got, []string{"mine"}) {
			t.Fatalf("%s is %q", field, got)
		}
	})
}
