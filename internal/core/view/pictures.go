package view

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/photo/render"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// Size is how large a picture of an item is.
type Size string

// The sizes: 480, 2048 and 8192 pixels on the longer side, at most.
const (
	Small Size = "small"
	Large Size = "large"
	Full  Size = "full"
)

func (s Size) longEdge() int {
	switch s {
	case Large:
		return 2048
	case Full:
		return render.MaxLongEdge
	default:
		return 480
	}
}

const (
	// quietBeforeAhead is how long nobody must have been waiting for a picture before any is made ahead of need.
	quietBeforeAhead = 500 * time.Millisecond
	largeKeptFor     = 30 * 24 * time.Hour
	// draftKeptFor spares a picture that is being written.
	draftKeptFor = time.Hour
	mostAhead    = 64
)

// Pictures makes and keeps upright JPEGs of items, with no metadata in them.
type Pictures struct {
	// Documents draws their pages.
	Documents *document.Reader
	// Workers may be nil.
	Workers *offload.Pool

	store      *db.Store
	dir        string
	log        *slog.Logger
	thumbnails offload.Kind[int, render.Picture]
	making     *semaphore.Weighted
	// waiting counts the people's requests that are under way, and waitedAt is when the last ended.
	waiting, waitedAt atomic.Int64
}

// NewPictures returns Pictures that are kept in dir, which may be emptied at any time.
func NewPictures(store *db.Store, dir string, log *slog.Logger) *Pictures {
	return &Pictures{store: store, dir: dir, log: log, thumbnails: ThumbnailWork(render.New()), making: semaphore.NewWeighted(int64(runtime.NumCPU()))}
}

func (p *Pictures) path(item ViewItem, size Size) string {
	name := item.ID.String()
	return filepath.Join(p.dir, name[len(name)-2:], name+"-"+item.Version+"-"+string(size)+".jpg")
}

// Get returns a picture of an item that viewer has been shown, making it if need be. A request that is given up is not worked on.
func (p *Pictures) Get(ctx context.Context, viewer *access.Viewer, item ViewItem, size Size) ([]byte, error) {
	if kept, err := os.ReadFile(p.path(item, size)); err == nil {
		return kept, nil
	}
	defer p.Attend()()
	return p.make(ctx, viewer, item, size)
}

// Attend holds back what is made ahead of need, until a little after done is called.
func (p *Pictures) Attend() (done func()) {
	p.waiting.Add(1)
	return func() {
		p.waitedAt.Store(time.Now().UnixNano())
		p.waiting.Add(-1)
	}
}

func (p *Pictures) make(ctx context.Context, viewer *access.Viewer, item ViewItem, size Size) ([]byte, error) {
	if drawn, done := p.offer(ctx, viewer, item, size); done {
		return p.settle(ctx, item, size, drawn, nil)
	}
	if err := p.making.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer p.making.Release(1)
	file, err := openPrimary(ctx, viewer, item.ID)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	drawn, err := p.draw(ctx, viewer, item, file, size.longEdge())
	return p.settle(ctx, item, size, drawn, err)
}

// settle keeps what was drawn, or why nothing could be.
func (p *Pictures) settle(ctx context.Context, item ViewItem, size Size, drawn render.Picture, err error) ([]byte, error) {
	var reason string
	switch {
	case mediafile.FileAtFault(err), errors.Is(err, tools.ErrMissing):
		reason = fmt.Sprintf("It cannot be shown: %v.", err)
	case err != nil:
		return nil, problem.Cause(err) // without its path
	case size != Full:
		p.keep(p.path(item, size), drawn.JPEG)
	}
	if reason != item.Problem || (reason == "" && item.Placeholder == nil) {
		// A failure is dropped: a full disk must not keep a picture from being shown.
		_ = p.store.WriteBehind(ctx, func(tx *db.Tx) error {
			tx.Exec(`UPDATE local_items SET placeholder = iif(?2 IS NULL, ?1, NULL), problem = ?2, waiting_for_tool = ?3 WHERE id = ?4`,
				drawn.Placeholder, db.OrNull(reason), errors.Is(err, tools.ErrMissing), item.ID)
			return nil
		})
	}
	if reason != "" {
		return nil, problem.Invalid("%s", reason)
	}
	return drawn.JPEG, nil
}

