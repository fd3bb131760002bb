package events

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func happen(tx *db.Tx, types ...string) {
	for _, eventType := range types {
		Append(tx, eventType, Subject{"work", db.NewID()}, Audience{}, struct{}{})
	}
}

func typesAfter(t *testing.T, read db.Reader, after int64) (types []string) {
	t.Helper()
	newest, err := Newest(read)
	testenv.Must(t, err)
	all, err := Between(read, after, newest)
	testenv.Must(t, err)
	for _, event := range all {
		types = append(types, event.Type)
	}
	return types
}

func TestEnvelope(t *testing.T) {
	store, work := dbtest.New(t), db.NewID()
	store.Do(func(tx *db.Tx) {
		tx.Now = time.Date(2030, 1, 2, 3, 4, 5, 6e6, time.UTC)
		db.Remember(tx, ServerIDKey, "this-server")
		Append(tx, "library.item_added", Subject{"work", work}, Audience{LibraryID: db.NewID(), RatingAge: new(0)}, map[string]string{"title": "Tide"})
	})
	all, err := Between(store.Read(t.Context()), 0, 1)
	testenv.Must(t, err)
	encoded, err := json.Marshal(all)
	testenv.Must(t, err)
	testenv.Equal(t, "envelope", string(encoded), `[{"event_id":"`+all[0].ID.String()+`","event_type":"library.item_added","version":1,`+
		`"occurred_at":"2030-01-02T03:04:05.006Z","server_id":"this-server","subject":{"type":"work","id":"`+work.String()+`"},`+
		`"payload":{"title":"Tide"}}]`)
	testenv.Equal(t, "audience", store.Strings(`SELECT concat_ws(' ', length(library_id), rating_age, quote(profile_id)) FROM application_events`),
		[]string{"16 0 NULL"})
}

func TestEventsAreReadOnFromAnyOneAndGoWithARollback(t *testing.T) {
	store := dbtest.New(t)
	read := store.Read(t.Context())
	testenv.Equal(t, "at first", typesAfter(t, read, 0), nil)
	store.Do(func(tx *db.Tx) { happen(tx, "a", "b") })
	_ = store.Try(func(tx *db.Tx) error {
		happen(tx, "undone")
		return errors.New("no")
	})
	store.Do(func(tx *db.Tx) { happen(tx, "c") })

	first, err := Between(read, 0, 1)
	testenv.Must(t, err)
	testenv.Equal(t, "events up to the first", len(first), 1)
	sequence, _, err := SequenceOf(read, first[0].ID)
	testenv.Must(t, err)
	testenv.Equal(t, "after the first", typesAfter(t, read, sequence), []string{"b", "c"})
	_, found, err := SequenceOf(read, db.NewID())
	testenv.Must(t, err)
	testenv.Equal(t, "an unknown id is found", found, false)
}

func TestScopeHidesEventsButNotThePlaceToReadOnFrom(t *testing.T) {
	store := dbtest.New(t)
	store.Do(func(tx *db.Tx) { happen(tx, "seen", "hidden") })
	read := store.ReadScoped(t.Context(), `application_events AS (SELECT * FROM main.application_events WHERE event_type <> 'hidden')`)
	testenv.Equal(t, "events", typesAfter(t, read, 0), []string{"seen"})
	newest, err := Newest(read)
	testenv.Must(t, err)
	testenv.Equal(t, "newest", newest, 2)
}

func TestPruneKeepsAWeekAndNoSequenceIsUsedTwice(t *testing.T) {
	store := dbtest.New(t)
	onDay := func(day int, do func(*db.Tx)) {
		store.Do(func(tx *db.Tx) {
			tx.Now = time.Date(2030, 1, day, 0, 0, 0, 0, time.UTC)
			do(tx)
		})
	}
	onDay(1, func(tx *db.Tx) { happen(tx, "old") })
	onDay(2, func(tx *db.Tx) { happen(tx, "a week ago") })
	onDay(9, Prune)
	testenv.Equal(t, "kept", typesAfter(t, store.Read(t.Context()), 0), []string{"a week ago"})
	onDay(20, Prune)
	onDay(20, func(tx *db.Tx) { happen(tx, "new") })
	testenv.Equal(t, "for a reader who had seen both", typesAfter(t, store.Read(t.Context()), 2), []string{"new"})
}
