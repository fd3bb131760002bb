package db

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func roundTrip[T any](t testing.TB, read Reader, value T, storedAs string) {
	t.Helper()
	var back T
	var kind string
	testenv.Must(t, read.Query(`SELECT ?1, typeof(?1)`, value).Scan(&back, &kind))
	testenv.Equal(t, "read back", back, value)
	testenv.Equal(t, "stored as", kind, storedAs)
}

func TestValuesComeBackAsTheyWent(t *testing.T) {
	type colour string
	read := newStore(t).Read(t.Context())
	for _, text := range []string{"", "007", "千と千尋", "a\x00b", "not UTF-8: \xff\xfe"} {
		roundTrip(t, read, text, "text")
	}
	roundTrip(t, read, colour("red"), "text")
	roundTrip(t, read, int64(math.MinInt64), "integer")
	roundTrip(t, read, true, "integer")
	roundTrip(t, read, 0.1, "real")
	roundTrip(t, read, NewID(), "blob")
	roundTrip(t, read, ID{}, "null")
	roundTrip(t, read, time.Date(2024, 2, 29, 23, 59, 59, 999e6, time.UTC), "text")
	roundTrip(t, read, time.Time{}, "null")
	roundTrip(t, read, new(0.0), "real")
	roundTrip(t, read, new(NewID()), "blob")
	roundTrip(t, read, (*int)(nil), "null")

	var names []string
	testenv.Must(t, read.Query(`SELECT ?`, JSON([]string{`"quoted"`, "é"})).Scan(JSON(&names)))
	testenv.Equal(t, "JSON", names, []string{`"quoted"`, "é"})
	testenv.Equal(t, "OrNull", column(t, read, `VALUES (quote(?)), (quote(?)), (quote(?))`, OrNull(""), OrNull(0), OrNull(7)), []string{"NULL", "NULL", "7"})

	ids := []ID{NewID(), NewID()}
	back, err := Column[ID](read.Query(`SELECT unhex(value) FROM json_each(?)`, IDs(ids)))
	testenv.Must(t, err)
	testenv.Equal(t, "IDs", back, ids)
}

func TestKeptStatementTakesEachRunsOwnArguments(t *testing.T) {
	s := newStore(t)
	testenv.Must(t, s.Write(t.Context(), "", func(tx *Tx) error {
		const query = `SELECT quote(?) || ' ' || quote(?)`
		number, list := 1, []int{1}
		expect := func(want string, args ...any) { testenv.Equal(t, "row", column(t, tx, query, args...), []string{want}) }
		expect("1 '[1]'", &number, JSON(list))
		number, list[0] = 2, 2
		expect("2 '[2]'", &number, JSON(list))
		expect("'a' 1", "a", 1)
		expect("'a' 1.0", "a", 1.0)
		if tx.Query(query, "b", struct{}{}).Scan(new(string)) == nil {
			t.Error("a struct was bound")
		}
		expect("'a' NULL", "a", nil)
		expect("NULL ''", nil, "")
		return nil
	}))
}

func TestNullClearsWhatItIsScannedInto(t *testing.T) {
	text, number, id, when, pointer := "x", 1, NewID(), time.Now(), new(1)
	testenv.Must(t, newStore(t).Read(t.Context()).Query(`SELECT NULL, NULL, NULL, NULL, NULL`).Scan(&text, &number, &id, &when, &pointer))
	testenv.Equal(t, "values", []any{text, number, id, when, pointer}, []any{"", 0, ID{}, time.Time{}, (*int)(nil)})
}

func TestTimesSortAsText(t *testing.T) {
	moment := rapid.Custom(func(t *rapid.T) time.Time {
		zone := time.FixedZone("", rapid.IntRange(-12, 14).Draw(t, "hours")*3600)
		return time.UnixMilli(rapid.Int64Range(0, 1e13).Draw(t, "ms")).In(zone)
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := moment.Draw(t, "a"), moment.Draw(t, "b")
		if strings.Compare(FormatTime(a), FormatTime(b)) != a.Compare(b) {
			t.Fatalf("%s against %s", FormatTime(a), FormatTime(b))
		}
	})
}

func TestIDsRiseAndTravelAsUUIDs(t *testing.T) {
	ids := make([]ID, 10_000)
	for i := range ids {
		ids[i] = NewID()
	}
	if !slices.IsSortedFunc(ids, ID.Compare) || len(slices.Compact(slices.Clone(ids))) != len(ids) {
		t.Error("ids do not rise strictly")
	}
	const text = `"0190b6c4-7a3e-7cc1-8f00-0123456789ab"`
	var id ID
	testenv.Must(t, json.Unmarshal([]byte(text), &id))
	encoded, err := json.Marshal(id)
	testenv.Must(t, err)
	testenv.Equal(t, "JSON", string(encoded), text)
	if id.UnmarshalText([]byte("0190b6c4")) == nil {
		t.Error("part of a UUID was accepted")
	}
}

func TestMistakesInAQueryAreNamed(t *testing.T) {
	read := newStore(t).Read(t.Context())
	for says, err := range map[string]error{
		"1 arguments for 2 parameters": read.Query(`SELECT ?, ?`, 1).Scan(new(int), new(int)),
		"2 columns for 1 destinations": read.Query(`SELECT 1, 2`).Scan(new(int)),
		"cannot store a []int":         read.Query(`SELECT ?`, []int{1}).Scan(new(int)),
		"cannot scan into a *[]int":    read.Query(`SELECT 1`).Scan(new([]int)),
		"column made: parsing time":    read.Query(`SELECT 'yesterday' AS made`).Scan(new(time.Time)),
	} {
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %s", err, says)
		}
	}
	if err := read.Query(`SELECT 1 WHERE 0`).Scan(new(int)); !errors.Is(err, ErrNoRows) {
		t.Errorf("got %v", err)
	}
}

func TestRememberKeepsTheFirstValue(t *testing.T) {
	s := newStore(t)
	testenv.Must(t, s.Write(t.Context(), "", func(tx *Tx) error {
		Remember(tx, "colour", "red")
		Remember(tx, "colour", "blue")
		return nil
	}))
	for key, want := range map[string]string{"colour": "red", "absent": ""} {
		got, err := Recall(s.Read(t.Context()), key)
		testenv.Must(t, err)
		testenv.Equal(t, key, got, want)
	}
}

func TestAListOfNamesIsScannedAsTheDecoderWould(t *testing.T) {
	same := func(t rapid.TB, text []byte) {
		got, want := []string{"stale", "too"}, []string{"stale", "too"}
		if err, wanted := scanJSON(text, &got), json.Unmarshal(text, &want); (err == nil) != (wanted == nil) || !slices.Equal(got, want) {
			t.Errorf("%s gives %q and %v, not %q and %v", text, got, err, want, wanted)
		}
	}
	for _, text := range []string{`["Ada"]`, `[""]`, `["]`, `[]`, `null`, `["a","b"]`, `["a\"b"]`, `["\u0026"]`, "[\"\xff\"]", `["a"`, `a"]`} {
		same(t, []byte(text))
	}
	rapid.Check(t, func(rt *rapid.T) {
		text, _ := json.Marshal(rapid.SliceOfN(rapid.String(), 0, 2).Draw(rt, "names"))
		same(rt, text)
	})
	var other []any
	testenv.Must(t, scanJSON([]byte(`["Ada"]`), &other))
	testenv.Equal(t, "into another type", other, []any{"Ada"})
}
