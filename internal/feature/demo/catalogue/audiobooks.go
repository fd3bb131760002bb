package catalogue

import (
	"slices"

	"github.com/alcove-library/alcove/internal/feature/demo/jacket"
	"github.com/alcove-library/alcove/internal/feature/demo/scene"
)

// Audiobooks returns the audiobooks, four of which are also in Books.
func Audiobooks() []Audiobook {
	return []Audiobook{
		{Book: recorded(Story, art(scene.Sea, scene.Ember, scene.Lighthouse, jacket.Classic)), Narrator: "Odile Ferrant", Parts: 3},
		{Book: recorded("A Crown of Rooks", art(scene.Lake, scene.Twilight, scene.Castle, jacket.Engraved)), Narrator: "Bram Oakhollow", Parts: 3},
		{Book: recorded("The Stag in the Snow", art(scene.Forest, scene.Frost, scene.Stag, jacket.Engraved)), Narrator: "Bram Oakhollow", Parts: 2},
		{Book: recorded("Cold Orbit", art(scene.Space, scene.Aurora, scene.Rocket, jacket.Airy)), Narrator: "Sunniva Adeyo", Parts: 2},
		{
			Book: Book{
				Work: Work{
					Title: "The Well at Noon", Creator: "Lucía Montederramo", Year: 2018, Genres: []string{"Historical Fiction"},
					Description: "A water-diviner is hired by two villages to find one spring, and has to decide which of them to disappoint.",
					Art:         art(scene.Dunes, scene.Gold, scene.Walker, jacket.Classic),
				},
				Publisher: "Tern House",
			},
			Narrator: "Luc Desrosne", Parts: 2,
		},
		{
			Book: Book{
				Work: Work{
					Title: "Nine Floors Down", Creator: "Corvin Ashgrove", Year: 2022, Genres: []string{"Mystery", "Crime"},
					Description: "Six people get into a lift, and five get out. The inspector takes the stairs.",
					Art:         art(scene.City, scene.Neon, nil, jacket.Block),
				},
				Publisher: "Blackcap Crime",
			},
			Narrator: "Hollis Wray", Parts: 2,
		},
		{
			Book: Book{
				Work: Work{
					Title: "A Short History of Wind", Creator: "Tamsin Orrowdale", Year: 2024, Genres: []string{"Nature", "Science"},
					Description: "Where it comes from, what we have asked it to do, and why it has so many names.",
					Art:         art(scene.Downs, scene.Noon, scene.Windmill, jacket.Modern),
				},
				Publisher: "Fieldgate",
			},
			Narrator: "Wilhelmina Tarrow", Parts: 2,
		},
	}
}

// recorded returns one of Books under another cover.
func recorded(title string, cover jacket.Art) Book {
	books := Books()
	book := books[slices.IndexFunc(books, func(b Book) bool { return b.Title == title })]
	book.Art = cover
	return book
}
