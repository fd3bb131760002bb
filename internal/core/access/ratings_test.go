package access_test

import (
	"testing"

	"github.com/alcove-library/alcove/internal/core/access"
)

func TestRatingsCompareAsAges(t *testing.T) {
	for _, step := range []struct {
		name     string
		from, to int
		ratings  []string
	}{
		{"G", 0, 6, []string{"G", "TV-G", "TV-Y", "TV-Y7", "tv_y7_fv", "U", "UC", "E", "EC", "Everyone", "All", "All Ages", "Kids", "FSK 0", "DE:6"}},
		{"PG", 7, 11, []string{"PG", "TV-PG", "E10+", "Everyone 10+", "US:PG", "Rated PG", "7"}},
		{"eleven", 11, 11, []string{"SE: 11", "SE:11", "Sweden:11", "11+"}},
		{"PG-13", 12, 14, []string{"PG-13", "pg 13", "PG13", "TV-14", "12A", "UK:12A", "T", "Teen", "YA", "US/PG-13", "FSK ab 12", "US:Rated PG-13"}},
		{"R", 15, 17, []string{"R", " r ", "TV-MA", "M", "Mature", "MA15+", "Mature 17+", "Rated R for strong language", "US:R / DE:12", "DE:12 / US:R"}},
		{"no limit only", 18, 18, []string{"NC17", "NC-17", "X", "XXX", "AO", "Adult", "18", "R18+", "Adults Only 18+", "21"}},
		{"unrated", access.Unrated, access.Unrated, []string{"", "NR", "Not Rated", "Unrated", "Rating Pending", "US:", "2001", "7.5", "Fine for us"}},
	} {
		for _, rating := range step.ratings {
			if age := access.RatingAge(rating); age < step.from || age > step.to {
				t.Errorf("%q is for age %d, want %s", rating, age, step.name)
			}
		}
	}
}

func FuzzRatingAge(f *testing.F) {
	f.Add("US:R / DE:12")
	f.Add("Rated 99+ for \xff")
	f.Fuzz(func(t *testing.T, rating string) {
		age := access.RatingAge(rating)
		if age < access.Unrated || age > access.AdultsOnly {
			t.Fatalf("%q is for age %d", rating, age)
		}
		if access.RatingAge("NC-17 / "+rating) != access.AdultsOnly {
			t.Fatalf("%q makes an adult rating milder", rating)
		}
	})
}
