package align

import (
	"testing"

	"github.com/alcove-library/alcove/internal/format/narration"
)

func TestAPanicFailsOnlyItsPair(t *testing.T) {
	if _, err := makeMap(t.Context(), nil, nil, pair{}, narration.Task{}); err == nil {
		t.Error("a map was made without a viewer")
	}
}
