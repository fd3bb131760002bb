package writeback

import (
	"bytes"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/format/tagwrite"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

const (
	errNoSidecar    tagwrite.Refusal = "No sidecar can describe this file alone."
	errTheirSidecar tagwrite.Refusal = "The description beside it is not Alcove's, so that is left as it is."
)

// sidecarsOf returns the names that a sidecar of a file might be given: two of its own, and two of its directory's.
func sidecarsOf(file string) (nfo, opf, comicInfo, metadata string) {
	stem := strings.TrimSuffix(file, path.Ext(file))
	return stem + ".nfo", stem + ".opf", path.Join(path.Dir(file), "ComicInfo.xml"), path.Join(path.Dir(file), "metadata.opf")
}

// description is a sidecar that is yet to be written.
type description struct {
	name     string
	contents []byte
	// outranks names the sidecar of a whole directory, in whose place this would be read.
	outranks string
}

func (w *writing) describe() (d description, err error) {
	s, values := w.subject, w.subject.all()
	nfo, opf, comicInfo, metadata := sidecarsOf(w.path)
	_, _, isDisc := filename.DiscFolder(path.Base(w.Directory))
	hasDirectory := s.aloneInDirectory && w.Directory != "."
	switch {
	case s.shared:
	case s.work.Type == catalog.Movie || s.work.Type == catalog.Video:
		return description{nfo, tagwrite.NFO(sidecar.Movie, values), "movie.nfo"}, nil
	case s.work.Type == catalog.Episode:
		return description{name: nfo, contents: tagwrite.NFO(sidecar.Episode, values)}, nil
	case s.work.Type == catalog.Track && !titles.ReachesDown(path.Base(nfo)): // album.wav must not take album.nfo
		return description{name: nfo, contents: tagwrite.NFO(sidecar.Song, values)}, nil
	case s.work.Type == catalog.Audiobook:
		if values[tagwrite.Position] = values[tagwrite.SeriesPosition]; s.parts > 1 && hasDirectory && !isDisc {
			return description{name: metadata, contents: tagwrite.OPF(values)}, nil
		}
		return description{opf, tagwrite.OPF(values), "metadata.opf"}, nil
	case s.work.Type == catalog.Comic && hasDirectory:
		return description{name: comicInfo, contents: tagwrite.ComicInfo(values)}, nil
	case s.work.Type == catalog.Book || s.work.Type == catalog.Comic:
		return description{opf, tagwrite.OPF(values), "metadata.opf"}, nil
	}
	return d, errNoSidecar
}

// writeSidecar replaces only one that Alcove wrote and nobody has touched, and hides no other behind a new one.
func (w *writing) writeSidecar(ctx context.Context) (changed bool, err error) {
	d, err := w.describe()
	if err != nil {
		return false, err
	}
	present, err := w.namesake(d)
	if err != nil {
		return false, err
	}
	digest, _ := safefile.DigestOf(bytes.NewReader(d.contents)) // memory is always read
	var draft *safefile.Redraft
	if changed = true; present != "" {
		if draft, changed, err = w.redraftSidecar(ctx, present, d.contents); err != nil {
			return false, err
		}
	}
	err = w.Store.Write(ctx, "", func(tx *db.Tx) error {
		tx.Exec(`INSERT OR IGNORE INTO file_written_sidecars SELECT id, ? FROM media_assets WHERE id = ?`, digest.SHA256, w.ID)
		return nil
	})
	switch {
	case err != nil:
		return false, ofStore(err)
	case present == "":
		err = w.permit.Put(d.name, bytes.NewReader(d.contents), digest)
	case changed:
		err = draft.Swap()
	}
	if err != nil {
		return false, err
	}
	return changed, ofStore(w.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM file_written_sidecars WHERE asset_id = ? AND sha256 <> ?`, w.ID, digest.SHA256)
		tx.Exec(`UPDATE media_file_write_intents SET completed_at = ? WHERE asset_id = ? AND ?`, tx.Now, w.ID, changed)
		return nil
	}))
}

// namesake returns the sidecar's own name if something has it, and refuses where another would be outranked.
func (w *writing) namesake(d description) (present string, err error) {
	directories := []string{w.Directory}
	if _, _, isDisc := filename.DiscFolder(path.Base(w.Directory)); isDisc {
		directories = append(directories, path.Dir(w.Directory))
	}
	for _, directory := range directories {
		entries, err := library.ReadDir(w.root, directory)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			// One whose name differs only in case is taken for someone else's.
			if name := path.Join(directory, entry.Name()); name == d.name && entry.Type().IsRegular() {
				present = name
			} else if strings.EqualFold(name, d.name) || strings.EqualFold(entry.Name(), d.outranks) {
				return "", errTheirSidecar
			}
		}
	}
	return present, nil
}

func (w *writing) redraftSidecar(ctx context.Context, name string, contents []byte) (draft *safefile.Redraft, differs bool, err error) {
	file, info, err := library.OpenIn(w.root, name)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	if info.Size() > format.MaxDocumentBytes {
		return nil, false, errTheirSidecar
	}
	old, err := io.ReadAll(file)
	if err != nil || slices.Equal(old, contents) {
		return nil, false, err
	}
	if own, err := (written{w.Store.Read(ctx)}).OwnsSidecar(old); err != nil {
		return nil, false, ofStore(err)
	} else if !own {
		return nil, false, errTheirSidecar
	}
	draft, err = w.permit.Redraft(name, info,
		func(to io.Writer) error { _, err := to.Write(contents); return err },
		func(io.ReaderAt, int64) error { return nil }) // Redraft has compared it with what was written
	return draft, true, err
}
