package removal

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/sidecar"
)

// sidecarsOf returns the files of a directory that are named after those that go, and that nothing else has a use for.
func sidecarsOf(folder fs.FS, going []DeletedFile, entries []fs.DirEntry) (sidecars []DeletedFile) {
	var names []string
	sizes, leaves, leaving, staying := map[string]int64{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, file := range going {
		leaves[file.of.name], leaving[filing.StemKey(file.of.name)] = true, true
	}
	for _, entry := range entries {
		name := entry.Name()
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			names, sizes[name] = append(names, name), info.Size()
		}
		if !leaves[name] && mediafile.FamilyByName(name) != mediafile.NotMedia && !filing.Travels(name) {
			staying[filing.StemKey(name)] = true
		}
	}
	namesakes := filing.Namesakes(names)
	for _, file := range going {
		stem := filing.StemKey(file.of.name)
		for _, name := range namesakes[stem] {
			at := path.Join(file.of.directory, name)
			if !staying[stem] && !titles.ReachesDown(name) && !listsOthers(folder, at, sizes[name], leaving, staying) {
				sidecars = append(sidecars, DeletedFile{
					Path: filepath.Join(filepath.Dir(file.Path), name), SizeBytes: sizes[name], Fate: recycled,
					place: file.place.At(at), travelsWith: file.place.Path,
				})
			}
		}
		delete(namesakes, stem) // another format of the title must not take them a second time
	}
	return sidecars
}

// listsOthers reports whether a file is a cue sheet or a playlist that names more than
// the files that are leaving, by their stems. One that cannot be opened may do.
func listsOthers(folder fs.FS, name string, size int64, leaving, staying map[string]bool) bool {
	extension := mediafile.Extension(name)
	if !slices.Contains([]string{"cue", "m3u", "m3u8"}, extension) {
		return false
	}
	if size > format.MaxDocumentBytes {
		return true
	}
	if info, err := fs.Lstat(folder, name); err != nil || !info.Mode().IsRegular() { // a named pipe would wait for ever
		return true
	}
	contents, err := fs.ReadFile(folder, name)
	if err != nil {
		return true
	}
	stem := func(location string) string { return filing.StemKey(strings.ReplaceAll(location, `\`, "/")) }
	// What cannot be parsed serves nobody. A sheet often names a WAV that is long gone.
	if extension == "cue" {
		sheet, _ := sidecar.CUE(contents)
		return slices.ContainsFunc(sheet.Files, func(f sidecar.CueFile) bool { return staying[stem(f.Name)] })
	}
	playlist, _ := sidecar.M3U(contents)
	return slices.ContainsFunc(playlist.Entries, func(e sidecar.Entry) bool { return !leaving[stem(e.Location)] })
}
