package httpx

import (
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func itself(name string) string { return name }

func TestPagesGiveEveryItemOnceWhateverItsName(t *testing.T) {
	name := rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 6), func(b []byte) string { return string(b) })
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfDistinct(name, itself).Draw(t, "names")
		paging := Paging{Limit: rapid.IntRange(1, 4).Draw(t, "limit")}
		var seen []string
		for {
			page, err := PageOf(paging, all, itself)
			if err != nil || len(page.Items) > paging.Limit || (len(page.Items) == 0 && len(all) > 0) {
				t.Fatalf("a page of %q, %v", page.Items, err)
			}
			if seen = append(seen, page.Items...); page.NextCursor == nil {
				break
			}
			if paging.Cursor = *page.NextCursor; url.QueryEscape(paging.Cursor) != paging.Cursor {
				t.Fatalf("the cursor %q needs escaping", paging.Cursor)
			}
		}
		if !slices.Equal(seen, all) {
			t.Fatalf("saw %q", seen)
		}
	})
}

func TestCursorCarriesThePlaceOfTheLastRowShown(t *testing.T) {
	type place struct{ Row int64 }
	page := NewPage(Paging{Limit: 2}, []int64{1, 1<<62 + 1, 3}, func(row int64) any { return place{row} })
	var after place
	resuming, err := Paging{Cursor: *page.NextCursor}.After(&after)
	testenv.Must(t, err)
	testenv.Equal(t, "page and place", []any{page.Items, resuming, after}, []any{[]int64{1, 1<<62 + 1}, true, place{1<<62 + 1}})
}

func TestEmptyPageHasAListAndNoCursor(t *testing.T) {
	encoded, err := json.Marshal(NewPage[int](Paging{Limit: 1}, nil, nil))
	testenv.Must(t, err)
	testenv.Equal(t, "page", string(encoded), `{"items":[],"next_cursor":null}`)
}

func TestForeignCursorIsRefused(t *testing.T) {
	other, err := PageOf(Paging{Limit: 1}, []string{"x", "y"}, itself)
	testenv.Must(t, err)
	for _, cursor := range []string{"!", "bm90IEpTT04", "e30", *other.NextCursor} {
		if page, err := PageOf(Paging{Limit: 1, Cursor: cursor}, []string{"a", "b"}, itself); !errors.Is(err, ErrBadCursor) || page.Items != nil {
			t.Errorf("%s: %v, %v", cursor, page.Items, err)
		}
	}
}
