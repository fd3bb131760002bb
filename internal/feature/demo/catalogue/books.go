package catalogue

import (
	"github.com/alcove-library/alcove/internal/feature/demo/jacket"
	"github.com/alcove-library/alcove/internal/feature/demo/scene"
)

// Books returns the ebooks. One has no artwork, so that a generated cover shows.
func Books() []Book {
	return []Book{
		{
			Work: Work{
				Title: Story, Creator: "Marit Ellery", Year: 2016, Genres: []string{"Literary Fiction", "Mystery"},
				Description: "Edda Marrack has closed eleven lighthouses for the Board and never missed the evening boat. The twelfth burns twice the oil it should, and its keeper will not say why.",
				Art:         art(scene.Sea, scene.Dawn, scene.Lighthouse, jacket.Classic),
			},
			Publisher: "Tern House",
		},
		{
			Work: Work{
				Title: "The Orchard Ferry", Creator: "Marit Ellery", Year: 2020, Genres: []string{"Literary Fiction"},
				Description: "Two old friends set out to return a borrowed ladder, forty years late and ninety miles upstream.",
				Art:         art(scene.Lake, scene.Gold, scene.Sailboat, jacket.Classic),
			},
			Publisher: "Tern House",
			Hero:      "Hester", Companion: "Alban", Town: "Perrymead",
		},
		{
			Work: Work{
				Title: "A Crown of Rooks", Creator: "Isaude Thornquist", Year: 2011, Genres: []string{"Fantasy"},
				Description: "The king has died, the rooks have chosen a goose-girl to succeed him, and someone has to walk to the capital and say so.",
				Art:         art(scene.Mountains, scene.Ember, scene.Castle, jacket.Engraved),
			},
			Publisher: "Wyvern & Quill", Series: "The Winter Road", Position: 1,
			Hero: "Maud", Companion: "Ferrin", Town: "Highmarrow",
		},
		{
			Work: Work{
				Title: "The Fox’s Toll", Creator: "Isaude Thornquist", Year: 2012, Genres: []string{"Fantasy", "Short Stories"},
				Description: "A tale of the road between the first book and the second, and of what it cost to cross one small bridge.",
				Art:         art(scene.Forest, scene.Mint, scene.Fox, jacket.Engraved),
			},
			Publisher: "Wyvern & Quill", Series: "The Winter Road", Position: 1.5,
			Hero: "Maud", Companion: "Ferrin", Town: "Highmarrow",
		},
		{
			Work: Work{
				Title: "The Stag in the Snow", Creator: "Isaude Thornquist", Year: 2013, Genres: []string{"Fantasy"},
				Description: "Winter has outstayed its treaty, and the new queen goes north on foot to ask it to leave.",
				Art:         art(scene.Mountains, scene.Frost, scene.Stag, jacket.Engraved),
			},
			Publisher: "Wyvern & Quill", Series: "The Winter Road", Position: 2,
			Hero: "Maud", Companion: "Ferrin", Town: "Highmarrow",
		},
		{
			Work: Work{
				Title: "The Last Lantern Home", Creator: "Isaude Thornquist", Year: 2015, Genres: []string{"Fantasy"},
				Description: "With the realm at peace and the crown in a hatbox, Maud takes the long way back to her geese.",
				Art:         art(scene.Downs, scene.Neon, scene.Walker, jacket.Engraved),
			},
			Publisher: "Wyvern & Quill", Series: "The Winter Road", Position: 3,
			Hero: "Maud", Companion: "Ferrin", Town: "Highmarrow",
		},
		{
			Work: Work{
				Title: "Cold Orbit", Creator: "Anselm Okonkwo-Reyes", Year: 2018, Genres: []string{"Science Fiction"},
				Description: "Two surveyors come down on a colony that stopped answering three centuries ago, and find that it has simply been busy.",
				Art:         art(scene.Space, scene.Moonlit, nil, jacket.Airy),
			},
			Publisher: "Apogee Books", Series: "The Far Survey", Position: 1,
			Hero: "Imre", Companion: "Sefa", Town: "Landfall",
		},
		{
			Work: Work{
				Title: "The Glass Meridian", Creator: "Anselm Okonkwo-Reyes", Year: 2020, Genres: []string{"Science Fiction"},
				Description: "The survey crosses a continent on foot, following a line that is on every local map and nowhere on the ground.",
				Art:         art(scene.Dunes, scene.Twilight, scene.Observatory, jacket.Airy),
			},
			Publisher: "Apogee Books", Series: "The Far Survey", Position: 2,
			Hero: "Imre", Companion: "Sefa", Town: "Landfall",
		},
		{
			Work: Work{
				Title: "Signal Fade", Creator: "Anselm Okonkwo-Reyes", Year: 2022, Genres: []string{"Science Fiction"},
				Description: "The ship is leaving in thirty days. It is twenty-nine days’ walk away, and neither of them is hurrying.",
				Art:         art(scene.Space, scene.Crimson, scene.Rocket, jacket.Airy),
			},
			Publisher: "Apogee Books", Series: "The Far Survey", Position: 3,
			Hero: "Imre", Companion: "Sefa", Town: "Landfall",
		},
		{
			Work: Work{
				Title: "Death of a Timetable", Creator: "Corvin Ashgrove", Year: 2014, Genres: []string{"Mystery", "Crime"},
				Description: "The 6.12 has arrived early for the first time in history, and a retired inspector walks the length of the line to learn why.",
				Art:         art(scene.Mesas, scene.Crimson, scene.Train, jacket.Block),
			},
			Publisher: "Blackcap Crime",
			Hero:      "Prudence", Companion: "Gault", Town: "Varnow",
		},
		{
			Work: Work{
				Title: "The Quiet Side of the River", Creator: "Corvin Ashgrove", Year: 2019, Genres: []string{"Mystery", "Crime"},
				Description: "A witness and the constable guarding her take the back roads to the assizes, each sure that the other is lying.",
				Art:         art(scene.Harbour, scene.Gale, nil, jacket.Modern),
			},
			Publisher: "Blackcap Crime",
			Hero:      "Nell", Companion: "Sergeant Obery", Town: "Assize Cross",
		},
		{
			Work: Work{
				Title: "How to Stand Still", Creator: "Tamsin Orrowdale", Year: 2021, Genres: []string{"Nature", "Travel"},
				Description: "A restless naturalist walks from the hills to the estuary, taking lessons in patience from everything she meets.",
				Art:         art(scene.Marsh, scene.Mist, scene.Heron, jacket.Modern),
			},
			Publisher: "Fieldgate",
			Hero:      "Tamsin", Companion: "Old Wick", Town: "Eelmouth",
		},
		{
			Work: Work{
				Title: "The Sand Atlas", Creator: "Tamsin Orrowdale", Year: 2017, Genres: []string{"Travel"},
				Description: "A journey to a town that has moved four times, in the company of a guide who remembers all five.",
				Art:         art(scene.Dunes, scene.Rose, scene.Balloon, jacket.Italic),
			},
			Publisher: "Fieldgate",
			Hero:      "Tamsin", Companion: "Idris", Town: "Fifth Well",
		},
		{
			Work: Work{
				Title: "Señora Ibáñez Takes the Boat", Creator: "Lucía Montederramo", Year: 2023, Genres: []string{"Humour", "Literary Fiction"},
				Description: "At eighty-one she has never seen the sea. She has, however, bought a boat, and means to go and collect it.",
				Art:         art(scene.Swell, scene.Woodblock, scene.Sailboat, jacket.Italic),
			},
			Publisher: "Tern House",
			Hero:      "Señora Ibáñez", Companion: "Nicanor", Town: "Puerto Albo",
		},
		{
			Work: Work{
				Title: "The House That Walked to Town", Creator: "Pernille Skovbo", Year: 2019, Genres: []string{"Children’s", "Fantasy"},
				Description: "When their cottage wanders off in the night, two children follow its footprints with the front-door key.",
				Art:         art(scene.Lake, scene.Aurora, scene.Cabin, jacket.Classic),
			},
			Publisher: "Puddlejump",
			Hero:      "Tilde", Companion: "Mads", Town: "Little Ferring",
		},
		{
			Work: Work{
				Title: "Notes from a Borrowed Bicycle", Creator: "Dario Quennell", Year: 2009, Genres: []string{"Memoir", "Travel"},
				Description: "A film-maker recalls the summer in which he and his sister set out on one bicycle, and pushed it most of the way.",
			},
			Publisher: "Fieldgate",
			Hero:      "Gemma", Companion: "Dario", Town: "San Telmo",
		},
	}
}
