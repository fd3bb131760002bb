package taste_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/feature/taste"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

var largest = flag.Int("titles", 1_000_000, "how many titles the larger library of BenchmarkGrowth has")

// shelve invents the titles from one number to another. One in 200 suits a small child.
func (s *server) shelve(random *rand.Rand, from, to int) (forChildren []db.ID) {
	for from < to {
		s.Do(func(tx *db.Tx) {
			for end := min(from+50_000, to); from < end; from++ {
				d := catalog.Details{
					Title: fmt.Sprintf("Title %07d", from), Year: 1950 + random.IntN(70), RatingAge: []int{-1, 12, 17}[random.IntN(3)],
					Genres: []string{fmt.Sprint("Genre ", random.IntN(4)), fmt.Sprint("Genre ", 4+random.IntN(8))}, Moods: []string{fmt.Sprint("Mood ", random.IntN(8))},
					Credits: []catalog.Credit{{Role: format.Author, Name: fmt.Sprintf("Creator %07d", from/8)}},
				}
				if from%200 == 0 {
					d.RatingAge = 0
				}
				if id := s.add(tx, []catalog.Type{catalog.Movie, catalog.Book}[random.IntN(2)], db.ID{}, d); d.RatingAge == 0 {
					forChildren = append(forChildren, id)
				}
			}
		})
	}
	return forChildren
}

// BenchmarkGrowth times both reads in a library, and again once it is ten times as large. Each figure is the best of 15 tries.
func BenchmarkGrowth(b *testing.B) {
	s, random := newServer(b), rand.New(rand.NewPCG(1, 1))
	had := s.shelve(random, 0, *largest/10)[:60]
	viewers := []*access.Viewer{s.person(nil), s.person(new(6))}
	s.Do(func(tx *db.Tx) {
		for _, viewer := range viewers {
			for _, id := range had {
				place(tx, viewer.Profile.ID, id, 100, today)
			}
		}
	})
	measure := func() (times []time.Duration) {
		for _, viewer := range viewers {
			for _, read := range []func(try int) ([]taste.Recommendation, error){
				func(int) ([]taste.Recommendation, error) { return taste.Similar(viewer.Read(b.Context()), had[0]) },
				func(int) ([]taste.Recommendation, error) { return taste.ForYou(b.Context(), viewer, today) },
				func(try int) ([]taste.Recommendation, error) {
					return taste.ForYou(b.Context(), viewer, today.AddDate(0, 0, 1+try))
				},
			} {
				best := time.Hour
				for try := range 15 {
					began := time.Now()
					row, err := read(try)
					best = min(best, time.Since(began))
					testenv.Must(b, err)
					testenv.Equal(b, "the length of the row", len(row), 20)
				}
				times = append(times, best)
			}
		}
		return times
	}
	b.Logf("Storing the five traits of a title takes %d µs", s.indexing.Microseconds()/int64(*largest/10))
	small := measure()
	s.shelve(random, *largest/10, *largest)
	for i, took := range measure() {
		b.Logf("%s, seeing %s: %.1f ms, %.2f times that among a tenth", []string{"More like this", "For you", "For you, learning first"}[i%3],
			[]string{"all", "one title in 200"}[i/3], took.Seconds()*1000, took.Seconds()/small[i].Seconds())
	}
	b.ReportMetric(0, "ns/op")
}
