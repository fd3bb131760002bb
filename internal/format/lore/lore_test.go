package lore

import (
	"errors"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

const invented = `{
"version": 1,
"universe": {"id": "tides", "name": "The Tidelands"},
"titles": [{"id": "ebb", "title": "Ebb", "types": ["book"]}, {"id": "run", "series": "Tern", "adapts": "ebb"}],
"entities": [
 {"id": "wren", "type": "character", "name": "Wren", "appears": [{"in": "ebb", "percent": 40}], "relations": [{"type": "father", "to": "finch"}]},
 {"id": "finch", "type": "character", "name": "Finch", "appears": [{"in": "run", "played_by": [{"name": "Tom Hale"}]}]}
]}`

func TestRead(t *testing.T) {
	for _, contents := range []string{invented, "\uFEFF" + strings.ReplaceAll(invented, "\n", "\r\n") + "\r\n", "\xff\xfe" + strings.Join(strings.Split(invented, ""), "\x00") + "\x00"} {
		file, err := Read([]byte(contents))
		testenv.Must(t, err)
		testenv.Equal(t, "the file", []any{file.Universe.Name, file.Titles[1].WholeSeries(), *file.Entities[0].Appears[0].Percent}, []any{"The Tidelands", true, 40.0})
	}
}

func TestAFaultIsNamed(t *testing.T) {
	for _, c := range [][3]string{
		{`"version": 1,`, `"version": 1`, "line 3 is not JSON"},
		{`"version": 1`, `"version": 2`, `"version" must be 1`},
		{`"percent": 40`, `"percent": "40"`, `on line 6, "entities.appears.percent" cannot be a JSON string`},
		{`"percent": 40`, `"precent": 40`, `unknown field "precent"`},
		{`"percent": 40`, `"percent": 140`, "not from 0 to 100"},
		{`"percent": 40`, `"season": 1`, `a "season" and an "episode"`},
		{`"id": "tides"`, `"id": "The Tides"`, `"universe" needs`},
		{`"id": "run"`, `"id": "ebb"`, `"ebb" is used twice`},
		{`"id": "finch"`, `"id": "wren"`, `"wren" is used twice`},
		{`"series": "Tern", `, ``, `the title "run" needs a "title" or a "series"`},
		{`["book"]`, `["novel"]`, `has the type "novel", which is not one of book,`},
		{`"in": "ebb"`, `"in": "flow"`, `the entity "wren" appears in "flow"`},
		{`"in": "ebb"`, `"in": "run"`, `not a whole series`},
		{`"to": "finch"`, `"to": "nobody"`, `is related to "nobody"`},
		{`"type": "father"`, `"type": "uncle"`, `has the type "uncle"`},
		{`"adapts": "ebb"`, `"adapts": "run"`, "cannot adapt itself"},
		{"\n]}", "", "ends before"},
		{"\n]}", "]}{}", "more after"},
	} {
		_, err := Read([]byte(strings.Replace(invented, c[0], c[1], 1)))
		if !errors.Is(err, format.ErrDamaged) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: %v, which does not say %s", c[1], err, c[2])
		}
	}
	_, err := Read(make([]byte, maxBytes+1))
	testenv.Equal(t, "over the limit", errors.Is(err, format.ErrOverLimit), true)
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(invented))
	f.Fuzz(func(t *testing.T, contents []byte) {
		file, err := Read(contents)
		if err != nil && !errors.Is(err, format.ErrDamaged) {
			t.Fatalf("an error that is not the file's: %v", err)
		}
		for _, entity := range file.Entities {
			if entity.Name == "" || len(entity.Appears) == 0 {
				t.Fatalf("%+v was let through", entity)
			}
		}
	})
}
