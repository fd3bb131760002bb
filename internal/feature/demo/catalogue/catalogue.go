// Package catalogue lists what is in the demo library. Every title, person,
// publisher and word of it is invented.
package catalogue

import (
	"github.com/alcove-library/alcove/internal/feature/demo/jacket"
	"github.com/alcove-library/alcove/internal/feature/demo/scene"
	"github.com/alcove-library/alcove/internal/feature/demo/tune"
)

// Story is the title that exists as a book, an audiobook, a comic and a film.
const Story = "The Lamp at Sorrel Point"

// Work is what every kind of title has.
type Work struct {
	Title string
	// Creator is the director, author or artist; for a show, the network.
	Creator     string
	Year        int
	Genres      []string
	Rating      string
	Description string
	Art         jacket.Art
}

// Film is a film.
type Film struct {
	Work
	Tagline string
	Writer  string
	Cast    []string
	Score   tune.Style
}

// Show is a television series, with the episodes of each season.
type Show struct {
	Work
	Tagline string
	Cast    []string
	Score   tune.Style
	Seasons [][]Episode
}

// Episode is one file of a show. A double one covers two numbers.
type Episode struct {
	Title, Description string
	Double             bool
}

// Album is a record, with the tracks of each disc.
type Album struct {
	Work
	Style tune.Style
	Discs [][]string
	// Performers gives each track's artist, and makes the album a compilation.
	Performers []string
}

// Book is an ebook.
type Book struct {
	Work
	Publisher string
	Series    string
	Position  float64
	// Hero and Companion are the travellers in its text, and Town is where they are bound.
	Hero, Companion, Town string
}

// Audiobook is a book in recorded parts.
type Audiobook struct {
	Book
	Narrator string
	Parts    int
}

// Comic is a series of issues, whose creator is the writer.
type Comic struct {
	Work
	Illustrator, Publisher string
	Cast                   []jacket.Character
	Issues                 []Issue
}

// Issue is one number of a comic, with a line of script for each panel.
type Issue struct {
	Title, Description string
	Scene              scene.Scene
	Script             []string
}

func art(setting scene.Setting, light scene.Light, subject scene.Subject, lettering jacket.Lettering) jacket.Art {
	return jacket.Art{Scene: view(setting, light, subject), Lettering: lettering}
}

func view(setting scene.Setting, light scene.Light, subject scene.Subject) scene.Scene {
	return scene.Scene{Setting: setting, Light: light, Subject: subject}
}
