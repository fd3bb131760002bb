// Package disk tells how much room a file system has, and clears Alcove's own folders of what is stale.
package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// Space is the room on one file system, in bytes.
type Space struct {
	// Free is what an ordinary user may still write.
	Free, Total int64
	// Volume is the same for two paths on one file system.
	Volume string
}

var errUnmeasured = errors.New("the file system does not tell its size")

// Measure returns the room on the file system that holds path.
func Measure(path string) (Space, error) {
	space, err := measure(path)
	if err == nil && space.Total <= 0 { // as some network mounts do
		err = errUnmeasured
	}
	return space, err
}

// Lacks reports whether the file system that holds path is known to have less room than that.
func Lacks(path string, bytes int64) bool {
	space, err := Measure(path)
	return err == nil && space.Free < bytes
}

// IsFull reports whether a write failed for lack of room, or of quota.
func IsFull(err error) bool {
	return slices.ContainsFunc(noRoom(), func(cause error) bool { return errors.Is(err, cause) })
}

// InWords gives a size to three figures, such as "4.21 GB".
func InWords(bytes int64) string {
	value, units := float64(bytes), []string{"bytes", "kB", "MB", "GB", "TB"}
	for value >= 999.5 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64) // it has just been written
	return strconv.FormatFloat(rounded, 'f', -1, 64) + " " + units[0]
}

// Sweep deletes the stale files below dir, which may be absent or emptied meanwhile, and returns their size.
// A file that cannot be deleted is left for the next time.
func Sweep(ctx context.Context, dir string, stale func(path string, file fs.FileInfo) (bool, error)) (freed int64, err error) {
	// With the separator, a dir that is a link to a larger drive is followed.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		var file fs.FileInfo
		if err == nil && entry.Type().IsRegular() {
			file, err = entry.Info()
		}
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		case file == nil || ctx.Err() != nil:
			return ctx.Err()
		}
		unwanted, err := stale(path, file)
		if unwanted && err == nil && os.Remove(path) == nil {
			freed += file.Size()
		}
		return err
	})
	return freed, err
}
