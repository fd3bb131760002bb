package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/feature/demo/catalogue"
	"github.com/alcove-library/alcove/internal/feature/demo/tune"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

const musicRate = 16000

func albumFiles(album catalogue.Album) []file {
	folder := "Music/" + fileName(album.Creator) + "/" + nameAndYear(album.Work) + "/"
	var files []file
	if hasArt(album.Work) {
		files = append(files, pictureFile(folder+"cover.jpg", jacketOf(album.Work, "").Sleeve))
	}
	for disc, titles := range album.Discs {
		for i, title := range titles {
			facts := factsOf(album.Work)
			facts.Title, facts.Album, facts.Disc, facts.Position = title, album.Title, disc+1, new(float64(i+1))
			artist := album.Creator
			if album.Performers != nil {
				artist, facts.Compilation = album.Performers[i], true
			}
			facts.Credits = slices.Concat(credits(format.Artist, artist), credits(format.AlbumArtist, album.Creator))
			number := fmt.Sprintf("%02d", i+1)
			if len(album.Discs) > 1 {
				number = fmt.Sprintf("%d%s", disc+1, number)
			}
			name, seed := folder+number+" - "+fileName(title), seedOf(title)
			seconds := float64(22 + seed%15)
			files = append(files, file{name + ".flac", func() ([]byte, error) {
				return synth.FLAC(facts, nil, tune.Play(album.Style, seed, seconds, musicRate)), nil
			}})
			if disc == 0 && i == 0 {
				files = append(files, textFile(name+".lrc", lyrics(title, seconds)))
			}
		}
	}
	return files
}

// lyrics gives an album's first song words in time, though nobody sings them.
func lyrics(title string, seconds float64) string {
	lines := []string{
		"Leave the lamp in the window", "Leave the gate on the latch", "I have counted the milestones", "By the flare of a match",
		title, "Is the tune that I know", "And I hum it going homeward", "With a long way to go",
	}
	var document strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&document, "[00:%05.2f]%s\n", 1+(seconds-2)*float64(i)/float64(len(lines)), line)
	}
	return document.String()
}

func audiobookFiles(ctx context.Context, book catalogue.Audiobook) []file {
	folder := "Audiobooks/" + fileName(book.Creator) + "/" + nameAndYear(book.Work) + "/"
	art := jacketOf(book.Work, "Read by "+book.Narrator)
	files := []file{pictureFile(folder+"cover.jpg", art.Audiobook)}
	before := 0
	for i, chapters := range book.ChapterTitles(art.Seed) {
		first := before
		before += len(chapters)
		seconds := 12 * float64(len(chapters))
		facts := bookFacts(book.Book)
		facts.Title, facts.Album = fmt.Sprintf("%s, Part %d", book.Title, i+1), book.Title
		facts.SeriesPosition, facts.Position = facts.Position, new(float64(i+1))
		facts.Credits = append(facts.Credits, credits(format.Narrator, book.Narrator)...)
		facts.Chapters = evenChapters(chapters, seconds)
		files = append(files, file{fmt.Sprintf("%s%s - Part %02d.m4b", folder, fileName(book.Title), i+1), func() ([]byte, error) {
			if book.Title == catalogue.Story {
				return narrated(ctx, facts, book.Chapters(art.Seed)[first:][:len(chapters)])
			}
			return synth.MP4(facts, nil, synth.Movie{Sound: tune.Play(tune.Ambient, art.Seed+uint64(i), seconds, backgroundRate)}), nil
		}})
	}
	return files
}
