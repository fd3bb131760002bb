package demo

import (
	"fmt"
	"slices"

	"github.com/alcove-library/alcove/internal/feature/demo/catalogue"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

func bookFacts(book catalogue.Book) format.Facts {
	facts := factsOf(book.Work)
	facts.Language, facts.Publisher, facts.Credits = "en", book.Publisher, credits(format.Author, book.Creator)
	if book.Series != "" {
		facts.Series, facts.Position = book.Series, &book.Position
	}
	return facts
}

func bookFile(book catalogue.Book) file {
	return file{"Books/" + fileName(book.Creator) + "/" + nameAndYear(book.Work) + ".epub", func() (_ []byte, err error) {
		note := ""
		if book.Series != "" {
			note = fmt.Sprintf("%s · Book %v", book.Series, book.Position)
		}
		art := jacketOf(book.Work, note)
		var cover []byte
		if hasArt(book.Work) {
			cover, err = encodeJPEG(art.Book())
		}
		return synth.EPUB(bookFacts(book), cover, book.Chapters(art.Seed)), err
	}}
}

func comicFiles(comic catalogue.Comic) []file {
	var files []file
	for i, issue := range comic.Issues {
		facts := factsOf(comic.Work)
		facts.Title, facts.Description = issue.Title, issue.Description
		facts.Series, facts.Position = comic.Title, new(float64(i+1))
		facts.Language, facts.Publisher = "en", comic.Publisher
		facts.Credits = slices.Concat(credits(format.Author, comic.Creator), credits(format.Illustrator, comic.Illustrator))
		art := jacketOf(comic.Work, issue.Title)
		art.Scene, art.Seed, art.Creator = issue.Scene, seedOf(issue.Title), comic.Publisher

		path := fmt.Sprintf("Comics/%[1]s/%[1]s - %03d (%d).cbz", fileName(comic.Title), i+1, comic.Year)
		files = append(files, file{path, func() ([]byte, error) {
			var pages [][]byte
			for _, page := range art.Comic(i+1, comic.Cast, issue.Script) {
				encoded, err := encodeJPEG(page)
				if err != nil {
					return nil, err
				}
				pages = append(pages, encoded)
			}
			return synth.CBZ(facts, pages), nil
		}})
	}
	return files
}
