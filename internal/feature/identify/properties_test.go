package identify_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// invention is files, and what the providers say of them.
type invention struct {
	world *providertest.World
	paths []string
	files map[string][]byte
}

// invent makes books, audiobooks and films at random. Some are unknown to a
// provider, their tags name Series that Wikidata calls otherwise, and their
// Series, franchises and originals lead to one another, even in circles.
func invent(t *testing.T, random *rand.Rand) *invention {
	in := &invention{world: providertest.NewWorld(t), files: map[string][]byte{}}
	maybe := func(percent int, property string, first, count int) (facts []string) {
		if random.IntN(100) < percent {
			facts = []string{fmt.Sprintf("%s=Q%d", property, first+random.IntN(count))}
		}
		return facts
	}
	const series, franchises, universes = 100, 200, 300
	for n := range 3 {
		in.world.Invent(fmt.Sprint("Q", series+n), fmt.Sprint("Saga ", n), slices.Concat([]string{"P31=Q277759"}, maybe(30, "P8345", franchises, 2), maybe(20, "P179", series, 3))...)
		in.world.Invent(fmt.Sprint("Q", franchises+n), fmt.Sprint("Franchise ", n), append(maybe(50, "P1434", universes, 2), "P31=Q196600")...)
		in.world.Invent(fmt.Sprint("Q", universes+n), fmt.Sprint("World ", n), "P31=Q559618")
	}
	words := []string{"Anchor", "Beacon", "Cormorant", "Driftwood", "Estuary", "Fathom", "Gannet", "Harpoon", "Inlet", "Jetty"}
	for n, title := range words {
		facts := slices.Concat(maybe(20, "P1434", universes, 2), maybe(25, "P8345", franchises, 2), maybe(25, "P144", 1, len(words)))
		for _, in := range maybe(60, "P179", series, 3) {
			facts = append(facts, fmt.Sprint(in, ";P1545=", n+1))
		}
		tags := format.Facts{Title: title, Credits: apptest.By(format.Author, "Ada Marsh")}
		if random.IntN(100) < 60 {
			tags.Series, tags.Position = []string{"Tagged A", "Tagged B", "Saga 0"}[random.IntN(3)], new(float64(20+n))
		}
		switch id := fmt.Sprintf("OL%dW", n+1); random.IntN(10) {
		case 0, 1, 2:
			in.world.Invent(fmt.Sprint("Q", n+1), title, append(facts, "P31=Q11424", "P577=@2001")...)
			in.files["Movies/"+title+" (2001).mp4"] = apptest.Film(format.Facts{})
		case 3, 4: // nobody has heard of it
			in.files["Books/"+title+".epub"] = apptest.Book(tags, nil)
		default:
			apptest.TeachBook(in.world, id, title, "Ada Marsh", 1999)
			in.world.Invent(fmt.Sprint("Q", n+1), title, append(facts, novel, "P648="+id)...)
			if in.files["Books/"+title+".epub"] = apptest.Book(tags, nil); random.IntN(2) == 0 {
				in.files["Audiobooks/"+title+"/1.mp3"] = apptest.MP3(apptest.Song("Ada Marsh", title, 1, "One"))
			}
		}
	}
	in.paths = slices.Sorted(maps.Keys(in.files))
	return in
}

// open returns an Alcove that asks the invention's providers, and whose folders are never paused.
func (in *invention) open(t *testing.T) *apptest.Alcove {
	a := apptest.New(t)
	for _, folder := range []string{"Movies", "Books", "Audiobooks"} {
		a.Write(folder+"/notes.txt", nil)
	}
	a.Scan()
	a.Exec(`INSERT INTO folder_first_checks (source_id, state, started_at) SELECT id, 'passed', '' FROM library_folders`)
	a.Point(in.world)
	a.Expect(200, "PATCH", "/api/v1/lookups", body{"enabled": true})
	return a
}

// shelves describes where everything stands, without ids.
func shelves(a *apptest.Alcove) (lines []string) {
	for _, work := range a.Works("") {
		d := a.Detail(work.ID)
		line := fmt.Sprint(d.Type, " ", d.Title, " ", identifier(d, "wikidata_id"))
		if d.Series != nil {
			line += fmt.Sprint(" in ", d.Series.Title, a.Titles("series="+d.Series.ID.String()), manifestOf(a.Client, d))
		}
		if d.Universe != nil {
			line += fmt.Sprint(" of ", d.Universe.Title, d.Universe.WorkCount)
		}
		var links []string
		for _, link := range d.Links {
			links = append(links, fmt.Sprint(link.Type, link.Work.Type, link.Work.Title))
		}
		lines = append(lines, fmt.Sprint(line, slices.Sorted(slices.Values(links))))
	}
	return slices.Sorted(slices.Values(lines))
}

