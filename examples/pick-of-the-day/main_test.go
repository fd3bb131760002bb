package main

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/alcove-library/alcove/sdk"
)

// A plugin's logic is tested as ordinary Go, with a function that stands in for Alcove.
func TestNoTitleComesUpAgainUntilEveryOtherHas(t *testing.T) {
	var record sdk.Record
	var picked []string
	host := sdk.NewHost(t.Context(), func(name string, request []byte) []byte {
		switch name {
		case "media.list":
			return sdk.Answer(sdk.WorkPage{Items: []sdk.Work{{ID: "a"}, {ID: "b"}, {ID: "c"}}}, nil)
		case "records.get":
			return sdk.Answer(record, nil)
		case "records.put":
			return sdk.Answer(nil, json.Unmarshal(request, &record))
		case "display.show":
			var shown sdk.ShowRequest
			err := json.Unmarshal(request, &shown)
			picked = append(picked, shown.Contributions[0].WorkID)
			return sdk.Answer(nil, err)
		}
		return sdk.Answer(nil, nil)
	})
	for range 6 {
		if _, err := pickAtRandom(host, sdk.TaskRequest{Key: "pick"}); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(picked[:3])), []string{"a", "b", "c"}) || !slices.Equal(picked[:3], picked[3:]) {
		t.Errorf("it picked %v", picked)
	}
}
