package artwork

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork/cover"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const jpegQuality = 86

// Size is one of the four sizes in which a picture is served.
type Size string

// The sizes.
const (
	Tiny   Size = "tiny"
	Small  Size = "small"
	Medium Size = "medium"
	Large  Size = "large"
)

// longEdge is the most pixels along a copy's longer side. Nothing is enlarged.
func (s Size) longEdge() int {
	switch s {
	case Tiny:
		return 96
	case Small:
		return 320
	case Large:
		return 2160
	default:
		return 960
	}
}

// Copies makes and keeps the sized copies of pictures.
type Copies struct {
	store  *db.Store
	dir    string
	reader *mediafile.Reader
	log    *slog.Logger
	making *semaphore.Weighted
}

// NewCopies returns Copies that are kept in dir, which may be emptied at any time.
func NewCopies(store *db.Store, dir string, reader *mediafile.Reader, log *slog.Logger) *Copies {
	return &Copies{store, dir, reader, log, semaphore.NewWeighted(int64(runtime.NumCPU()))}
}

// Copy is a picture at one size, as a JPEG.
type Copy struct {
	JPEG []byte
	// Permanent means that its id and size will never give other bytes. It is
	// false where the title is set in type, and for a stand-in.
	Permanent bool
	// standIn is a generated cover for a picture that cannot be had just now.
	standIn bool
}

// picture is a row of entity_assets, with what a cover for its Work would show.
type picture struct {
	id       db.ID
	slot     Slot
	source   Source
	workType catalog.Type
	design   cover.Design
	seconds  float64
	measured Measure
}

func (c *Copies) find(ctx context.Context, viewer *access.Viewer, id db.ID) (p picture, err error) {
	m := &p.measured
	err = viewer.Read(ctx).Query(`
		SELECT a.id, a.asset_type, a.source, w.work_type, w.title, w.creators ->> 0, w.duration_sec,
			a.width_px, a.height_px, a.primary_hex, a.secondary_hex, a.accent_hex
		FROM entity_assets a CROSS JOIN works w ON w.id = a.entity_id WHERE a.id = ?`, id).
		Scan(&p.id, &p.slot, &p.source, &p.workType, &p.design.Title, &p.design.Creator, &p.seconds,
			&m.Width, &m.Height, &m.Palette.Primary, &m.Palette.Secondary, &m.Palette.Accent)
	switch {
	case p.slot == Backdrop:
		p.design = cover.Design{Shape: cover.Wide}
	case p.workType == catalog.Episode || p.workType == catalog.Video:
		p.design.Shape = cover.Wide
	case p.workType == catalog.Album || p.workType == catalog.Track || p.workType == catalog.Audiobook:
		p.design.Shape = cover.Square
	}
	return p, err
}

// typeset reports whether the picture shows its Work's title, and so changes with it.
func (p *picture) typeset() bool {
	return p.source == Generated || (p.source == Frame && p.design.Shape != cover.Wide)
}

func (c *Copies) path(p *picture, variant string) string {
	name := p.id.String()
	return filepath.Join(c.dir, name[len(name)-2:], name+"-"+variant+".jpg")
}

// Get returns a copy of a picture that viewer sees, making it if need be.
func (c *Copies) Get(ctx context.Context, viewer *access.Viewer, id db.ID, size Size) (Copy, error) {
	p, err := c.find(ctx, viewer, id)
	if err != nil {
		return Copy{}, err
	}
	return c.copyOf(ctx, viewer, &p, size)
}

func (c *Copies) copyOf(ctx context.Context, viewer *access.Viewer, p *picture, size Size) (Copy, error) {
	variant := string(size)
	if p.typeset() {
		variant += fmt.Sprintf("-%08x", uint32(xxh3.HashString(p.design.Title+"\x00"+p.design.Creator)))
	}
	path := c.path(p, variant)
	if kept, err := os.ReadFile(path); err == nil {
		return Copy{JPEG: kept, Permanent: !p.typeset()}, nil
	}
	if err := c.making.Acquire(ctx, 1); err != nil {
		return Copy{}, err
	}
	defer c.making.Release(1)

	drawn, err := c.draw(ctx, viewer, p, size.longEdge())
	if ctx.Err() != nil {
		return Copy{}, ctx.Err()
	}
	made := Copy{Permanent: err == nil && !p.typeset(), standIn: err != nil}
	if made.standIn {
		c.log.Debug("a generated cover stands in for a picture", "picture", p.id, "cause", err)
		drawn = cover.Draw(p.design, size.longEdge())
	}
	if made.JPEG, err = encode(drawn); err == nil && !made.standIn {
		c.keep(path, made.JPEG)
	}
	return made, err
}

// keep stores a file whole or not at all. On a full disk it is simply made again next time.
func (c *Copies) keep(path string, contents []byte) {
	draft := path + "." + db.NewID().String()
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), writeSynced(draft, contents))
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // it may never have been made
		c.log.Warn("a picture could not be kept", "error", err)
	}
}

func writeSynced(path string, contents []byte) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = file.Write(contents)
	return errors.Join(err, file.Sync(), file.Close())
}

func encode(picture image.Image) ([]byte, error) {
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: jpegQuality})
	return encoded.Bytes(), err
}

// Measure is a picture's proportions and colours.
type Measure struct {
	Width   int     `json:"width" doc:"Of the small copy."`
	Height  int     `json:"height" doc:"Of the small copy."`
	Palette Palette `json:"palette"`
}

// Measure returns the proportions and palette of a picture that viewer sees.
func (c *Copies) Measure(ctx context.Context, viewer *access.Viewer, id db.ID) (Measure, error) {
	p, err := c.find(ctx, viewer, id)
	if err != nil || p.measured.Width > 0 {
		return p.measured, err
	}
	small, err := c.copyOf(ctx, viewer, &p, Small)
	if err != nil {
		return Measure{}, err
	}
	decoded, err := jpeg.Decode(bytes.NewReader(small.JPEG))
	if err != nil {
		return Measure{}, err
	}
	m := Measure{decoded.Bounds().Dx(), decoded.Bounds().Dy(), paletteOf(decoded)}
	if !small.Permanent {
		return m, nil
	}
	return m, c.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`UPDATE entity_assets SET width_px = ?, height_px = ?, primary_hex = ?, secondary_hex = ?, accent_hex = ? WHERE id = ?`,
			m.Width, m.Height, m.Palette.Primary, m.Palette.Secondary, m.Palette.Accent, id)
		return nil
	})
}
