package faults_test

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// state is what is on disk, and what the library says of it.
type state struct {
	disk image
	// files has the digest at each path.
	files map[string]string
	known []knownFile
	// readOnly tells of each folder of the library whether it is.
	readOnly map[string]bool
	// unfinished names the operations that have not come to a good end.
	unfinished []string
}

type knownFile struct {
	id                            db.ID
	folder, directory, name, kind string
	size                          int
	missing                       bool
	// places is where everyone is in its title.
	places string
}

func (f knownFile) path() string {
	return filepath.Join(f.folder, filepath.FromSlash(f.directory), f.name)
}

func (w *world) observe(a *app.App) state {
	s, read := state{disk: w.capture(false), readOnly: map[string]bool{}}, a.Store.Read(w.t.Context())
	s.files = w.files(s.disk)
	folders, err := library.Folders(read)
	apptest.Must(w.t, err)
	for _, folder := range folders {
		s.readOnly[folder.Path] = !folder.Managed
	}
	s.known, err = db.Collect(read.Query(`
		SELECT a.id, f.path, d.path, a.file_name, w.work_type, a.file_size_bytes, a.missing_since IS NOT NULL,
			(SELECT group_concat(p.display_name || ' at ' || u.percent, ', ' ORDER BY p.id)
				FROM user_states u JOIN profiles p ON p.id = u.profile_id WHERE u.work_id = w.id)
		FROM media_assets a JOIN editions e ON e.id = a.edition_id JOIN works w ON w.id = e.work_id
		JOIN library_directories d ON d.id = a.directory_id JOIN library_folders f ON f.id = d.folder_id ORDER BY 2, 3, 4`),
		func(f *knownFile) []any {
			return []any{&f.id, &f.folder, &f.directory, &f.name, &f.kind, &f.size, &f.missing, &f.places}
		})
	apptest.Must(w.t, err)
	s.unfinished, err = db.Column[string](read.Query(`
		SELECT concat_ws(' ', title, status, result_summary) FROM media_operations WHERE status NOT IN ('done', 'cancelled') ORDER BY title`))
	apptest.Must(w.t, err)
	return s
}

// expectation is what a scenario's rounds are held to.
type expectation struct {
	scenario
	// before is the world as the job found it, and after as it leaves it when nothing goes wrong.
	before, after state
}

// original returns the digest that some contents had before the job rewrote them.
func (x *expectation) original(digest string) string {
	for _, now := range x.after.known {
		for _, then := range x.before.known {
			if x.rewrites && now.id == then.id && x.after.files[now.path()] == digest {
				return x.before.files[then.path()]
			}
		}
	}
	return digest
}

// copies counts the files that hold each original's contents.
func (x *expectation) copies(files map[string]string) map[string]int {
	counts := map[string]int{}
	for _, digest := range files {
		counts[x.original(digest)]++
	}
	return counts
}

// lost must find nothing at any moment, even before recovery.
func (x *expectation) lost(files map[string]string) (faults []string) {
	now, intended := x.copies(files), x.copies(x.after.files)
	for path, digest := range x.before.files {
		if now[digest] == 0 && (!x.destroys || intended[digest] > 0) {
			faults = append(faults, "the contents of "+path+" are lost")
		}
	}
	return faults
}

// broken lists the invariants that do not hold once Alcove has recovered, whether or not the job got done.
func (x *expectation) broken(s state) []string {
	return slices.Concat(x.lost(s.files), x.surplus(s), x.misplaced(s), x.forgotten(s), x.trespassed(s))
}

func (x *expectation) surplus(s state) (faults []string) {
	now, then, intended := x.copies(s.files), x.copies(x.before.files), x.copies(x.after.files)
	for path, digest := range s.files {
		switch digest = x.original(digest); {
		case strings.HasPrefix(filepath.Base(path), ".alcove-"), then[digest] == 0 && (!x.rewrites || intended[digest] == 0):
			faults = append(faults, path+" is a stray")
		case then[digest] > 0 && now[digest] > then[digest] && (!x.duplicates || now[digest] > intended[digest]):
			faults = append(faults, path+" is doubled")
		}
	}
	return faults
}

// misplaced finds the files that are not where the library says, or are not what they were.
func (x *expectation) misplaced(s state) (faults []string) {
	for _, f := range s.known {
		if f.missing || s.files[f.path()] == "" || len(s.disk[f.path()].contents) != f.size {
			faults = append(faults, f.path()+" is not as the library says")
		}
		for _, then := range x.before.known {
			if then.id == f.id && x.before.files[then.path()] != x.original(s.files[f.path()]) {
				faults = append(faults, f.path()+" does not hold what "+then.path()+" did")
			}
		}
	}
	return faults
}

// forgotten follows each title by its file's contents, so one that is dropped and scanned anew is caught.
func (x *expectation) forgotten(s state) (faults []string) {
	places := func(of state) map[string][]string {
		byContents := map[string][]string{}
		for _, f := range of.known {
			digest := x.original(of.files[f.path()])
			byContents[digest] = append(byContents[digest], f.places)
		}
		return byContents
	}
	now, then := places(s), places(x.before)
	for _, f := range x.before.known {
		digest := x.before.files[f.path()]
		kept := slices.ContainsFunc(now[digest], func(place string) bool { return slices.Contains(then[digest], place) })
		if !kept && (!x.deletes || len(now[digest]) > 0) {
			faults = append(faults, fmt.Sprintf("the progress in %s was %q, and is %q", f.path(), f.places, now[digest]))
		}
	}
	return faults
}

// trespassed finds any change of a name, a byte or a time in a read-only folder.
func (x *expectation) trespassed(s state) (faults []string) {
	for _, path := range slices.Concat(slices.Collect(maps.Keys(x.before.disk)), slices.Collect(maps.Keys(s.disk))) {
		innermost := ""
		for folder := range x.before.readOnly {
			if strings.HasPrefix(path+string(filepath.Separator), folder+string(filepath.Separator)) && len(folder) > len(innermost) {
				innermost = folder
			}
		}
		then, now := x.before.disk[path].info, s.disk[path].info
		if x.before.readOnly[innermost] &&
			(then == nil || now == nil || x.before.files[path] != s.files[path] || (!now.IsDir() && !now.ModTime().Equal(then.ModTime()))) {
			faults = append(faults, path+" has changed in a read-only folder")
		}
	}
	return faults
}

// differences lists how a round's end is not that of the undisturbed run.
func (x *expectation) differences(s state) (faults []string) {
	got, want := s.lines(), x.after.lines()
	for _, line := range got {
		if !slices.Contains(want, line) {
			faults = append(faults, "it ends with "+line)
		}
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			faults = append(faults, "it ends without "+line)
		}
	}
	return faults
}

func (s state) lines() []string {
	lines := slices.Clone(s.unfinished)
	for path, digest := range s.files {
		lines = append(lines, "the file "+path+" "+digest)
	}
	for _, f := range s.known {
		lines = append(lines, "the "+f.kind+" "+f.path()+" with "+cmp.Or(f.places, "no progress"))
	}
	return lines
}
