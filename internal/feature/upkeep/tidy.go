package upkeep

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	// nightHour is by the server's clock.
	nightHour     = 3
	shownExamples = 50
)

// TidyPreview is what Tidy would do now.
type TidyPreview struct {
	MoveCount int           `json:"move_count" doc:"Items, each with all of its files."`
	Examples  []TidyExample `json:"examples" doc:"The first 50."`
	Nightly   bool          `json:"nightly"`
	Last      *TidyRun      `json:"last,omitempty"`
}

// TidyExample is one item's move, within its source.
type TidyExample struct {
	From string `json:"from"`
	To   string `json:"to" doc:"A folder. A name that is taken there gets a number."`
}

// TidyRun is how the latest Tidy stands.
type TidyRun struct {
	State       string    `json:"state" enum:"running,completed,failed"`
	MovedCount  int       `json:"moved_count"`
	FailedCount int       `json:"failed_count" doc:"Items that stay where they were."`
	StartedAt   time.Time `json:"started_at"`
}

type stray struct {
	item, file db.ID
	TidyExample
}

// strays lists a source's primary files that are not under their day.
func strays(read db.Reader, source db.ID) (all []stray, err error) {
	err = read.Query(`
		SELECT i.id, f.id, d.path, f.file_name, i.captured_day FROM main.view_directories d CROSS JOIN main.local_files f ON f.directory_id = d.id
		CROSS JOIN local_items i ON i.id = f.item_id
		WHERE d.source_id = ? AND +f.role = 'primary' AND f.missing_since IS NULL AND +i.state <> 'trashed' AND NOT `+view.BeingContributed+`
		ORDER BY d.path, f.file_name`, source).Each(func(row db.Row) error {
		var s stray
		var dir, name, day string
		err := row.Scan(&s.item, &s.file, &dir, &name, &day)
		taken, failure := time.Parse(time.DateOnly, day)
		if s.From, s.To = path.Join(dir, name), view.FilingFolder(taken); s.To != dir {
			all = append(all, s)
		}
		return cmp.Or(err, failure)
	})
	return all, err
}

func tidyable(read db.Reader, call *access.Call, id db.ID) (view.Source, error) {
	s, err := view.SourceByID(read, id)
	switch {
	case err != nil:
	case !s.Space.ChangeableBy(call.Viewer):
		err = call.Meets(access.HouseholdAdministrators)
	case !s.Managed():
		err = problem.Conflict("This folder is linked, so Alcove never moves what is in it.")
	}
	return s, err
}

func previewTidy(ctx context.Context, call *access.Call, in *access.ByID) (p TidyPreview, err error) {
	read := call.Read(ctx)
	if _, err := tidyable(read, call, in.ID); err != nil {
		return p, err
	}
	all, err := strays(read, in.ID)
	p.MoveCount, p.Examples = len(all), []TidyExample{}
	for _, s := range all[:min(len(all), shownExamples)] {
		p.Examples = append(p.Examples, s.TidyExample)
	}
	var last TidyRun
	found, failure := read.Query(`SELECT state, moved_count, failed_count, started_at FROM view_tidy_jobs WHERE source_id = ?`, in.ID).
		Find(&last.State, &last.MovedCount, &last.FailedCount, &last.StartedAt)
	if found {
		p.Last = &last
	}
	return p, cmp.Or(err, failure, read.Query(`SELECT count(*) > 0 FROM view_tidy_schedules WHERE source_id = ?`, in.ID).Scan(&p.Nightly))
}

func begin(tx *db.Tx, source db.ID, now time.Time) {
	tx.Exec(`
		INSERT INTO view_tidy_jobs (source_id, state, started_at) VALUES (?1, 'running', ?2)
		ON CONFLICT DO UPDATE SET state = 'running', moved_count = 0, failed_count = 0, started_at = ?2 WHERE state <> 'running'`, source, now)
}

func (u *Upkeep) startTidy(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if _, err := tidyable(tx, call, in.ID); err != nil {
			return err
		}
		begin(tx, in.ID, tx.Now)
		return u.Queue.Enqueue(ctx, tx, TidyJob{})
	})
}

// TidySchedule says when a source is tidied without being asked.
type TidySchedule struct {
	Nightly bool `json:"nightly"`
}

func scheduleTidy(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body TidySchedule
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if _, err := tidyable(tx, call, in.ID); err != nil {
			return err
		}
		tx.Exec(`DELETE FROM view_tidy_schedules WHERE source_id = ?`, in.ID)
		tx.Exec(`INSERT INTO view_tidy_schedules SELECT ? WHERE ?`, in.ID, in.Body.Nightly)
		return nil
	})
}

// Tidy does TidyJob's work, as at a time.
func (u *Upkeep) Tidy(ctx context.Context, now time.Time) error {
	sources, err := db.Column[db.ID](u.Store.Read(ctx).Query(`
		SELECT source_id FROM view_tidy_jobs WHERE state = 'running'
		UNION SELECT source_id FROM view_tidy_schedules s
		WHERE ? AND NOT EXISTS (SELECT 1 FROM view_tidy_jobs WHERE source_id = s.source_id AND started_at > ?)`, now.Hour() == nightHour, now.Add(-2*time.Hour)))
	for _, source := range sources {
		err = cmp.Or(err, problem.Cause(u.tidySource(ctx, source, now)))
	}
	return err
}

