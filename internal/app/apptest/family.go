package apptest

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/family"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// KeepFiles writes files into a managed source of a profile's, called Kept, and reads them.
func (a *Alcove) KeepFiles(profile db.ID, files map[string][]byte) (s view.Source) {
	a.t.Helper()
	a.Change(func(tx *db.Tx) (err error) {
		s, err = view.ManagedSource(tx, a.View.Root, "Kept", view.Source{Space: view.Space{ID: profile}, Name: "Kept", Kind: library.Mixed, InTimeline: true})
		return err
	})
	for name, contents := range files {
		a.Write(filepath.Join(s.Path, filepath.FromSlash(name)), contents)
	}
	_, err := a.View.Indexer.Index(a.t.Context(), s.ID)
	Must(a.t, err)
	return s
}

// ItemIDs returns those of some items.
func ItemIDs(items ...view.ViewItem) (ids []db.ID) {
	for _, item := range items {
		ids = append(ids, item.ID)
	}
	return ids
}

// Contribute offers items to the Shared Library.
func (c *Client) Contribute(items ...view.ViewItem) family.Contribution {
	c.t.Helper()
	return Ask[family.Contribution](c, http.StatusCreated, http.MethodPost, "view/contributions", Body{"item_ids": ItemIDs(items...), "idempotency_key": rand.Text()})
}

// Accept accepts a contribution, and leaves its transfer to be done.
func (c *Client) Accept(sent family.Contribution) {
	c.t.Helper()
	c.Act(http.MethodPost, "view/contributions/"+sent.ID.String()+"/decision", Body{"accept": true, "revision": sent.Revision})
}

// StockSharedLibrary has an administrator put one photo in their Shared Library, and leave another, which has a copy, waiting for review.
func (a *Alcove) StockSharedLibrary(admin *Client, word string) {
	a.t.Helper()
	twice := Photo(synth.Photo{})
	a.KeepFiles(admin.Profile, map[string][]byte{word + " given.jpg": Photo(synth.Photo{}), word + " offered.jpg": twice, "Again/" + word + " offered.jpg": twice})
	admin.Accept(admin.Contribute(admin.Photos("q=given")...))
	Must(a.t, a.Family.Transfer(a.t.Context()))
	admin.Contribute(admin.Photos("q=offered")...)
}

// FilesBelow returns every file below a folder, hidden ones too, by its path there, with Fingerprint.
func FilesBelow(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	Must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		contents, err := fs.ReadFile(os.DirFS(folder), name)
		files[name] = Fingerprint(contents)
		return err
	}))
	return files
}

// Fingerprint is short, and tells files apart.
func Fingerprint(contents []byte) string { return fmt.Sprintf("%.6x", sha256.Sum256(contents)) }

// StopAtEveryStep runs a round for each step that work takes on disk, and one in which it ends. In each, prepare
// sets the scene, the work is stopped as by a kill, the data folder is opened afresh, and check is called. It returns the steps.
func StopAtEveryStep(t *testing.T, prepare func(a *Alcove) (work, check func())) string {
	t.Helper()
	var steps []string
	armed, allowed := false, 0
	a := New(t, func(c *app.Config) {
		c.OnFileStep = func(name string) error {
			if !armed {
				return nil
			} else if allowed--; allowed >= 0 {
				return nil
			} else if allowed == -1 {
				steps = append(steps, name)
			}
			return errors.New("stopped")
		}
	})
	for round := 0; round == len(steps) && !t.Failed(); round++ {
		work, check := prepare(a)
		armed, allowed = true, round
		work()
		armed = false
		a.reopen()
		if check(); t.Failed() {
			t.Logf("it was stopped before the last of %q", steps)
		}
	}
	return strings.Join(steps, ", ")
}

// reopen is a restart, after which only the Owner's Client works.
func (a *Alcove) reopen() {
	a.t.Helper()
	Must(a.t, a.Close())
	reopened, err := app.Open(a.t.Context(), a.Config)
	Must(a.t, err)
	a.App = reopened
	a.handler, err = a.Handler(a.t.Context().Done())
	Must(a.t, err)
}
