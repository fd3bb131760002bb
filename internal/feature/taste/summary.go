package taste

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const shownOfGroup = 8

// Taste is what has been learned of a person, with their own word on it.
type Taste struct {
	Genres   Likings  `json:"genres"`
	Moods    Likings  `json:"moods"`
	Eras     Likings  `json:"eras"`
	Creators []Liking `json:"creators" doc:"Authors, artists and directors."`
}

// Likings is one group of a taste.
type Likings struct {
	Liked   []Liking `json:"liked" doc:"All that you added, and then the strongest of what was learned."`
	Removed []string `json:"removed"`
	Offered []string `json:"offered" doc:"Some that the newest titles have, which you might add."`
}

// Liking is one thing that a person likes.
type Liking struct {
	Name   string  `json:"name"`
	Weight float64 `json:"weight" doc:"Above 0, and at most 1."`
	Added  bool    `json:"added" doc:"You added it."`
}

func summarise(ctx context.Context, viewer *access.Viewer, now time.Time) (Taste, error) {
	l, err := learnedBy(ctx, viewer, now)
	if err != nil {
		return Taste{}, err
	}
	read := viewer.Read(ctx)
	own, err := overrides(read)
	offered, failure := newestTraits(read)
	if err = cmp.Or(err, failure); err != nil {
		return Taste{}, err
	}
	traits := make([]trait, len(own))
	for i, o := range own {
		traits[i] = o.trait()
	}
	// What was removed may have been learned from a title that is now hidden.
	seen, err := db.Column[trait](read.Query(`SELECT value FROM json_each(?) WHERE (SELECT true FROM listed_by_trait WHERE trait = value)`, db.JSON(traits)))
	own = slices.DeleteFunc(own, func(o TasteOverride) bool {
		return o.Action == Removed && o.Group != Era && !slices.Contains(seen, o.trait())
	})
	return Taste{
		Genres: likings(Genre, l.genres, own, offered), Moods: likings(Mood, l.moods, own, offered), Eras: likings(Era, l.eras, own, offered),
		Creators: likings(Creator, l.creators, nil, nil).Liked,
	}, err
}

func likings(group Group, learned weights, own []TasteOverride, offered map[trait]string) Likings {
	all, listed := Likings{Liked: []Liking{}, Removed: []string{}, Offered: []string{}}, map[trait]bool{}
	for _, o := range own {
		if listed[o.trait()] = true; o.Group == group && o.Action == Added {
			all.Liked = append(all.Liked, Liking{o.Name, added, true})
		} else if o.Group == group {
			all.Removed = append(all.Removed, o.Name)
		}
	}
	room := shownOfGroup
	for _, name := range learned.strongest() {
		if t := traitOf(group, name); !listed[t] && learned[name] > 0 && room > 0 {
			all.Liked, listed[t], room = append(all.Liked, Liking{Name: name, Weight: learned[name]}), true, room-1
		}
	}
	for _, t := range slices.Sorted(maps.Keys(offered)) {
		if t.group() == group && !listed[t] {
			all.Offered = append(all.Offered, offered[t])
		}
	}
	return all
}

func newestTraits(read db.Reader) (map[trait]string, error) {
	titles, err := newestTitles(read)
	names := map[trait]string{}
	for _, t := range titles {
		for _, n := range t.traits {
			names[n.trait] = n.name
		}
	}
	return names, err
}
