package catalogue

import (
	"github.com/alcove-library/alcove/internal/feature/demo/jacket"
	"github.com/alcove-library/alcove/internal/feature/demo/scene"
	"github.com/alcove-library/alcove/internal/feature/demo/tune"
)

// Albums returns the records. One has no artwork, so that a generated cover shows.
func Albums() []Album {
	return []Album{
		{
			Work: Work{
				Title: "Tidal Studies", Creator: "Liesel Varga-Holm", Year: 2022, Genres: []string{"Classical", "Piano"},
				Description: "Short pieces for piano, one for each state of the tide.",
				Art:         art(scene.Contours, scene.Mint, nil, jacket.Airy),
			},
			Style: tune.Piano,
			Discs: [][]string{{"Low Water", "The Turn", "Flood", "Stand of the Tide"}, {"Ebb", "Mudlarks", "Night Crossing"}},
		},
		{
			Work: Work{
				Title: "Rooms Facing North", Creator: "Liesel Varga-Holm", Year: 2018, Genres: []string{"Classical", "Piano"},
				Description: "Recorded at home over one winter, with the window open.",
				Art:         art(scene.Lake, scene.Frost, nil, jacket.Italic),
			},
			Style: tune.Piano,
			Discs: [][]string{{"Frost on the Inside", "A Chair by the Stove", "Letter, Unsent", "Thaw"}},
		},
		{
			Work: Work{
				Title: "After the Last Tram", Creator: "The Otis Penhallow Trio", Year: 2014, Genres: []string{"Jazz"},
				Description: "Vibraphone, piano and bass, in one take each, after closing time.",
				Art:         art(scene.Keys, scene.Moonlit, nil, jacket.Block),
			},
			Style: tune.Jazz,
			Discs: [][]string{{"Terminus Blues", "Walking It Off", "Two Sugars", "Nobody’s Umbrella", "First Tram"}},
		},
		{
			Work: Work{
				Title: "Café Azulejo", Creator: "Inês Carvalhal", Year: 2019, Genres: []string{"Jazz", "Latin"},
				Description: "Sunlit tunes named for the regulars of a corner café.",
				Art:         art(scene.Halftone, scene.Gold, nil, jacket.Classic),
			},
			Style: tune.Jazz,
			Discs: [][]string{{"Manhã", "O Senhor do Chapéu", "Três Cafés", "Até Já"}},
		},
		{
			Work: Work{
				Title: "Afterimage Highway", Creator: "Neon Cartography", Year: 2021, Genres: []string{"Electronic", "Synthwave"},
				Description: "Music for driving towards a sunset that never quite finishes.",
				Art:         art(scene.Grid, scene.Neon, nil, jacket.Block),
			},
			Style: tune.Electronic,
			Discs: [][]string{{"Ignition", "Sodium Lights", "Overpass", "Mile 404", "Vanishing Point"}},
		},
		{
			Work: Work{
				Title: "Small Oscillations", Creator: "Neon Cartography", Year: 2024, Genres: []string{"Electronic"},
				Description: "Patterns that drift out of step and find their way back.",
				Art:         art(scene.Pendulum, scene.Ember, nil, jacket.Airy),
			},
			Style: tune.Electronic,
			Discs: [][]string{{"Initial Conditions", "Damping", "Phase Portrait", "At Rest"}},
		},
		{
			Work: Work{
				Title: "Bramble & Thread", Creator: "The Hedgerow Almanac", Year: 2017, Genres: []string{"Folk"},
				Description: "Waltzes for flute and guitar, collected from villages that do not exist.",
				Art:         art(scene.Rosette, scene.Mint, nil, jacket.Classic),
			},
			Style: tune.Folk,
			Discs: [][]string{{"The Miller’s Excuse", "Sloe Gin Waltz", "Three Fields Over", "Mend and Make Merry", "Lamp in the Window"}},
		},
		{
			Work: Work{
				Title: "雨の庭", Creator: "青井 しずく", Year: 2020, Genres: []string{"Ambient"},
				Description: "A garden in the rain, from the first drop to the last.",
				Art:         art(scene.Ripples, scene.Noon, nil, jacket.Modern),
			},
			Style: tune.Ambient,
			Discs: [][]string{{"霧雨", "苔", "水たまり", "雨上がり"}},
		},
		{
			Work: Work{
				Title: "Тихие города", Creator: "Вера Лунина", Year: 2016, Genres: []string{"Ambient", "Electronic"},
				Description: "Portraits of four towns at five in the morning.",
				Art:         art(scene.City, scene.Twilight, nil, jacket.Modern),
			},
			Style: tune.Ambient,
			Discs: [][]string{{"Первый трамвай", "Мосты", "Окна", "Рассвет"}},
		},
		{
			Work: Work{
				Title: "Lullabies for Large Animals", Creator: "Pernille Skovbo", Year: 2023, Genres: []string{"Children’s"},
				Description: "A music box for anyone who is too big to be carried to bed.",
				Art:         art(scene.Sea, scene.Moonlit, scene.Whale, jacket.Italic),
			},
			Style: tune.MusicBox,
			Discs: [][]string{{"Hush, Walrus", "The Elephant’s Blanket", "Moose, Dreaming", "Goodnight, Blue Whale"}},
		},
		{
			Work: Work{
				Title: "Porch Light Sessions", Creator: "Various Artists", Year: 2025, Genres: []string{"Folk", "Jazz"},
				Description: "Five friends of one small label, each given an evening and one microphone.",
				Art:         art(scene.Stripes, scene.Ember, nil, jacket.Modern),
			},
			Style:      tune.Folk,
			Discs:      [][]string{{"Screen Door", "Moths", "Neighbours’ Radio", "Late Peaches", "Leave It On"}},
			Performers: []string{"The Hedgerow Almanac", "Inês Carvalhal", "The Otis Penhallow Trio", "Liesel Varga-Holm", "Pernille Skovbo"},
		},
		{
			Work: Work{
				Title: "Kitchen Demos", Creator: "The Hedgerow Almanac", Year: 2013, Genres: []string{"Folk"},
				Description: "First tries, taped between the kettle and the back door.",
			},
			Style: tune.Folk,
			Discs: [][]string{{"Kettle On", "Second Thoughts", "Dog Wants Out"}},
		},
	}
}
