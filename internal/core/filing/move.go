package filing

import (
	"cmp"
	"path"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// Place is a path, with slashes, within a library folder or else within the Import folder.
type Place struct {
	Folder db.ID
	// Outside is the Import folder's absolute path, when Folder is zero.
	Outside string
	Path    string
}

// At returns another path of the same folder.
func (p Place) At(path string) Place {
	p.Path = path
	return p
}

func (p Place) dir() Place { return p.At(path.Dir(p.Path)) }

// Action is what is done on disk.
type Action string

// The actions. None replaces a file.
const (
	// Rename moves a file, on one drive or across two. It is what the empty Action means in a Move.
	Rename Action = "rename"
	// Copy leaves the original, whose folder may be read-only. The library then points at the copy.
	Copy Action = "copy"
	// Discard removes From, once it has been found to have the same SHA-256 as To.
	Discard Action = "discard"

	makeFolder   Action = "make_folder"
	removeFolder Action = "remove_folder"
)

// Move is a change to one file, and to its sidecars with it or not at all.
type Move struct {
	From, To Place
	// Asset is the file's row, which follows it. It is zero for a file that the library is not to follow.
	Asset    db.ID
	Action   Action
	Sidecars []Sidecar
	// Outcome is what success is called, if not by the Action's usual word.
	Outcome Outcome
	Detail  string
	// Merging lets a merge move the originals that it has protected.
	Merging bool
}

// Sidecar is a file that travels with another, by its paths within the same two folders.
type Sidecar struct {
	From, To string
	// Action is the Move's own, when empty.
	Action Action
}

// group is a file's line and then those of its sidecars.
type group []*Line

func (m Move) lines(operation db.ID) group {
	action := cmp.Or(m.Action, Rename)
	lead := Line{
		Operation: operation, Asset: m.Asset, Action: action, From: m.From, To: m.To, Detail: m.Detail, Merging: m.Merging,
		Intended: cmp.Or(m.Outcome, map[Action]Outcome{Rename: Moved, Copy: Copied, Discard: DuplicateRemoved}[action]),
	}
	g := group{&lead}
	for _, sidecar := range m.Sidecars {
		l := lead
		l.Action, l.From.Path, l.To.Path, l.Detail = cmp.Or(sidecar.Action, action), sidecar.From, sidecar.To, ""
		switch {
		case l.Action == Rename:
			l.Intended = SidecarMoved
		case l.Action == Discard:
			l.Intended = DuplicateRemoved
		case action == Copy:
			l.Intended = SidecarCopied
		default:
			l.Intended = SidecarShared
		}
		g = append(g, &l)
	}
	return g
}

func (g group) store(tx *db.Tx) {
	for i, l := range g {
		if i > 0 {
			l.Lead = g[0].ID
		}
		l.store(tx)
	}
}

func (g group) mark(outcome Outcome) {
	for _, l := range g {
		l.Outcome = outcome
	}
}

// grouped joins lines, in the order in which they were written, to their leads.
func grouped(lines []Line) (groups []group) {
	for i := range lines {
		if last := len(groups) - 1; last >= 0 && lines[i].Lead == groups[last][0].ID {
			groups[last] = append(groups[last], &lines[i])
		} else {
			groups = append(groups, group{&lines[i]})
		}
	}
	return groups
}

// reversed returns the line that takes this one back.
func (l *Line) reversed() *Line {
	back := &Line{Asset: l.Asset, Action: Rename, From: l.To, To: l.From, Intended: PutBack, Merging: l.Merging}
	switch l.Action {
	case Copy:
		back.Action = Discard
	case Discard:
		back.Action, back.Stamp = Copy, l.Stamp
	default:
	}
	return back
}
