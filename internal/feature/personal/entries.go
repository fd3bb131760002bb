package personal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// entry is a row of the history, as it begins.
type entry struct {
	id      db.ID
	kind    string
	work    shelf.Work
	sitting db.ID
	started time.Time
}

// addEntry takes a snapshot of the title, which the history shows whatever becomes of it.
func addEntry(tx *db.Tx, call *access.Call, e entry) (_ *entry, err error) {
	var music db.ID
	if e.work.Type == catalog.Track && e.kind != "my_list" {
		_, err = tx.Query(`
			SELECT iif(ended_at > ?2, music_session_id, NULL) FROM main.personal_activity
			WHERE profile_id = ?1 ORDER BY started_at DESC, id DESC LIMIT 1`, call.Profile.ID, e.started.Add(-sessionGap)).Find(&music)
		music = cmp.Or(music, db.NewID())
	}
	title, subtitle, parent := snapshot(e.work)
	e.id = db.NewID()
	tx.Exec(`
		INSERT INTO personal_activity (id, profile_id, kind, telemetry_session_id, music_session_id, started_at, ended_at,
			played_seconds, finished, device_name, work_id, library_id, rating_age, work_type, title, subtitle, parent_title, year)
		SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?6, 0, false, ?7, id, library_id, rating_age, work_type, ?9, ?10, ?11, nullif(year, 0)
		FROM works WHERE id = ?8`,
		e.id, call.Profile.ID, e.kind, e.sitting, music, e.started, call.Player(),
		e.work.ID, title, db.OrNull(subtitle), db.OrNull(parent))
	return &e, err
}

func snapshot(work shelf.Work) (title, subtitle, parent string) {
	switch {
	case work.Show != nil:
		return work.Show.Title, strings.TrimPrefix(work.EpisodeCode()+" · "+work.Title, " · "), ""
	case work.Parent != nil:
		parent = work.Parent.Title
	}
	return work.Title, strings.Join(work.Creators, ", "), parent
}

// keepCover copies a new entry's cover. The place is saved already, so a failure costs the picture alone.
func (p *Keeper) keepCover(ctx context.Context, call *access.Call, e *entry) {
	if e == nil {
		return
	}
	viewer := call.WithUnmatched()
	cover, err := p.pictures.Get(ctx, viewer, e.work.ArtworkID, artwork.Keepsake)
	if err == nil {
		key := fmt.Sprintf("%x", sha256.Sum256(cover.JPEG))
		err = viewer.Write(ctx, func(tx *db.Tx) error {
			if tx.Exec(`UPDATE personal_activity SET artwork_key = ? WHERE id = ?`, key, e.id) > 0 {
				tx.Exec(`INSERT OR IGNORE INTO personal_activity_artwork VALUES (?, ?, ?)`, key, cover.JPEG, tx.Now)
			}
			return nil
		})
	}
	if err != nil && ctx.Err() == nil {
		p.log.Warn("an entry of someone's history has no cover", "cause", err)
	}
}
