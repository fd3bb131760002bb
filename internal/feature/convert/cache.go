package convert

import (
	"bytes"
	"cmp"
	"container/list"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/platform/disk"
)

// cache keeps pieces on disk up to a limit, dropping the one used longest ago.
// The folder is its only record, so it cannot disagree with one.
type cache struct {
	dir   string
	limit int64

	mutex sync.Mutex
	// byUse holds a kept for each piece, the most recently used at the back.
	byUse  list.List
	byName map[string]*list.Element
	total  int64
}

type kept struct {
	name string
	size int64
}

const (
	unfinishedPrefix = "unfinished-"
	// leavesFree is the room on its disk that the cache does not take.
	leavesFree    = 128 << 20
	unusedKeptFor = 30 * 24 * time.Hour
)

// opened is an open piece: a file, or bytes in memory.
type opened interface {
	io.ReadSeekCloser
	io.ReaderAt
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

// get returns the piece that key describes, made under turns if it is not kept.
// An open piece stays readable even if it is dropped.
func (c *cache) get(ctx context.Context, key string, turns *semaphore.Weighted, write func(io.Writer) error) (opened, error) {
	name := nameOf(key)
	if file := c.open(name); file != nil {
		return file, nil
	}
	if err := turns.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer turns.Release(1)
	if file := c.open(name); file != nil { // whoever had the turn before may have made it
		return file, nil
	}
	if os.MkdirAll(c.dir, 0o700) == nil && !disk.Lacks(c.dir, leavesFree) {
		file, err := c.makePiece(name, write)
		if _, onDisk := errors.AsType[*fs.PathError](err); !onDisk {
			return file, err
		}
	}
	// With nowhere to keep it, the film plays on, and the piece is made again when it is next wanted.
	var piece bytes.Buffer
	err := write(&piece)
	return inMemory{bytes.NewReader(piece.Bytes())}, err
}

func nameOf(key string) string { return fmt.Sprintf("%x", xxh3.HashString128(key).Bytes()) }

func (c *cache) has(key string) bool {
	file := c.open(nameOf(key))
	if file != nil {
		file.Close()
	}
	return file != nil
}

// prune drops the pieces that nobody has played for a month, and returns their size.
func (c *cache) prune() (freed int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.byName == nil {
		c.takeStock()
	}
	for name, entry := range c.byName {
		path := filepath.Join(c.dir, name)
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > unusedKeptFor && os.Remove(path) == nil {
			c.forget(entry)
			freed += info.Size()
		}
	}
	return freed
}

func (c *cache) makePiece(name string, write func(io.Writer) error) (*os.File, error) {
	unfinished, err := os.CreateTemp(c.dir, unfinishedPrefix)
	if err != nil {
		return nil, err
	}
	defer os.Remove(unfinished.Name())
	// Were ffmpeg handed the file itself, a full disk would look like a fault in the video.
	counted := &countingWriter{to: unfinished}
	err = write(counted)
	if err := cmp.Or(counted.err, err, unfinished.Close()); err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	path := filepath.Join(c.dir, name)
	if err := os.Rename(unfinished.Name(), path); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	c.add(kept{name, counted.written})
	return file, err
}

func (c *cache) open(name string) *os.File {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.byName == nil {
		c.takeStock()
	}
	entry, path := c.byName[name], filepath.Join(c.dir, name)
	if entry == nil {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		c.forget(entry)
		return nil
	}
	c.byUse.MoveToBack(entry)
	_ = os.Chtimes(path, time.Time{}, time.Now()) // only the order after a restart depends on it
	return file
}

// takeStock picks up what an earlier run left.
func (c *cache) takeStock() {
	c.byName = map[string]*list.Element{}
	entries, _ := os.ReadDir(c.dir) // there is no folder before the first piece
	var found []fs.FileInfo
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), unfinishedPrefix) {
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		} else if info, err := entry.Info(); err == nil {
			found = append(found, info)
		}
	}
	slices.SortFunc(found, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range found {
		c.add(kept{info.Name(), info.Size()})
	}
}

func (c *cache) add(piece kept) {
	if earlier := c.byName[piece.name]; earlier != nil {
		c.forget(earlier)
	}
	c.byName[piece.name] = c.byUse.PushBack(piece)
	c.total += piece.size
	for oldest := c.byUse.Front(); c.total > c.limit && oldest != nil; {
		next := oldest.Next()
		// Windows will not remove a piece that is being sent; its turn comes again.
		if err := os.Remove(filepath.Join(c.dir, oldest.Value.(kept).name)); err == nil || errors.Is(err, fs.ErrNotExist) {
			c.forget(oldest)
		}
		oldest = next
	}
}

func (c *cache) forget(entry *list.Element) {
	piece := c.byUse.Remove(entry).(kept)
	delete(c.byName, piece.name)
	c.total -= piece.size
}

// countingWriter remembers how much was written, and why no more could be.
type countingWriter struct {
	to      io.Writer
	written int64
	err     error
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	w.written, w.err = w.written+int64(n), cmp.Or(w.err, err)
	return n, err
}
