package catalog

import (
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// settle applies the rule to each Work in turn, and returns the titles that are Ready.
func (r *records) settle(works ...*Entry) []string {
	for _, work := range works {
		r.Change(func(tx *db.Tx) error { return Settle(tx, work) })
	}
	return r.Strings(`SELECT title FROM works WHERE ready_at IS NOT NULL ORDER BY title`)
}

func (r *records) seconds(work *Entry) string {
	return r.Strings(`SELECT quote(duration_sec) FROM works WHERE id = ?`, work.ID)[0]
}

func (r *records) events() []string {
	return r.Strings(`SELECT event_type || ' ' || (payload ->> 'title') FROM application_events ORDER BY sequence`)
}

func TestReadyNeedsAnIdentifiedFileThatIsNoExtra(t *testing.T) {
	r := newRecords(t)
	extra, unknown := File{Edition: Edition{Extra: true}}, File{Unmatched: NoIdentity}
	var works []*Entry
	for title, files := range map[string][]File{
		"plain":            {{}},
		"no YouTube id":    {{Unmatched: NoYouTubeID}},
		"one good of many": {extra, unknown, {}},
		"no file":          nil,
		"only an extra":    {extra},
		"no identity":      {unknown},
	} {
		works = append(works, r.create(Movie, nil, Details{Title: title}))
		for _, file := range files {
			r.attach(works[len(works)-1], file, 60, nil)
		}
	}
	testenv.Equal(t, "Ready", r.settle(works...), []string{"no YouTube id", "one good of many", "plain"})
}

func TestWorkIsAnnouncedAsAddedOnlyTheFirstTimeItIsReady(t *testing.T) {
	r := newRecords(t)
	film := r.create(Movie, nil, Details{Title: "Tide"})
	file := r.attach(film, File{Unmatched: NoIdentity}, 60, nil)
	testenv.Equal(t, "unidentified", r.settle(film), []string{})
	r.attach(film, File{}, 60, &file)
	testenv.Equal(t, "identified", r.settle(film, film), []string{"Tide"})
	r.Exec(`UPDATE works SET first_ready_at = 'long ago' WHERE first_ready_at = ready_at`)

	testenv.Equal(t, "Works that lost a file", r.drop(Lose, file), []db.ID{film.ID})
	testenv.Equal(t, "Works that lost it again", r.drop(Lose, file), nil)
	testenv.Equal(t, "lost", r.settle(film), []string{})
	r.attach(film, File{}, 60, &file)
	testenv.Equal(t, "found", r.settle(film), []string{"Tide"})
	testenv.Equal(t, "first Ready", r.Strings(`SELECT first_ready_at FROM works`), []string{"long ago"})
	testenv.Equal(t, "events", r.events(), []string{"library.item_added Tide", "library.item_removed Tide", "library.item_updated Tide"})
}

func TestShowIsReadyWhileAnyEpisodeIs(t *testing.T) {
	r := newRecords(t)
	show := r.create(Show, nil, Details{Title: "show"})
	season := r.create(Season, show, Details{Title: "season"})
	one, two := r.create(Episode, season, Details{Title: "e1"}), r.create(Episode, season, Details{Title: "e2"})
	first, second := r.attach(one, File{}, 60, nil), r.attach(two, File{}, 60, nil)
	testenv.Equal(t, "with both", r.settle(one, two, season, show), []string{"e1", "e2", "season", "show"})
	testenv.Equal(t, "events", r.events(), []string{"library.item_added e1", "library.item_added e2", "library.item_added show"})
	r.drop(Lose, first)
	testenv.Equal(t, "with one", r.settle(one, season, show), []string{"e2", "season", "show"})
	r.drop(Detach, second)
	testenv.Equal(t, "with none", r.settle(two, season, show), []string{})
}

func TestFileMakesEveryEpisodeThatItCoversReady(t *testing.T) {
	r := newRecords(t)
	one, two := r.create(Episode, nil, Details{Title: "e1"}), r.create(Episode, nil, Details{Title: "e2"})
	file := r.attach(one, File{}, 100, nil)
	r.Do(func(tx *db.Tx) {
		Cover(tx, file.ID, one.ID, Stretch{Position: 1, Start: new(0.0), End: new(40.0), Source: "chapters"})
		Cover(tx, file.ID, two.ID, Stretch{Position: 2, Start: new(40.0), Source: "chapters"})
	})
	testenv.Equal(t, "Ready", r.settle(one, two), []string{"e1", "e2"})
	testenv.Equal(t, "running times", []string{r.seconds(one), r.seconds(two)}, []string{"40.0", "60.0"})
	testenv.Equal(t, "a covered episode is removed", r.removeIfEmpty(two, db.ID{}), false)
	testenv.Equal(t, "Works that lost it", slices.SortedFunc(slices.Values(r.drop(Lose, file)), db.ID.Compare), []db.ID{one.ID, two.ID})
	testenv.Equal(t, "lost", r.settle(one, two), []string{})
}

func TestRunningTimeIsThatOfTheFirstEditionsParts(t *testing.T) {
	r := newRecords(t)
	film := r.create(Movie, nil, Details{Title: "Tide"})
	r.attach(film, File{Edition: Edition{Extra: true}}, 5, nil)
	r.attach(film, File{Edition: Edition{Title: "Extended", Order: 2}}, 500, nil)
	parts := File{Edition: Edition{Key: "parts", Order: 1}}
	first, second := r.attach(film, parts, 100, nil), r.attach(film, parts, 20, nil)
	r.settle(film)
	testenv.Equal(t, "in two parts", r.seconds(film), "120.0")
	r.drop(Detach, first)
	r.drop(Detach, second)
	r.settle(film)
	testenv.Equal(t, "without them", r.seconds(film), "500.0")
	testenv.Equal(t, "editions", r.Strings(`SELECT count(*) FROM editions`), []string{"2"})
}
