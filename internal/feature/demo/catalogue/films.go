package catalogue

import (
	"github.com/alcove-library/alcove/internal/feature/demo/jacket"
	"github.com/alcove-library/alcove/internal/feature/demo/scene"
	"github.com/alcove-library/alcove/internal/feature/demo/tune"
)

// Films returns the films.
func Films() []Film {
	return []Film{
		{
			Work: Work{
				Title: Story, Creator: "Ines Valcourt", Year: 2024, Genres: []string{"Drama", "Mystery"}, Rating: "PG",
				Description: "Sent to close a lighthouse that burns twice the oil it should, a clerk finds a second lamp pointing inland, and a ledger with her own life in it.",
				Art:         art(scene.Sea, scene.Twilight, scene.Lighthouse, jacket.Engraved),
			},
			Tagline: "Some lights are not for ships.", Writer: "Marit Ellery", Score: tune.Piano,
			Cast: []string{"Odile Ferrant", "Bram Oakhollow", "Teo Marchbank"},
		},
		{
			Work: Work{
				Title: "Perihelion Drift", Creator: "Kasimir Oyelaran", Year: 2023, Genres: []string{"Science Fiction", "Adventure"}, Rating: "PG-13",
				Description: "The last ferry out of the ring mines has fuel for one burn and two places it could go. The crew have nine hours to agree.",
				Art:         art(scene.Space, scene.Neon, scene.Rocket, jacket.Airy),
			},
			Tagline: "One burn. No second pass.", Writer: "Anselm Okonkwo-Reyes", Score: tune.Electronic,
			Cast: []string{"Sunniva Adeyo", "Teo Marchbank", "Hollis Wray"},
		},
		{
			Work: Work{
				Title: "The Night Mail to Varnow", Creator: "Ines Valcourt", Year: 2019, Genres: []string{"Thriller", "Mystery"}, Rating: "PG-13",
				Description: "A sorter on the overnight mail train finds a letter addressed to herself, postmarked tomorrow, from a station that closed before she was born.",
				Art:         art(scene.Mountains, scene.Moonlit, scene.Train, jacket.Classic),
			},
			Tagline: "Every letter arrives in the end.", Writer: "Corvin Ashgrove", Score: tune.Jazz,
			Cast: []string{"Odile Ferrant", "Hollis Wray", "Luc Desrosne"},
		},
		{
			Work: Work{
				Title: "Salt and Ember", Creator: "Rosalind Achterby", Year: 2021, Genres: []string{"Western", "Drama"}, Rating: "R",
				Description: "A widowed surveyor walks the line of a railway that will never be built, repaying one by one the families her husband swindled.",
				Art:         art(scene.Mesas, scene.Ember, scene.Walker, jacket.Block),
			},
			Tagline: "The desert keeps accounts.", Writer: "Rosalind Achterby", Score: tune.Folk,
			Cast: []string{"Sunniva Adeyo", "Bram Oakhollow"},
		},
		{
			Work: Work{
				Title: "Where the Whales Fly", Creator: "Mio Tachibara", Year: 2022, Genres: []string{"Animation", "Family", "Fantasy"}, Rating: "G",
				Description: "Once a year the whales leave the sea and cross the town on their way to the mountains. This year a small one has been left behind.",
				Art:         art(scene.Harbour, scene.Dawn, scene.Whale, jacket.Italic),
			},
			Tagline: "Look up.", Writer: "Pernille Skovbo", Score: tune.MusicBox,
			Cast: []string{"Wilhelmina Tarrow", "Teo Marchbank"},
		},
		{
			Work: Work{
				Title: "Glasshouse City", Creator: "Kasimir Oyelaran", Year: 2017, Genres: []string{"Crime", "Thriller"}, Rating: "R",
				Description: "A window cleaner sees something on the forty-first floor, and has until the end of the building to decide what to do about it.",
				Art:         art(scene.City, scene.Crimson, nil, jacket.Block),
			},
			Tagline: "Everyone can see. Nobody is looking.", Writer: "Corvin Ashgrove", Score: tune.Jazz,
			Cast: []string{"Hollis Wray", "Sunniva Adeyo", "Luc Desrosne"},
		},
		{
			Work: Work{
				Title: "Un été à Clairvaux-les-Prés", Creator: "Ines Valcourt", Year: 2015, Genres: []string{"Comedy", "Romance"}, Rating: "PG",
				Description: "Two feuding families inherit one windmill, and a will that obliges them to get a sack of flour out of it by the end of August.",
				Art:         art(scene.Downs, scene.Gold, scene.Windmill, jacket.Italic),
			},
			Tagline: "Love, flour and a following wind.", Writer: "Ines Valcourt", Score: tune.Folk,
			Cast: []string{"Luc Desrosne", "Odile Ferrant"},
		},
		{
			Work: Work{
				Title: "Северный ветер", Creator: "Zoya Belozerina", Year: 2018, Genres: []string{"Drama"}, Rating: "PG",
				Description: "The two keepers of an Arctic weather station have not spoken since October. Then the instruments begin to report a summer.",
				Art:         art(scene.Mountains, scene.Aurora, scene.Cabin, jacket.Engraved),
			},
			Tagline: "Зима помнит всё.", Writer: "Zoya Belozerina", Score: tune.Ambient,
			Cast: []string{"Ilya Stroganin", "Wilhelmina Tarrow"},
		},
		{
			Work: Work{
				Title: "The Antler King", Creator: "Rosalind Achterby", Year: 2020, Genres: []string{"Fantasy", "Adventure"}, Rating: "PG",
				Description: "A forester’s daughter follows a stag past the last boundary stone, into a wood where the old treaty with her village is about to run out.",
				Art:         art(scene.Forest, scene.Jade, scene.Stag, jacket.Engraved),
			},
			Tagline: "The forest has terms.", Writer: "Isaude Thornquist", Score: tune.Ambient,
			Cast: []string{"Wilhelmina Tarrow", "Bram Oakhollow"},
		},
		{
			Work: Work{
				Title: "Eighty Miles of Sky", Creator: "Mio Tachibara", Year: 2016, Genres: []string{"Adventure", "Family"}, Rating: "G",
				Description: "A retired postman and his granddaughter enter the great balloon race with a craft sewn from forty years of mailbags.",
				Art:         art(scene.Lake, scene.Noon, scene.Balloon, jacket.Modern),
			},
			Tagline: "Getting down is the easy part.", Writer: "Pernille Skovbo", Score: tune.Folk,
			Cast: []string{"Bram Oakhollow", "Sunniva Adeyo"},
		},
		{
			Work: Work{
				Title: "Force Eleven", Creator: "Dario Quennell", Year: 2012, Genres: []string{"Action", "Drama"}, Rating: "PG-13",
				Description: "Three sisters sail their late father’s ketch home across the worst sea in fifty years, arguing about the will the whole way.",
				Art:         art(scene.Swell, scene.Gale, scene.Sailboat, jacket.Block),
			},
			Tagline: "Hold fast.", Writer: "Dario Quennell", Score: tune.Piano,
			Cast: []string{"Odile Ferrant", "Sunniva Adeyo", "Wilhelmina Tarrow"},
		},
		{
			Work: Work{
				Title: "A Year of Herons", Creator: "Dario Quennell", Year: 2025, Genres: []string{"Documentary", "Nature"}, Rating: "G",
				Description: "Four seasons on one acre of marsh, filmed from a single hide, in the company of a bird that is very good at waiting.",
				Art:         art(scene.Marsh, scene.Rose, scene.Heron, jacket.Airy),
			},
			Tagline: "Be still, and it all comes to you.", Writer: "Tamsin Orrowdale", Score: tune.Ambient,
			Cast: []string{"Hollis Wray"},
		},
	}
}
