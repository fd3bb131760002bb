package kosync_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format/readertest"
)

func TestProgressReachesABookFromCopiesOfBeforeAndAfterItWasRetagged(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	// KOReader samples a file, so the description goes first, where it is sure to be seen.
	file := readertest.Zip(t, "mimetype", "application/epub+zip",
		"book.opf", `<package><metadata><title>Tides</title></metadata><manifest><item id="a" href="a.xhtml"/></manifest><spine><itemref idref="a"/></spine></package>`,
		"a.xhtml", "<html><body><p>Lamp.</p></body></html>")
	a.Write("Tides.epub", file)
	a.Scan() // and the e-reader has it before any digest is taken
	a.Manage(a.Media)
	a.SwitchOnWriteBack()
	work, digests := a.Find("book", "Tides").ID, []string{digestOf(t, file)}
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
		kobo.push(digest, fmt.Sprintf("/body/DocFragment[1]/body/p/text().%d", i), float64(i+1)/4)
		apptest.Equal(t, "percent", placeIn(a.Client, work).Percent, float64(25*(i+1)))
	}
}
