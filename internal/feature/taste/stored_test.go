package taste_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/feature/taste"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestALongHistoryOfMusicNeitherDrownsTheFilmsNorIsReadForEveryPlay(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	viewer := s.person(nil)
	me := viewer.Profile.ID
	var comedy db.ID
	s.Do(func(tx *db.Tx) {
		add := func(workType catalog.Type, genre string, number int) db.ID {
			return s.add(tx, workType, db.ID{}, catalog.Details{Title: fmt.Sprint(genre, number), Genres: []string{genre}})
		}
		for i := range 170 {
			album := add(catalog.Album, "Jazz", i)
			for range 17 * min(i/20, 1) { // the first 20 are unheard
				track := s.add(tx, catalog.Track, album, catalog.Details{Title: "Song"})
				place(tx, me, track, 100, today)
				tx.Exec(`INSERT INTO music_play_stats VALUES (?, ?, 40, ?)`, me, track, today)
			}
		}
		for i := range 28 {
			if film := add(catalog.Movie, "Western", i); i < 8 {
				place(tx, me, film, 100, today.AddDate(0, -2, 0))
			}
		}
		comedy = add(catalog.Movie, "Comedy", 0)
	})
	forYou := func(later time.Duration) []taste.Recommendation {
		row, err := taste.ForYou(t.Context(), viewer, today.Add(later))
		testenv.Must(t, err)
		return row
	}
	films := 0
	for _, one := range forYou(0) {
		if one.Work.Type == catalog.Movie {
			films++
		}
	}
	if films < 5 || films > 15 {
		t.Errorf("with 8 films watched and 100,000 songs played, %d of the row's 20 are films", films)
	}

	knows := func(later time.Duration) bool {
		forYou(later)
		return len(s.Strings(`SELECT 1 FROM user_taste_profiles WHERE genre_weights ->> 'Comedy' > 0`)) > 0
	}
	s.Do(func(tx *db.Tx) { place(tx, me, comedy, 100, today) })
	testenv.Equal(t, "a play is known after a minute, and after 16", []bool{knows(time.Minute), knows(16 * time.Minute)}, []bool{false, true})
	s.Exec(`INSERT INTO user_marks (profile_id, work_id, rating) VALUES (?, ?, 1)`, me, comedy)
	testenv.Equal(t, "it is still liked just after a bad rating", knows(16*time.Minute), false)
}
