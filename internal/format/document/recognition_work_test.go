package document

import (
	"image"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAWorkersWordsMustLieWithinTheTextAndThePage(t *testing.T) {
	testenv.Must(t, Recognition{Text: "Dues", Words: []Word{{0, 4, image.Rect(0, 0, BoxScale, 90)}}, Confidence: 100, Rotation: 90}.check())
	for what, read := range map[string]Recognition{
		"a word past the text": {Text: "Dues", Words: []Word{{Start: 0, End: 5}}},
		"a word off the page":  {Text: "Dues", Words: []Word{{0, 4, image.Rect(0, 0, BoxScale+1, 90)}}},
		"an odd rotation":      {Rotation: 45},
		"too much confidence":  {Confidence: 101},
	} {
		if read.check() == nil {
			t.Errorf("%s was accepted", what)
		}
	}
}
