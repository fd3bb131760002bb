package score

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
)

// All titles and names here are invented.

type facts = format.Facts

func by(role format.Role, names ...string) (credits []format.Credit) {
	for _, name := range names {
		credits = append(credits, format.Credit{Role: role, Name: name})
	}
	return credits
}

func TestVerdicts(t *testing.T) {
	const book, heard, film, show, album, track, comic, episode = provider.Book, provider.Audiobook, provider.Film, provider.Show, provider.Album, provider.Track, provider.Comic, provider.Episode
	ada, isbn := by(format.Author, "Ada Marsh"), map[format.IDType]string{format.ISBN: "1"}
	herons, one, two := by(format.AlbumArtist, "The Herons"), new(1.0), new(2.0)
	for _, c := range []struct {
		name       string
		kind       provider.Kind
		ours, them facts
		want       string
	}{
		{"title and author", book, facts{Title: "Salt Road", Credits: ada}, facts{Title: "The Salt Road", Credits: ada}, "accept"},
		{"a later edition", book, facts{Title: "Salt Road", Credits: ada, Year: 2020}, facts{Title: "Salt Road", Credits: ada, Year: 1950}, "accept"},
		{"a subtitle on one side", book, facts{Title: "Salt Road: A Novel", Credits: ada}, facts{Title: "Salt Road", Credits: ada}, "accept"},
		{"initials", book, facts{Title: "Salt Road", Credits: by(format.Author, "A. B. Marsh")}, facts{Title: "Salt Road", Credits: by(format.Author, "Ada Beth Marsh")}, "accept"},
		{"two subtitles", book, facts{Title: "Tides: Ebb", Credits: ada}, facts{Title: "Tides: Flow", Credits: ada}, "review"},
		{"its sequel", book, facts{Title: "Salt", Credits: ada}, facts{Title: "Salt Messiah", Credits: ada}, "review"},
		{"another author", book, facts{Title: "Salt Road", Credits: ada}, facts{Title: "Salt Road", Credits: by(format.Author, "Tom Hale")}, "none"},
		{"no author of ours", book, facts{Title: "Salt Road", Year: 1999}, facts{Title: "Salt Road", Credits: ada, Year: 1999}, "review"},
		{"no author of theirs", book, facts{Title: "Salt Road", Credits: ada}, facts{Title: "Salt Road"}, "none"},
		{"an identifier alone", book, facts{Title: "Salt Road", IDs: isbn}, facts{Title: "Salt Road", IDs: isbn}, "accept"},
		{"an identifier of quite another book", book, facts{Title: "Salt Road", Credits: ada, IDs: isbn}, facts{Title: "Tax Law", Credits: by(format.Author, "Tom Hale"), IDs: isbn}, "none"},
		{"a study guide", book, facts{Title: "Salt Road", Credits: ada}, facts{Title: "Salt Road: Study Guide", Credits: ada}, "none"},
		{"a placeholder", book, facts{Title: "Untitled", Credits: ada}, facts{Title: "Untitled", Credits: ada}, "none"},
		{"a narrator that a catalogue of books lacks", heard, facts{Title: "Salt Road (Unabridged)", Credits: append(by(format.Narrator, "Eve Reed"), ada...)}, facts{Title: "Salt Road", Credits: ada}, "accept"},
		{"another narrator", heard, facts{Title: "Salt Road", Credits: append(by(format.Narrator, "Eve Reed"), ada...)}, facts{Title: "Salt Road", Credits: append(by(format.Narrator, "Tom Hale"), ada...)}, "review"},
		{"title and year", film, facts{Title: "Weir II", Year: 2001}, facts{Title: "Weir 2", Year: 2002}, "accept"},
		{"its original title", film, facts{Title: "Das Wehr", Year: 2001}, facts{Title: "The Weir", OriginalTitle: "Das Wehr", Year: 2001}, "accept"},
		{"a title alone", film, facts{Title: "Weir"}, facts{Title: "Weir", Year: 2001}, "review"},
		{"a remake", film, facts{Title: "Weir", Year: 1961}, facts{Title: "Weir", Year: 2001}, "none"},
		{"another number", film, facts{Title: "The Long Weir Saga 2", Year: 2001}, facts{Title: "The Long Weir Saga 3", Year: 2001}, "none"},
		{"a plural", film, facts{Title: "Heron", Year: 2001}, facts{Title: "Herons", Year: 2001}, "none"},
		{"another country's spelling", film, facts{Title: "The Colour Grey", Year: 2001}, facts{Title: "The Color Grey", Year: 2001}, "accept"},
		{"a show", show, facts{Title: "Coast (UK)", Year: 2001}, facts{Title: "Coast", Year: 2001}, "accept"},
		{"an edition", album, facts{Title: "Tides (Deluxe)", Credits: by(format.AlbumArtist, "Herons")}, facts{Title: "Tides", Credits: herons}, "accept"},
		{"another band's", album, facts{Title: "Greatest Hits", Credits: herons}, facts{Title: "Greatest Hits", Credits: by(format.AlbumArtist, "Terns")}, "none"},
		{"a track", track, facts{Title: "Ebb", DurationSeconds: 200, Position: one}, facts{Title: "Ebb", DurationSeconds: 202, Position: one}, "accept"},
		{"a longer take", track, facts{Title: "Ebb", DurationSeconds: 200}, facts{Title: "Ebb", DurationSeconds: 400}, "review"},
		{"an episode", episode, facts{Title: "Out", Position: one}, facts{Title: "Out", Position: one}, "accept"},
		{"an episode in another order", episode, facts{Title: "Out", Position: one}, facts{Title: "Out", Position: two}, "none"},
		{"an issue", comic, facts{Title: "Tern #1", Series: "Tern", Position: one}, facts{Title: "Away", Series: "Tern", Position: one}, "accept"},
		{"another issue", comic, facts{Series: "Tern", Position: one}, facts{Series: "Tern", Position: two}, "none"},
		{"another run", comic, facts{Series: "Tern", Position: one, Year: 1960}, facts{Series: "Tern", Position: one, Year: 2016}, "review"},
	} {
		got, score := "none", Retail(&provider.Query{Kind: c.kind, Facts: c.ours}, &provider.Record{Kind: c.kind, Facts: c.them}, Extras{})
		if score >= Accept {
			got = "accept"
		} else if score >= Review {
			got = "review"
		}
		if got != c.want {
			t.Errorf("%s scored %v, which is %s, not %s", c.name, score, got, c.want)
		}
	}
}

