package scan

import (
	"context"
	"path"
	"slices"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// dropExcluded takes the excluded files out of a listing before it is digested, so that adding one back changes the digest.
func (l *listing) dropExcluded() {
	f := l.folder
	if len(f.excluded) == 0 {
		return
	}
	l.Media = slices.DeleteFunc(l.Media, func(entry titles.Entry) bool {
		e, found := f.excluded[path.Join(l.Path, entry.Name)]
		if !found || (e.Size == entry.Size && e.ModifiedNS == entry.ModifiedNS) {
			return found
		}
		same := false
		if e.Size == entry.Size && e.SHA256 != "" {
			now, err := f.sha256(e.Path)
			if err != nil {
				return true // the next scan will tell
			}
			same = now == e.SHA256
		}
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.revisions = append(f.revisions, func(tx *db.Tx) error {
			// The file that took its place may have been deleted in its turn since.
			if stands, err := library.Excluded(tx, f.ID, e.Path, e.Size, e.ModifiedNS); !stands {
				return err
			}
			if e.ModifiedNS = entry.ModifiedNS; same {
				library.Recognise(tx, e)
			} else {
				library.Include(tx, f.ID, e.Path)
			}
			return nil
		})
		return same
	})
}

func (f *folderScan) sha256(path string) (string, error) {
	file, _, err := library.OpenIn(f.root, path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest, err := safefile.DigestOf(file)
	return digest.SHA256, err
}

// reviseExclusions stores what the survey learned of excluded files that had been touched or replaced.
func (r *run) reviseExclusions(ctx context.Context, f *folderScan) error {
	return writeEach(ctx, r.store, f.revisions, func(tx *db.Tx, revise step) error { return revise(tx) })
}

// deletedMeanwhile reports whether one of a title's files has been excluded since the scan began. Any other is left to the next scan.
func (p *placing) deletedMeanwhile(title *titles.Title) (bool, error) {
	if p.outcome.isNew {
		return false, nil
	}
	for _, file := range title.Files() {
		if excluded, err := library.Excluded(p.tx, p.Folder.ID, path.Join(p.Path, file.Name), file.Size, file.ModifiedNS); excluded || err != nil {
			return excluded, err
		}
	}
	return false, nil
}
