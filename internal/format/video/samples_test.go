package video

import (
	"testing"

	"github.com/alcove-library/alcove/internal/format/av/avtest"
)

var reader = avtest.Reader{Read: Read, Cover: Cover}

func TestThirdPartySamples(t *testing.T) {
	reader.CheckSamples(t, "movies", "tv")
}