func TestWeightsRescaleAndThenBonusesAndCapsApply(t *testing.T) {
	ours := provider.Query{Kind: provider.Book, Facts: facts{Title: "Salt Road Home", Credits: by(format.Author, "Ada Marsh"), Language: "de"}}
	theirs := provider.Record{Kind: provider.Book, Facts: facts{Title: "Salt Road", Credits: ours.Credits}}
	testenv.Equal(t, "(0.5 × 0.8 + 0.35) ÷ 0.85", Retail(&ours, &theirs, Extras{}), 0.882)
	testenv.Equal(t, "with a similar cover", Retail(&ours, &theirs, Extras{SimilarCover: true}), 0.982)
	theirs.Language = "en"
	testenv.Equal(t, "in another language", Retail(&ours, &theirs, Extras{}), 0.782)
	theirs.Kind = provider.Film
	testenv.Equal(t, "of another kind", Retail(&ours, &theirs, Extras{}), 0.5)
}

func TestAnyTextScoresBetweenNothingAndAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-c1 :()]{0,14}`))
		kind := rapid.SampledFrom([]provider.Kind{provider.Book, provider.Audiobook, provider.Film, provider.Show, provider.Album, provider.Track, provider.Comic, provider.Episode, provider.Video}).Draw(t, "kind")
		draw := func() facts {
			return facts{Title: text.Draw(t, "title"), Series: text.Draw(t, "series"), Credits: by(format.Author, text.Draw(t, "name")), Position: new(1.0)}
		}
		if score := Retail(&provider.Query{Kind: kind, Facts: draw()}, &provider.Record{Kind: kind, Facts: draw()}, Extras{}); !(score >= 0 && score <= 1) {
			t.Fatalf("the score is %v", score)
		}
	})
}