func TestAnyOrderOfTheSameFilesAndAnswersGivesTheSameShelves(t *testing.T) {
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 5))
			in := invent(t, random)
			var want []string
			for round := range 3 {
				a := in.open(t)
				for _, n := range random.Perm(len(in.paths)) {
					a.Write(in.paths[n], in.files[in.paths[n]])
					// The first time, all arrive together. After that they trickle in, and Wikidata comes and goes.
					if round > 0 && random.IntN(3) > 0 {
						if a.Scan(); random.IntN(4) == 0 {
							in.world.Break("wikidata", providertest.Answer{Status: 503})
						}
						a.LookUp()
						in.world.Mend()
					}
				}
				a.Scan()
				a.Act("POST", "lookups/retry", nil)
				a.LookUp()
				if round == 0 {
					want = shelves(a)
					apptest.Equal(t, "some are in a Series and a Universe", count(want, " in ") > 0 && count(want, " of ") > 0, true)
				}
				apptest.Equal(t, "the shelves", shelves(a), want)
			}
		})
	}
}

const seeds = 12

func TestNothingAutomaticChangesALockedFieldOrPlacement(t *testing.T) {
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 6))
			in := invent(t, random)
			a := in.open(t)
			for _, path := range in.paths {
				a.Write(path, in.files[path])
			}
			if a.Scan(); seed%2 == 0 {
				a.LookUp()
			}
			works := a.Works("")
			made := apptest.Ask[struct{ ID db.ID }](a.Client, 201, "POST", "universes", body{"title": "Ours", "work_ids": []db.ID{works[0].ID}})
			locks := []struct {
				lock func(db.ID)
				read func(browse.WorkDetail) any
			}{
				{func(id db.ID) { a.Edit(id, "title", "Mine "+id.String()) }, func(d browse.WorkDetail) any { return d.Title }},
				{func(id db.ID) { a.Edit(id, "description") }, func(d browse.WorkDetail) any { return d.Description }},
				{func(id db.ID) { a.Edit(id, "year", "1234") }, func(d browse.WorkDetail) any { return d.Year }},
				{func(id db.ID) { a.Act("POST", route(id, "artwork"), providertest.Poster("mine")) }, func(d browse.WorkDetail) any { return d.ArtworkID }},
				{func(id db.ID) {
					a.Act("PUT", route(id, "placement"), []body{{"series": ""}, {"series": "Tagged A"}, {"series": "Saga 0", "position": 77}}[random.IntN(3)])
				}, func(d browse.WorkDetail) any { return []any{cmp.Or(d.Series, &shelf.SeriesRef{}).ID, d.Position} }},
				{func(id db.ID) { a.Act("POST", "universes/"+made.ID.String()+"/works", body{"add": []db.ID{id}}) }, func(d browse.WorkDetail) any { return d.Universe.ID }},
			}
			var checks []func(after string)
			for _, work := range works {
				l := locks[random.IntN(len(locks))]
				l.lock(work.ID)
				want := l.read(a.Detail(work.ID))
				checks = append(checks, func(after string) { apptest.Equal(t, work.Title+" after "+after, l.read(a.Detail(work.ID)), want) })
			}
			for range 6 {
				path := in.paths[random.IntN(len(in.paths))]
				what := []string{"a lookup", "new answers", "a retagging", "a new title", "a move"}[random.IntN(5)]
				switch what {
				case "new answers":
					for n := range 10 {
						in.world.Invent(fmt.Sprint("Q", n+1), fmt.Sprint("Renamed ", n), novel, "P31=Q11424", "P577=@2001", fmt.Sprintf("P648=OL%dW", n+1),
							fmt.Sprintf("P179=Q%d;P1545=%d", 100+random.IntN(3), n), "P1434=Q301")
					}
				case "a retagging":
					if strings.HasSuffix(path, ".epub") {
						a.Write(path, apptest.Book(format.Facts{Title: "Other " + path, Year: 2020, Description: "New.", Series: "Tagged B", Position: new(3.0)}, providertest.Poster(path)))
					}
				case "a new title":
					a.Write(fmt.Sprintf("Books/%d.epub", random.Uint32()), apptest.Book(format.Facts{Title: "Later " + path, Series: "Tagged A"}, nil))
				case "a move":
					folder, rest, _ := strings.Cut(path, "/")
					a.Move(path, folder+"/Moved/"+rest)
					in.paths[slices.Index(in.paths, path)] = folder + "/Moved/" + rest
				}
				a.Scan()
				a.Refresh()
				for _, check := range checks {
					check(what)
				}
			}
		})
	}
}
