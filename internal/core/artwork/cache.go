package artwork

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// path names a kept file. Its name begins with its picture's id.
func (c *Copies) path(p *picture, variant string) string {
	name := p.id.String()
	return filepath.Join(c.dir, name[len(name)-2:], name+"-"+variant+".jpg")
}

// keep stores a copy. On a full disk it is simply made again next time.
func (c *Copies) keep(path string, contents []byte) {
	if err := safefile.WriteOwn(path, contents); err != nil {
		c.log.Warn("a picture could not be kept", "error", err)
	}
}

// Prune deletes the kept files of pictures that the store no longer has.
func (c *Copies) Prune(ctx context.Context) error {
	return errors.Join(c.pruneCopies(ctx), c.pruneOriginals(ctx))
}

// unclaimedFor outlasts the moment between an original being written and its row.
const unclaimedFor = 24 * time.Hour

func (c *Copies) pruneOriginals(ctx context.Context) error {
	return filepath.WalkDir(c.originals, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return unlessGone(err)
		}
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < unclaimedFor {
			return unlessGone(err)
		}
		wanted, err := c.store.Read(ctx).Query(`SELECT 1 FROM entity_assets WHERE source IN ('upload', 'provider') AND source_path = ?`, entry.Name()).Exists()
		if wanted || err != nil {
			return err
		}
		return unlessGone(os.Remove(path))
	})
}

func (c *Copies) pruneCopies(ctx context.Context) error {
	return filepath.WalkDir(c.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return unlessGone(err)
		}
		var id db.ID
		if name := entry.Name(); id.UnmarshalText([]byte(name[:min(len(name), len(id.String()))])) != nil {
			return nil // not ours
		}
		if wanted, err := c.store.Read(ctx).Query(`SELECT 1 FROM entity_assets WHERE id = ?1 UNION ALL SELECT 1 FROM vault_artwork WHERE id = ?1`, id).Exists(); wanted || err != nil {
			return err
		}
		return unlessGone(os.Remove(path))
	})
}

// unlessGone overlooks a missing file, since the folder may be emptied at any time.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