// keep stores a picture. On a full disk it is simply made again next time.
func (p *Pictures) keep(path string, contents []byte) {
	if p.store.Full() {
		return
	}
	if err := safefile.WriteOwn(path, contents); err != nil {
		p.log.Warn("a thumbnail could not be kept", "cause", problem.Cause(err))
	}
}

// MakeAhead makes every thumbnail that nobody has asked for yet, the latest photo first. It gives way to whoever is looking.
// It makes one at a time, and one more for each that the workers can take.
func (p *Pictures) MakeAhead(ctx context.Context) error {
	viewer, after := access.Everything(p.store), place{At: "~"}
	var underWay sync.WaitGroup
	defer underWay.Wait()
	finished, busy := make(chan struct{}, mostAhead), 0
	for {
		read := viewer.Read(ctx)
		ids, err := db.Column[db.ID](read.Query(`
			SELECT id FROM local_items WHERE placeholder IS NULL AND problem IS NULL AND +missing_since IS NULL AND (captured_at, id) < (?, coalesce(?, x''))
			ORDER BY captured_at DESC, id DESC LIMIT 100`, after.At, after.ID))
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, id := range ids {
			for ; busy >= min(1+p.Workers.Slots(p.thumbnails.Terms), mostAhead); busy-- {
				<-finished
			}
			for (p.waiting.Load() > 0 || time.Since(time.Unix(0, p.waitedAt.Load())) < quietBeforeAhead) && ctx.Err() == nil {
				time.Sleep(quietBeforeAhead / 5)
			}
			item, err := Get(read, id)
			if err == nil {
				after = place{At: db.FormatTime(item.CapturedAt), ID: id}
			}
			if err == nil && item.Placeholder == nil {
				busy++
				underWay.Go(func() {
					defer func() { finished <- struct{}{} }()
					defer mediafile.SurvivePanic(new(error)) // no job runner stands behind this goroutine
					_, _ = p.make(ctx, viewer, item, Small)  // the item keeps its reason, and a drive that is away is tried next time
				})
			}
			if err != nil && !errors.Is(err, problem.ErrNotFound) {
				return err
			}
		}
	}
}

// Retry has the items that were waiting for a program tried again.
func Retry(tx *db.Tx) {
	tx.Exec(`UPDATE local_items SET problem = NULL, waiting_for_tool = false WHERE waiting_for_tool`)
}

// Forget deletes an item's kept pictures at once.
func (p *Pictures) Forget(item db.ID) {
	kept, _ := filepath.Glob(strings.TrimSuffix(p.path(ViewItem{ID: item, Version: "*"}, "*"), ".jpg")) // the pattern is well formed
	for _, path := range kept {
		_ = os.Remove(path) // Prune has another try
	}
}

// Prune deletes the pictures of files that have changed or gone, and large ones that are old. It returns the bytes that it freed.
func (p *Pictures) Prune(ctx context.Context) (int64, error) {
	return disk.Sweep(ctx, p.dir, func(path string, file fs.FileInfo) (bool, error) {
		var id db.ID
		name, age := file.Name(), time.Since(file.ModTime())
		if id.UnmarshalText([]byte(name[:min(len(name), len(id.String()))])) != nil || (filepath.Ext(name) != ".jpg" && age < draftKeptFor) {
			return false, nil
		}
		item, err := Get(p.store.Read(ctx), id)
		if errors.Is(err, problem.ErrNotFound) {
			return true, nil
		}
		return path != p.path(item, Small) && (age > largeKeptFor || path != p.path(item, Large)), err
	})
}
