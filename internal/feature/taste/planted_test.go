package taste_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/feature/taste"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

var (
	// The weights were chosen on seed 1, which is therefore never reported.
	firstSeed  = flag.Uint64("first-seed", 2, "the seed of the first invented library")
	seeds      = flag.Uint64("seeds", 2, "how many libraries are invented")
	households = flag.Int("households", 12, "how many share each")
	skew       = flag.Float64("skew", 0.5, "the nth most popular title is picked n to the power of this times less readily than the first")
	planted    = flag.Float64("planted", 1, "how strong the planted tastes are; 0 is none")
)

const (
	titleCount    = 1500
	householdSize = 5
	pickCount     = 80
	// The best enjoyed picks are the favourites, and some of those are held back: they leave no trace in the history.
	favouriteCount = 32
	heldBackCount  = 10
)

// invented is a title as it truly is. Its tags say less, and are sometimes wrong.
type invented struct {
	id, track     db.ID
	workType      catalog.Type
	genres, moods []int
	creator, year int
	// fame is its rank by popularity, from 1. It has nothing to do with the rest.
	fame int
}

type world struct {
	*server
	*rand.Rand
	titles []invented
}

// common draws one of n, the earlier ones more often.
func (w world) common(n int) int { return int(float64(n) * math.Pow(w.Float64(), 1.7)) }

// genre draws from 18 that films and books share, or from 12 of music.
func (w world) genre(of catalog.Type) int {
	if of == catalog.Album {
		return 18 + w.common(12)
	}
	return w.common(18)
}

const moodCount = 14

func invent(t *testing.T, seed uint64) world {
	w := world{server: newServer(t), Rand: rand.New(rand.NewPCG(seed, 0))}
	fames := w.Perm(titleCount)
	w.Do(func(tx *db.Tx) {
		for creator := 0; len(w.titles) < titleCount; creator++ {
			workType := []catalog.Type{catalog.Movie, catalog.Movie, catalog.Book, catalog.Book, catalog.Album}[w.IntN(5)]
			usual, career := w.genre(workType), 2015-w.common(60)
			for range min(1+w.common(10), titleCount-len(w.titles)) {
				title := invented{
					workType: workType, genres: []int{usual}, moods: w.Perm(moodCount)[:2],
					creator: creator, year: career - 8 + w.IntN(17), fame: 1 + fames[len(w.titles)],
				}
				if w.Float64() < 0.3 {
					title.genres[0] = w.genre(workType)
				}
				for range w.IntN(3) {
					title.genres = append(title.genres, w.genre(workType))
				}
				if title.id = w.add(tx, workType, db.ID{}, w.tags(title)); workType == catalog.Album {
					title.track = w.add(tx, catalog.Track, title.id, catalog.Details{Title: "Song"})
				}
				w.titles = append(w.titles, title)
			}
		}
	})
	return w
}

// tags leaves one title in ten with no genre, gets one genre in ten wrong, and gives half of the titles no mood.
func (w world) tags(title invented) catalog.Details {
	d := catalog.Details{
		Title: fmt.Sprint("Title ", len(w.titles)), Year: title.year,
		Credits: []catalog.Credit{{Role: metadata.CreatorRole(title.workType), Name: fmt.Sprint("Creator ", title.creator)}},
	}
	if w.Float64() >= 0.1 {
		for _, genre := range title.genres {
			if w.Float64() < 0.1 {
				genre = w.genre(title.workType)
			}
			d.Genres = append(d.Genres, fmt.Sprint("Genre ", genre))
		}
	}
	if w.Float64() < 0.5 {
		d.Moods = []string{fmt.Sprint("Mood ", title.moods[0]), fmt.Sprint("Mood ", title.moods[1])}
	}
	return d
}

// plantTaste returns how well each title suits a new person's taste, and how much it appeals to them: that, and a whim that nothing tells of.
func (w world) plantTaste() (suits, appeal []float64) {
	genres := []int{w.genre(catalog.Book), w.genre(catalog.Book), w.genre(catalog.Album)}
	shunned, moods, decade := w.genre(catalog.Book), w.Perm(moodCount)[:2], (2015-w.common(60))/10
	creators := map[int]bool{}
	for _, title := range w.titles {
		oneOf := func(own, wanted []int) bool {
			return slices.ContainsFunc(own, func(i int) bool { return slices.Contains(wanted, i) })
		}
		if _, met := creators[title.creator]; !met {
			creators[title.creator] = oneOf(title.genres, genres) && w.Float64() < 0.1
		}
		var sum float64
		for _, part := range []struct {
			holds  bool
			weight float64
		}{
			{oneOf(title.genres, genres), 1.5}, {oneOf(title.genres, []int{shunned}), -1.5}, {oneOf(title.moods, moods), 0.8},
			{title.year/10 == decade, 0.6}, {creators[title.creator], 2},
		} {
			if part.holds {
				sum += part.weight
			}
		}
		suits, appeal = append(suits, sum), append(appeal, *planted*sum+w.NormFloat64())
	}
	return suits, appeal
}

// life is what one person has had, by the titles' numbers.
type life struct {
	suits    []float64
	plays    map[int]int
	heldBack []int
	forYou   []db.ID
}

// highest returns the first few of some numbers, by a score that is asked for once for each.
func highest(count int, among []int, score func(int) float64) []int {
	scores := map[int]float64{}
	for _, i := range among {
		scores[i] = score(i)
	}
	return slices.SortedStableFunc(slices.Values(among), func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })[:count]
}

