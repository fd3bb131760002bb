package artwork

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// path names a kept file. Its name begins with its picture's id.
func (c *Copies) path(p *picture, variant string) string {
	name := p.id.String()
	return filepath.Join(c.dir, name[len(name)-2:], name+"-"+variant+".jpg")
}

// keep stores a copy. On a full disk it is simply made again next time.
func (c *Copies) keep(path string, contents []byte) {
	if c.store.Full() {
		return
	}
	if err := safefile.WriteOwn(path, contents); err != nil {
		c.log.Warn("a picture could not be kept", "error", err)
	}
}

const (
	// unclaimedFor outlasts the moment between an original being written and its row.
	unclaimedFor = 24 * time.Hour
	rareKeptFor  = 30 * 24 * time.Hour
)

// Prune deletes the kept files of pictures that the store no longer has, and old copies
// of the sizes that lists do not show. It returns the bytes that it freed.
func (c *Copies) Prune(ctx context.Context) (int64, error) {
	copies, err := c.pruneCopies(ctx)
	originals, failure := c.pruneOriginals(ctx)
	return copies + originals, errors.Join(err, failure)
}

func (c *Copies) pruneOriginals(ctx context.Context) (int64, error) {
	return disk.Sweep(ctx, c.originals, func(_ string, file fs.FileInfo) (bool, error) {
		if time.Since(file.ModTime()) < unclaimedFor {
			return false, nil
		}
		wanted, err := c.store.Read(ctx).Query(`SELECT 1 FROM entity_assets WHERE source IN ('upload', 'provider') AND source_path = ?`, file.Name()).Exists()
		return !wanted, err
	})
}

func (c *Copies) pruneCopies(ctx context.Context) (int64, error) {
	return disk.Sweep(ctx, c.dir, func(_ string, file fs.FileInfo) (bool, error) {
		var id db.ID
		name, idLength := file.Name(), len(id.String())
		if len(name) <= idLength || id.UnmarshalText([]byte(name[:idLength])) != nil {
			return false, nil // not ours
		}
		// These stay, since they are all that a drive which is away has to show.
		listed := slices.ContainsFunc([]Size{Tiny, Small, Medium}, func(size Size) bool { return strings.HasPrefix(name[idLength+1:], string(size)) })
		if (!listed || filepath.Ext(name) != ".jpg") && time.Since(file.ModTime()) > rareKeptFor {
			return true, nil
		}
		wanted, err := c.store.Read(ctx).Query(`SELECT 1 FROM entity_assets WHERE id = ?1 UNION ALL SELECT 1 FROM vault_artwork WHERE id = ?1`, id).Exists()
		return !wanted, err
	})
}
