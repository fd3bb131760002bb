package kosync_test

import (
	"os"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
)

func TestProgressReachesABookFromCopiesOfBeforeAndAfterItWasRetagged(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	file, first := book(t, "Tides", "first")
	a.Write("Tides.epub", file)
	a.Scan() // and the e-reader has it before any digest is taken
	a.Manage(a.Media)
	a.SwitchOnWriteBack()
	work, digests := a.Find("book", "Tides").ID, []string{first}
	for _, title := range []string{"High Tides", "Spring Tides"} {
		a.Edit(work, "title", title)
		a.WriteNow()
		retagged, err := os.ReadFile(a.Path("Tides.epub"))
		apptest.Must(t, err)
		digests = append(digests, digestOf(t, retagged))
	}
	scan(t, a)
	apptest.Equal(t, "the copies differ", digests[0] != digests[1] && digests[1] != digests[2], true)
	kobo := connect(t, a, a.Profile, "Kobo")
	for i, digest := range digests {
		position, _ := paragraph(i + 2)
		kobo.push(digest, position, float64(i+1)/4)
		apptest.Equal(t, "percent", placeIn(a.Client, work).Percent, float64(25*(i+1)))
	}
}
