package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	activitylog "github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// A change of what a folder is gives the folder to another library, and writes its plan, in one transaction.
// Any scan then takes each file across as it reads it. The job runs one, and says what is left.

// ChangeFolderKind is the kind of its operation.
const ChangeFolderKind operations.Kind = "change_folder_kind"

const clashReason = "Both it and the title that it would join have details or artwork of your own, so it was left where it was. " +
	"Clear those of one of them, or merge the two, and retry."

// Lookups is what a change of kind needs of whatever looks titles up.
type Lookups interface {
	// Drop forgets all that was looked up for a Work and its parts.
	Drop(tx *db.Tx, work *catalog.Entry) error
	// CheckAfresh begins a folder's first check again, or ends it if its kind is now a plain one.
	CheckAfresh(ctx context.Context, tx *db.Tx, folder library.Folder) error
}

// kindChange is the plan of a folder's latest change.
type kindChange struct {
	operation db.ID
	// dropped holds the top-level Works that this scan has already seen to.
	dropped map[db.ID]bool
}

// latestKindChange is nil for a folder that is of the kind that it was added as.
func latestKindChange(read db.Reader, folder library.Folder) (*kindChange, error) {
	change, target := kindChange{dropped: map[db.ID]bool{}}, db.ID{}
	found, err := read.Query(`SELECT operation_id, to_library_id FROM folder_kind_changes WHERE source_id = ? ORDER BY operation_id DESC`,
		folder.ID).Find(&change.operation, &target)
	if !found || target != folder.LibraryID {
		return nil, err
	}
	return &change, nil
}

// crossKinds readies the files of a title that are still in the folder's former library, or pins them there.
func (p *placing) crossKinds(title *titles.Title, joinedParent, joinedTop *catalog.Entry) error {
	var joined catalog.Entry
	var err error
	if joinedParent == nil || joinedParent.Stored() {
		joined, _, err = catalog.Find(p.tx, p.library, cmp.Or(joinedParent, &catalog.Entry{}).ID, title.Key)
	}
	joinedTop = cmp.Or(joinedTop, &joined)
	for _, holding := range title.Holdings {
		former := p.former[holding.File]
		if _, wasHere := p.before[holding.File.Name]; err == nil && wasHere && former != nil && !former.Pinned && holding.Hosts() {
			err = p.cross(former, &joined, joinedTop)
		}
	}
	for _, child := range title.Children {
		if err == nil {
			err = p.crossKinds(child, &joined, joinedTop)
		}
	}
	return err
}

func (p *placing) cross(file *catalog.KnownFile, joined, joinedTop *catalog.Entry) error {
	work, _, err := catalog.Get(p.tx, file.WorkID)
	if err != nil || work.LibraryID == p.library {
		return err
	}
	top := work
	for !top.ParentID.IsZero() && err == nil {
		top, _, err = catalog.Get(p.tx, top.ParentID)
	}
	clash, failure := bothEdited(p.tx, &work, joined)
	if !clash && failure == nil && top.ID != work.ID {
		clash, failure = bothEdited(p.tx, &top, joinedTop)
	}
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	change, here := p.folder.change, filing.Place{Folder: p.Folder.ID, Path: path.Join(p.Path, file.Name)}
	line := filing.Line{Asset: file.ID, From: here, To: here, Outcome: filing.KindChanged, Detail: "It was read afresh, as the folder's new kind."}
	if clash {
		file.Pinned, line.Outcome, line.Detail = true, filing.KindChangeRefused, clashReason
		catalog.PinFile(p.tx, file.ID, true)
	} else {
		err = p.dropLookups(&work, &top)
	}
	filing.Note(p.tx, change.operation, line)
	operations.Progress(p.tx, change.operation, int(p.folder.counts.done.Load()), int(p.folder.counts.found.Load()), "")
	return err
}

// dropLookups spares a title that has files in another folder too, and so stays what it was.
func (p *placing) dropLookups(work, top *catalog.Entry) error {
	for _, candidate := range []*catalog.Entry{top, work} {
		if p.folder.change.dropped[candidate.ID] {
			return nil
		}
		files, err := catalog.FilesUnder(p.tx, candidate.ID)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(files, func(f catalog.KnownFile) bool { return f.Folder != p.Folder.Path && !f.Missing }) {
			p.folder.change.dropped[candidate.ID] = true
			return p.lookups.Drop(p.tx, candidate)
		}
	}
	return nil
}

// bothEdited reports whether making one title of two could lose what a person did to either.
func bothEdited(read db.Reader, works ...*catalog.Entry) (bool, error) {
	for _, work := range slices.Backward(works) {
		if !work.Stored() {
			return false, nil
		}
		edits, err := metadata.EditsOf(read, work.ID)
		pictured, failure := read.Query(`SELECT 1 FROM entity_assets WHERE entity_id = ? AND (source = 'upload' OR is_user_override)`, work.ID).Exists()
		if err = cmp.Or(err, failure); err != nil || (len(edits) == 0 && !pictured) {
			return false, err
		}
	}
	return true, nil
}

// leftover is a file that a change has not taken across.
type leftover struct {
	id, directory db.ID
	path, problem string
	refused       bool
}

