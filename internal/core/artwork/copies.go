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
	"runtime"
	"strconv"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork/cover"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const jpegQuality = 86

// Size is how large a copy of a picture is.
type Size string

// The sizes.
const (
	Tiny   Size = "tiny"
	Small  Size = "small"
	Medium Size = "medium"
	Large  Size = "large"
	// Keepsake is not served. It is the copy that a person's history keeps.
	Keepsake Size = "keepsake"
)

// Pixels is the Size with that longer side, held between 16 and that of Large.
func Pixels(longEdge int) Size { return Size(strconv.Itoa(min(max(longEdge, 16), Large.longEdge()))) }

// longEdge is the most pixels along a copy's longer side. Nothing is enlarged.
func (s Size) longEdge() int {
	switch s {
	case Tiny:
		return 96
	case Keepsake:
		return 240
	case Small:
		return 320
	case Large:
		return 2160
	}
	if pixels, err := strconv.Atoi(string(s)); err == nil {
		return pixels
	}
	return 960
}

// Copies makes and keeps the sized copies of pictures.
type Copies struct {
	store          *db.Store
	dir, originals string
	reader         *mediafile.Reader
	log            *slog.Logger
	// making counts copies, and decoded counts pixels.
	making, decoded *semaphore.Weighted
}

// NewCopies returns Copies that are kept in dir, which may be emptied at any time.
// The originals of uploaded and fetched pictures are kept in originals, which may not.
func NewCopies(store *db.Store, dir, originals string, reader *mediafile.Reader, log *slog.Logger) *Copies {
	return &Copies{store, dir, originals, reader, log, semaphore.NewWeighted(int64(runtime.NumCPU())), semaphore.NewWeighted(pixelsAtOnce)}
}

// Copy is a picture at one size, as a JPEG.
type Copy struct {
	JPEG []byte
	// Permanent means that its id and size will never give other bytes. It is
	// false where the title is set in type, and for a stand-in.
	Permanent bool
	// InVault means that no browser may keep it.
	InVault bool
}

// picture is a row of entity_assets, with what a cover for its Work would show.
type picture struct {
	id       db.ID
	slot     Slot
	source   Source
	path     string
	workType catalog.Type
	design   cover.Design
	seconds  float64
	measured Measure
	inVault  bool
}

func (c *Copies) find(ctx context.Context, viewer *access.Viewer, id db.ID) (p picture, err error) {
	m := &p.measured
	err = viewer.Read(ctx).Query(`
		SELECT a.id, a.asset_type, a.source, a.source_path, w.work_type, w.title, w.creators ->> 0, w.duration_sec,
			a.width_px, a.height_px, a.primary_hex, a.secondary_hex, a.accent_hex,
			EXISTS (SELECT 1 FROM vault_libraries v WHERE v.library_id = w.library_id)
		FROM entity_assets a LEFT JOIN works w ON w.id = a.entity_id WHERE a.id = ?`, id).
		Scan(&p.id, &p.slot, &p.source, &p.path, &p.workType, &p.design.Title, &p.design.Creator, &p.seconds,
			&m.Width, &m.Height, &m.Palette.Primary, &m.Palette.Secondary, &m.Palette.Accent, &p.inVault)
	if errors.Is(err, db.ErrNoRows) {
		p.source, p.inVault = vaulted, true
		err = viewer.Read(ctx).Query(`SELECT id FROM vault_artwork WHERE id = ?`, id).Scan(&p.id)
	}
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

// loggable withholds what went wrong with a picture in the Vault, since that may quote its file.
func (p *picture) loggable(err error) any {
	if p.inVault {
		return "not recorded"
	}
	return err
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
	titled := fmt.Sprintf("%s-%08x", size, uint32(xxh3.HashString(p.design.Title+"\x00"+p.design.Creator)))
	variant := string(size)
	if p.typeset() {
		variant = titled
	}
	made, err := c.keptOrMade(ctx, c.path(p, variant), func() (image.Image, error) { return c.draw(ctx, viewer, p, size.longEdge()) })
	if err == nil || ctx.Err() != nil {
		return Copy{JPEG: made, Permanent: !p.typeset(), InVault: p.inVault}, err
	}
	// The stand-in is kept under another name, so the picture is tried again each
	// time, and appears when its drive or ffmpeg does.
	c.log.Debug("a generated cover stands in for a picture", "picture", p.id, "cause", p.loggable(err))
	made, err = c.keptOrMade(ctx, c.path(p, "stand-in-"+titled), func() (image.Image, error) { return cover.Draw(p.design, size.longEdge()), nil })
	return Copy{JPEG: made, InVault: p.inVault}, err
}

func (c *Copies) keptOrMade(ctx context.Context, path string, draw func() (image.Image, error)) ([]byte, error) {
	if kept, err := os.ReadFile(path); err == nil {
		return kept, nil
	}
	if err := c.making.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.making.Release(1)
	drawn, err := draw()
	if err != nil {
		return nil, err
	}
	made, err := encode(drawn)
	if err == nil {
		c.keep(path, made)
	}
	return made, err
}

func encode(picture image.Image) ([]byte, error) {
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: jpegQuality})
	return encoded.Bytes(), err
}