// live has a person pick titles in proportion to both appeal and popularity. Popular titles are also somewhat better.
func (w world) live() life {
	viewer := w.person(nil)
	suits, appeal := w.plantTaste()
	fame := func(i int) float64 { return -*skew * math.Log(float64(w.titles[i].fame)) }
	picks := highest(pickCount, w.Perm(titleCount), func(i int) float64 { return appeal[i] + fame(i) - math.Log(w.ExpFloat64()) })
	picks = highest(pickCount, picks, func(i int) float64 { return appeal[i] + fame(i)/2 + w.NormFloat64()/2 })
	l, me := life{suits: suits, plays: map[int]int{}}, viewer.Profile.ID
	for _, rank := range w.Perm(favouriteCount)[:heldBackCount] {
		l.heldBack = append(l.heldBack, picks[rank])
	}
	w.Do(func(tx *db.Tx) {
		for rank, i := range picks {
			if slices.Contains(l.heldBack, i) {
				continue
			}
			title, at, percent := w.titles[i], today.AddDate(0, 0, -w.IntN(700)), 100
			if l.plays[i] = 1; rank >= pickCount*4/5 && w.Float64() < 0.6 || w.Float64() < 0.05 {
				percent = 5 + w.IntN(40)
			}
			if place(tx, me, title.id, percent, at); title.workType == catalog.Album {
				l.plays[i] = 1 + w.IntN(2*(pickCount-rank))
				tx.Exec(`INSERT INTO music_play_stats VALUES (?, ?, ?, ?)`, me, title.track, l.plays[i], at)
			}
			switch stars := min(max(5-rank*5/pickCount+w.IntN(3)-1, 1), 5); {
			case w.Float64() < 0.15:
				tx.Exec(`INSERT INTO user_marks (profile_id, work_id, rating) VALUES (?, ?, ?)`, me, title.id, stars)
			case rank < favouriteCount && w.Float64() < 0.25:
				tx.Exec(`INSERT INTO user_marks (profile_id, work_id, liked_at) VALUES (?, ?, ?)`, me, title.id, at)
			}
		}
	})
	offered, err := taste.ForYou(w.t.Context(), viewer, today)
	testenv.Must(w.t, err)
	for _, one := range offered[:10] {
		l.forYou = append(l.forYou, one.Work.ID)
	}
	return l
}

// topTen ranks the titles that someone has not had. Ties fall at random.
func (w world) topTen(one life, score func(int) float64) (ids []db.ID) {
	for _, i := range highest(10, slices.DeleteFunc(w.Perm(titleCount), func(i int) bool { return one.plays[i] > 0 }), score) {
		ids = append(ids, w.titles[i].id)
	}
	return ids
}

// mostPlayed goes by how many of a household played a title and then how often, or by how often alone.
func mostPlayed(home []life, byPeople bool) func(int) float64 {
	return func(i int) (score float64) {
		for _, other := range home {
			if score += float64(other.plays[i]); byPeople && other.plays[i] > 0 {
				score += 1e6
			}
		}
		return score
	}
}

func TestHeldBackFavouritesAreFoundThreeTimesAsOftenAsByMostPlayed(t *testing.T) {
	t.Parallel()
	var heldBack, forYou, byPeople, byPlays, byServer, byFame, told, picks, famous int
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		w := invent(t, seed)
		everyone := make([]life, *households*householdSize)
		for i := range everyone {
			everyone[i] = w.live()
		}
		acrossServer := mostPlayed(everyone, true)
		for home := range slices.Chunk(everyone, householdSize) {
			for _, one := range home {
				hits := func(topTen []db.ID) int {
					return len(slices.DeleteFunc(slices.Clone(one.heldBack), func(i int) bool { return !slices.Contains(topTen, w.titles[i].id) }))
				}
				heldBack, forYou = heldBack+len(one.heldBack), forYou+hits(one.forYou)
				byPeople, byPlays = byPeople+hits(w.topTen(one, mostPlayed(home, true))), byPlays+hits(w.topTen(one, mostPlayed(home, false)))
				byServer, byFame = byServer+hits(w.topTen(one, acrossServer)), byFame+hits(w.topTen(one, func(i int) float64 { return -float64(w.titles[i].fame) }))
				told += hits(w.topTen(one, func(i int) float64 { return one.suits[i] }))
				for i := range one.plays {
					if picks++; w.titles[i].fame <= titleCount/10 {
						famous++
					}
				}
			}
		}
	}
	baseline, byChance := max(byPeople, byPlays), float64(heldBack)*10/(titleCount-pickCount+heldBackCount)
	t.Logf("of %d held back, For you has %d in its top ten, and most played %d by people or %d by plays: %.1f times the better. Chance gives %.0f, and being told the tastes %d. The most popular tenth is %d%% of the picks",
		heldBack, forYou, byPeople, byPlays, float64(forYou)/float64(baseline), byChance, told, 100*famous/picks)
	t.Logf("a chart of all %d people has %d, and one of true popularity %d", *households*householdSize, byServer, byFame)
	if float64(baseline) < 2*byChance {
		t.Error("most played is not even twice as good as chance, so beating it proves little")
	}
	if forYou < 3*baseline {
		t.Error("For you is not three times as good")
	}
}