// leftovers leaves out the files that are not of the new kind, which are missing, and those that a person has placed since.
func leftovers(read db.Reader, folder library.Folder, operation db.ID) ([]leftover, error) {
	return db.Collect(read.Query(`
		SELECT a.id, d.id, iif(d.path = '.', '', d.path || '/') || a.file_name, l.outcome_reason, a.placement_locked
		FROM main.library_directories d CROSS JOIN main.media_assets a ON a.directory_id = d.id
		CROSS JOIN main.editions e ON e.id = a.edition_id CROSS JOIN main.works w ON w.id = e.work_id
		LEFT JOIN main.ingestion_log l ON l.directory_id = d.id AND l.file_name = a.file_name
		WHERE d.folder_id = ? AND a.missing_since IS NULL AND w.library_id <> ? AND (NOT a.placement_locked OR a.id IN (
			SELECT asset_id FROM main.folder_organise_log WHERE operation_id = ? AND outcome = 'kind_change_refused'))`,
		folder.ID, folder.LibraryID, operation),
		func(l *leftover) []any { return []any{&l.id, &l.directory, &l.path, &l.problem, &l.refused} })
}

// release has the next scan try a change's leftovers again.
func release(tx *db.Tx, folder library.Folder, operation db.ID) error {
	left, err := leftovers(tx, folder, operation)
	for _, file := range left {
		catalog.PinFile(tx, file.id, false)
		library.RereadDirectory(tx, file.directory)
	}
	return err
}

// RetryKindChange is the operation's Retry.
func (s *Scanner) RetryKindChange(ctx context.Context, tx *db.Tx, op operations.Operation) error {
	folder, err := library.FolderByID(tx, op.FolderID)
	if err != nil {
		return err
	}
	return errors.Join(release(tx, folder, op.ID), s.queueKindChange(ctx, tx, op.ID, folder.ID))
}

func (s *Scanner) queueKindChange(ctx context.Context, tx *db.Tx, operation, folder db.ID) error {
	return tx.WithoutScope(func() error {
		places, err := progress.Anchors(tx, folder)
		return cmp.Or(err, s.queue.Enqueue(ctx, tx, kindChangeJob{operation, folder, places}))
	})
}

type kindChangeJob struct {
	Operation db.ID `json:"operation"`
	Folder    db.ID `json:"folder"`
	// Places are noted before any file is regrouped, and put right once all have been.
	Places []progress.Anchor `json:"places,omitempty"`
}

func (kindChangeJob) Kind() string    { return "change_folder_kind" }
func (kindChangeJob) Lane() jobs.Lane { return jobs.Scanning }

func (s *Scanner) changeKind(ctx context.Context, job kindChangeJob) error {
	var begun bool
	err := s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		begun = operations.Begin(tx, job.Operation)
		return nil
	})
	if !begun || err != nil {
		return err
	}
	if _, err := s.Scan(ctx, job.Folder); err != nil {
		return err
	}
	return s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		folder, err := library.FolderByID(tx, job.Folder)
		switch {
		case errors.Is(err, db.ErrNoRows):
			operations.Finish(tx, job.Operation, "The folder has been removed from Alcove.")
			return nil
		case err != nil:
			return err
		case folder.Offline:
			operations.Fail(tx, job.Operation, "The folder's drive is not there. Its titles change when it is next scanned.")
			return nil
		}
		return errors.Join(progress.Reanchor(tx, job.Places), concludeKindChange(tx, folder, job.Operation), s.lookups.CheckAfresh(ctx, tx, folder))
	})
}

func concludeKindChange(tx *db.Tx, folder library.Folder, operation db.ID) error {
	left, err := leftovers(tx, folder, operation)
	for _, file := range left {
		reason := clashReason
		if !file.refused {
			reason = cmp.Or(file.problem, "It could not be read just now, or is still being written.")
			here := filing.Place{Folder: folder.ID, Path: file.path}
			filing.Note(tx, operation, filing.Line{Asset: file.id, From: here, To: here, Outcome: filing.Failed, Detail: reason})
		}
		operations.Flag(tx, operation, operations.FlaggedFile{Path: filepath.Join(folder.Path, filepath.FromSlash(file.path)), Reason: reason, EntityID: file.id})
	}
	var changed int
	var name string
	var by db.ID
	failure := tx.Query(`
		SELECT (SELECT count(*) FROM folder_organise_log WHERE operation_id = c.operation_id AND outcome = 'kind_changed'), l.name, c.started_by_profile_id
		FROM folder_kind_changes c JOIN libraries l ON l.id = c.to_library_id WHERE c.operation_id = ?`, operation).Scan(&changed, &name, &by)
	summary := fmt.Sprintf("Files now in %s: %d.", name, changed)
	if len(left) > 0 {
		summary += fmt.Sprintf(" Left as they were: %d.", len(left))
	}
	operations.Finish(tx, operation, summary)
	activitylog.Record(tx, activitylog.Entry{
		Action: "FolderKindChanged", Category: activitylog.Changed, Headline: folder.Path, Detail: summary,
		EntityType: activitylog.Folder, EntityID: folder.ID, ProfileID: by,
	})
	library.DropUnused(tx)
	return cmp.Or(err, failure)
}
