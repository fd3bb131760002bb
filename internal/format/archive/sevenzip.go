package archive

import (
	"github.com/bodgit/sevenzip"

	"github.com/alcove-library/alcove/internal/format"
)

func (a *Archive) listSevenZip() error {
	reader, err := sevenzip.NewReader(a.file, a.file.Size())
	if err != nil {
		return err
	}
	if len(reader.File) > format.MaxArchiveEntries {
		return errTooManyEntries()
	}
	before := map[int]uint64{}
	for _, file := range reader.File {
		if !file.FileInfo().IsDir() {
			a.add(Entry{Name: file.Name, Size: file.UncompressedSize, open: solid(before[file.Stream], file.Open)})
			before[file.Stream] += min(file.UncompressedSize, maxSolidBytes+1)
		}
	}
	return nil
}
