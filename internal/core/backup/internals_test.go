package backup

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// RunThrough is Run, with a clock that strikes at these times.
func (e *Engine) RunThrough(ctx context.Context, times ...time.Time) error {
	ctx, stop := context.WithCancel(ctx)
	ticks, ended := make(chan time.Time), make(chan error)
	go func() { ended <- e.run(ctx, ticks) }()
	// One more is taken only when the last has been seen to.
	for _, now := range append(times, time.Time{}) {
		ticks <- now
	}
	stop()
	return <-ended
}

// ColumnsThatWait lists, as TABLE.COLUMN, all that row_json may hold.
func (s Site) ColumnsThatWait(read db.Reader) (columns []string, err error) {
	all, err := s.readSchema(read)
	for _, t := range all.sorted() {
		if t.kept && (all.bound(t) || t.storyColumns != nil) {
			for _, name := range t.columnNames() {
				columns = append(columns, t.name+"."+name)
			}
		}
	}
	return columns, err
}