func (u *Upkeep) tidySource(ctx context.Context, id db.ID, now time.Time) error {
	source, err := view.SourceByID(u.Store.Read(ctx), id)
	all, failure := strays(u.Store.Read(ctx), id)
	err = cmp.Or(err, failure, u.journal(ctx, func(tx *db.Tx) error {
		begin(tx, id, now)
		return nil
	}))
	if err != nil {
		return err
	}
	left := 0
	for _, s := range all {
		if u.hold(ctx, func() error { return u.refile(ctx, source, s) }) != nil {
			left++
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return u.journal(ctx, func(tx *db.Tx) error {
		tx.Exec(`UPDATE view_tidy_jobs SET state = iif(?2 > 0, 'failed', 'completed'), failed_count = ?2 WHERE source_id = ?1`, id, left)
		view.Announce(tx, source.Space.ID)
		return nil
	})
}

// refile writes the moves of one primary file and its companions in the ledger, and makes them.
func (u *Upkeep) refile(ctx context.Context, source view.Source, s stray) error {
	// The ledger holds one item's plan at a time.
	if err := u.finishMoves(ctx); err != nil {
		return err
	}
	files, err := view.StoredFiles(u.Store.Read(ctx), s.item)
	sets := view.SetsOf(files)
	i := slices.IndexFunc(sets, func(set view.FileSet) bool { return set[0].ID == s.file })
	if i < 0 || sets[i][0].Dir == s.To { // it has gone, or been moved, since it was listed
		return err
	}
	set := sets[i]
	stem, err := view.UnusedStem(u.Root, path.Join(source.RelativePath, s.To), view.StemOf(set[0].Name))
	if err != nil {
		return err
	}
	var targets []string
	for _, f := range set {
		name := f.Name
		if ending, named := set.Ending(f); stem != view.StemOf(set[0].Name) {
			if name = stem + ending; !named { // it would lose this sidecar
				return fs.ErrExist
			}
		}
		_, err := f.Stat()
		if taken, failure := u.Root.Permit().Exists(path.Join(source.RelativePath, s.To, name)); taken || cmp.Or(err, failure) != nil {
			return cmp.Or(err, failure, fs.ErrExist)
		}
		targets = append(targets, path.Join(s.To, name))
	}
	err = u.journal(ctx, func(tx *db.Tx) error {
		for i, f := range set {
			tx.Exec(`INSERT INTO view_tidy_moves VALUES (?, ?, ?, ?, ?, 'planned')`, db.NewID(), source.ID, f.ID, path.Join(f.Dir, f.Name), targets[i])
		}
		return nil
	})
	if err != nil {
		return err
	}
	return u.finishMoves(ctx)
}

type move struct {
	id, source, file db.ID
	top, from, to    string
}

// finishMoves makes the moves that the ledger plans. If one of them cannot be made, it undoes the others, so that an item is never split.
func (u *Upkeep) finishMoves(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	moves, err := db.Collect(u.Store.Read(ctx).Query(`
		SELECT m.id, m.source_id, m.file_id, s.relative_path, m.from_path, m.to_path
		FROM view_tidy_moves m INDEXED BY view_tidy_moves_planned CROSS JOIN view_sources s ON s.id = m.source_id WHERE m.state = 'planned' ORDER BY +m.id`),
		func(m *move) []any { return []any{&m.id, &m.source, &m.file, &m.top, &m.from, &m.to} })
	if len(moves) == 0 {
		return err
	}
	permit := u.Root.Permit()
	for _, m := range moves {
		from, to := path.Join(m.top, m.from), path.Join(m.top, m.to)
		err := permit.Move(from, to)
		if errors.Is(err, fs.ErrNotExist) {
			if arrived, failure := permit.Exists(to); arrived {
				continue
			} else if failure != nil { // the drive is away, and the plan waits for it
				return failure
			}
		}
		if err != nil {
			return cmp.Or(u.undo(ctx, moves), err)
		}
	}
	for _, m := range moves {
		permit.RemoveEmptyFolders(path.Dir(path.Join(m.top, m.from)), m.top)
	}
	return u.journal(ctx, func(tx *db.Tx) (err error) {
		for _, m := range moves {
			err = cmp.Or(err, view.Relocate(tx, m.file, m.source, m.to))
			tx.Exec(`UPDATE view_tidy_moves SET state = 'moved' WHERE id = ?`, m.id)
		}
		tx.Exec(`UPDATE view_tidy_jobs SET moved_count = moved_count + 1 WHERE source_id = ?`, moves[0].source)
		return err
	})
}

func (u *Upkeep) undo(ctx context.Context, moves []move) error {
	for _, m := range moves {
		// One that never left is not there, or finds its own name taken.
		if err := u.Root.Permit().Move(path.Join(m.top, m.to), path.Join(m.top, m.from)); err != nil {
			if home, _ := u.Root.Permit().Exists(path.Join(m.top, m.from)); !home && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return u.journal(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM view_tidy_moves WHERE state = 'planned'`)
		return nil
	})
}
