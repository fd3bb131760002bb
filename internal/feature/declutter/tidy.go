package declutter

import (
	"cmp"
	"context"
	"path"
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
	State        string    `json:"state" enum:"running,completed,failed"`
	PlannedCount int       `json:"planned_count"`
	MovedCount   int       `json:"moved_count"`
	FailedCount  int       `json:"failed_count" doc:"Items that stay where they were."`
	StartedAt    time.Time `json:"started_at"`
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

func tidyable(read db.Reader, call *access.Call, id db.ID) error {
	s, err := view.SourceByID(read, id)
	switch {
	case err != nil:
	case !s.Space.ChangeableBy(call.Viewer):
		err = call.Meets(access.HouseholdAdministrators)
	case !s.Managed():
		err = problem.Conflict("This folder is linked, so Alcove never moves what is in it.")
	}
	return err
}

func previewTidy(ctx context.Context, call *access.Call, in *access.ByID) (p TidyPreview, err error) {
	read := call.Read(ctx)
	if err := tidyable(read, call, in.ID); err != nil {
		return p, err
	}
	all, err := strays(read, in.ID)
	p.MoveCount, p.Examples = len(all), []TidyExample{}
	for _, s := range all[:min(len(all), shownExamples)] {
		p.Examples = append(p.Examples, s.TidyExample)
	}
	var last TidyRun
	found, failure := read.Query(`SELECT state, planned_count, moved_count, failed_count, started_at FROM view_tidy_jobs WHERE source_id = ?`, in.ID).
		Find(&last.State, &last.PlannedCount, &last.MovedCount, &last.FailedCount, &last.StartedAt)
	if found {
		p.Last = &last
	}
	return p, cmp.Or(err, failure, read.Query(`SELECT count(*) > 0 FROM view_tidy_schedules WHERE source_id = ?`, in.ID).Scan(&p.Nightly))
}

func begin(tx *db.Tx, source db.ID, now time.Time) {
	tx.Exec(`
		INSERT INTO view_tidy_jobs (source_id, state, started_at) VALUES (?1, 'running', ?2)
		ON CONFLICT DO UPDATE SET state = 'running', planned_count = 0, moved_count = 0, failed_count = 0, started_at = ?2 WHERE state <> 'running'`, source, now)
}

func (d *Declutter) startTidy(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if err := tidyable(tx, call, in.ID); err != nil {
			return err
		}
		begin(tx, in.ID, tx.Now)
		return d.Queue.Enqueue(ctx, tx, TidyJob{})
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
		if err := tidyable(tx, call, in.ID); err != nil {
			return err
		}
		tx.Exec(`DELETE FROM view_tidy_schedules WHERE source_id = ?`, in.ID)
		tx.Exec(`INSERT INTO view_tidy_schedules SELECT ? WHERE ?`, in.ID, in.Body.Nightly)
		return nil
	})
}

// Tidy does TidyJob's work, as at a time.
func (d *Declutter) Tidy(ctx context.Context, now time.Time) error {
	sources, err := db.Column[db.ID](d.Store.Read(ctx).Query(`
		SELECT source_id FROM view_tidy_jobs WHERE state = 'running'
		UNION SELECT source_id FROM view_tidy_schedules s
		WHERE ? AND NOT EXISTS (SELECT 1 FROM view_tidy_jobs WHERE source_id = s.source_id AND started_at > ?)`, now.Hour() == nightHour, now.Add(-2*time.Hour)))
	for _, source := range sources {
		err = cmp.Or(err, problem.Cause(d.tidySource(ctx, source, now)))
	}
	return err
}

func (d *Declutter) tidySource(ctx context.Context, id db.ID, now time.Time) error {
	source, err := view.SourceByID(d.Store.Read(ctx), id)
	all, failure := strays(d.Store.Read(ctx), id)
	err = cmp.Or(err, failure, d.journal(ctx, func(tx *db.Tx) error {
		begin(tx, id, now)
		tx.Exec(`UPDATE view_tidy_jobs SET planned_count = moved_count + ? WHERE source_id = ?`, len(all), id)
		return nil
	}))
	if err != nil {
		return err
	}
	left := 0
	for _, s := range all {
		if d.hold(ctx, func() error { return d.refile(ctx, source, s) }) != nil {
			left++
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return d.journal(ctx, func(tx *db.Tx) error {
		tx.Exec(`UPDATE view_tidy_jobs SET state = iif(?2 > 0, 'failed', 'completed'), failed_count = ?2 WHERE source_id = ?1`, id, left)
		view.Announce(tx, source.Space.ID)
		return nil
	})
}
