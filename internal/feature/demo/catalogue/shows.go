package catalogue

import (
	"github.com/alcove-library/alcove/internal/feature/demo/jacket"
	"github.com/alcove-library/alcove/internal/feature/demo/scene"
	"github.com/alcove-library/alcove/internal/feature/demo/tune"
)

// Shows returns the television series.
func Shows() []Show {
	return []Show{
		{
			Work: Work{
				Title: "Harbour Watch", Creator: "Northlight", Year: 2021, Genres: []string{"Crime", "Drama"}, Rating: "TV-14",
				Description: "In a port where everyone is somebody’s cousin, the new harbour constable is the only person who is not. She is also the only one counting the boats.",
				Art:         art(scene.Harbour, scene.Moonlit, nil, jacket.Classic),
			},
			Tagline: "The tide brings everything back.", Score: tune.Jazz,
			Cast: []string{"Odile Ferrant", "Hollis Wray", "Ilya Stroganin"},
			Seasons: [][]Episode{{
				{Title: "Slack Water", Description: "Thirty-one boats went out on Monday, and thirty-two came home."},
				{Title: "The Chandler’s Alibi", Description: "A receipt for forty fathoms of rope puts the wrong man on the quay."},
				{Title: "Neap", Description: "With the channel too shallow to leave by, a suspect has to stay for the wedding."},
				{Title: "What the Dredger Found", Description: "A bell comes up from the mud, bearing the name of a ship that is still afloat."},
			}, {
				{Title: "New Moorings", Description: "A marina is planned, and the only objector goes missing."},
				{Title: "Fog Signal", Description: "Somebody is sounding the old horn, and somebody else is answering."},
				{Title: "High Water", Description: "The spring tide reaches the cellar of the customs house."},
			}},
		},
		{
			Work: Work{
				Title: "Outpost Meridian", Creator: "Halcyon", Year: 2023, Genres: []string{"Science Fiction", "Drama"}, Rating: "TV-PG",
				Description: "Six astronomers on a distant moon receive a signal from an observatory exactly like theirs, eleven days ahead.",
				Art:         art(scene.Space, scene.Mint, scene.Observatory, jacket.Airy),
			},
			Tagline: "The future is calling. It sounds worried.", Score: tune.Electronic,
			Cast: []string{"Sunniva Adeyo", "Teo Marchbank", "Luc Desrosne"},
			Seasons: [][]Episode{{
				{Title: "First Light", Description: "The new dish is switched on, and hears the crew’s own voices.", Double: true},
				{Title: "Parallax", Description: "Two people remember the same message differently."},
				{Title: "Occultation", Description: "For nineteen hours the planet is in the way, and nobody knows what happens next."},
			}, {
				{Title: "Redshift", Description: "The other station is now twelve days ahead, and pulling away."},
				{Title: "Dark Frame", Description: "A night of silence proves harder to read than any warning."},
				{Title: "Transit", Description: "The crew decide to answer."},
			}},
		},
		{
			Work: Work{
				Title: "Juniper Fox", Creator: "Puddlejump", Year: 2020, Genres: []string{"Animation", "Family"}, Rating: "TV-Y",
				Description: "A small fox with a great many questions goes a little further from the den each day, and is always home for supper.",
				Art:         art(scene.Forest, scene.Gold, scene.Fox, jacket.Modern),
			},
			Tagline: "Just one more question.", Score: tune.MusicBox,
			Cast: []string{"Wilhelmina Tarrow", "Bram Oakhollow"},
			Seasons: [][]Episode{{
				{Title: "Where Does the Stream Go?", Description: "Juniper follows a leaf all the way to the mill."},
				{Title: "Who Turned Off the Sun?", Description: "Owl explains the night, and gets some of it right."},
				{Title: "Is Snow for Keeping?", Description: "Juniper saves a snowball for the summer."},
				{Title: "What Is an Echo Called?", Description: "There is another fox in the quarry, and she keeps copying."},
			}},
		},
		{
			Work: Work{
				Title: "The Slow Line", Creator: "Northlight", Year: 2018, Genres: []string{"Documentary", "Travel"}, Rating: "TV-G",
				Description: "Great journeys on small railways, at the speed of the tea trolley, with whoever happens to be in the carriage.",
				Art:         art(scene.Downs, scene.Dawn, scene.Train, jacket.Italic),
			},
			Tagline: "All stations. No hurry.", Score: tune.Folk,
			Cast: []string{"Bram Oakhollow"},
			Seasons: [][]Episode{{
				{Title: "The Orchard Branch", Description: "Nineteen miles, eleven halts and a guard who sells plums."},
				{Title: "Over the Ninety Arches", Description: "The painters of the great viaduct finish, and begin again."},
				{Title: "Request Stop", Description: "A day at a platform where one passenger a week puts out a hand."},
			}},
		},
	}
}
