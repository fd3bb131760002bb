package backup

import (
	"cmp"
	"path"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// pictureColumn holds a waiting picture's original, where no sweep of unused ones can take it.
const pictureColumn = "original"

// unless stores the row, or yields if a query finds what a person has done since.
func (a *arrival) unless(query string, args ...any) (fate, error) {
	if since, err := a.tx.Query(query, args...).Exists(); since || err != nil {
		return yielded, err
	}
	return a.store()
}

func keepPercent(a *arrival) (bool, error) {
	for _, exact := range []string{"position_seconds", "cfi", "cfi_position", "page"} {
		delete(a.Values, exact)
	}
	return true, nil
}

// moveToChapter puts a bookmark at the start of the one chapter that has the same name.
func moveToChapter(a *arrival) (bool, error) {
	var chapters int
	var file db.ID
	var start float64
	err := a.tx.Query(`
		SELECT count(*), c.asset_id, c.start_ms / 1000.0 FROM work_owned_assets o CROSS JOIN media_assets f ON f.id = o.asset_id
		CROSS JOIN media_asset_chapters c ON c.asset_id = f.id WHERE o.work_id = ? AND f.missing_since IS NULL AND folded(c.title) = folded(?)`,
		a.work.ID, db.OrNull(a.text("chapter_title"))).Scan(&chapters, &file, &start)
	a.set("asset_id", file)
	a.set("position_seconds", start)
	a.set("end_seconds", nil)
	return chapters == 1, err
}

// unalign lets a pack come back as any does that was made on another cut.
func unalign(a *arrival) (bool, error) {
	a.set("is_aligned", int64(0))
	return true, nil
}

func digestOfGoneFile(a *arrival) (bool, error) {
	a.set("work_id", a.work.ID)
	return true, nil
}

func attachSitting(a *arrival) (fate, error) {
	a.set("library_id", a.work.LibraryID)
	a.set("rating_age", int64(a.work.RatingAge))
	return a.store()
}

func attachListed(a *arrival) (fate, error) {
	return a.unless(`
		SELECT 1 FROM collection_items i CROSS JOIN collections c ON c.id = i.collection_id WHERE i.work_id = ? AND c.id = ? AND c.updated_at > ?`,
		a.work.ID, a.get("collection_id"), a.since)
}

func attachQueued(a *arrival) (fate, error) {
	return a.unless(`SELECT 1 FROM player_sessions WHERE profile_id = ? AND updated_at > ?`, a.get("profile_id"), a.since)
}

// attachClaim yields a lock to a later one on its field, and a chosen match's claim to a later choice.
func attachClaim(a *arrival) (fate, error) {
	overruled, err := a.tx.Query(`
		SELECT 1 FROM metadata_claims WHERE entity_id = ?1 AND created_at > ?2 AND created_at <> ?3
			AND iif(?4, is_user_lock AND field_key = ?5, NOT is_user_lock AND confidence >= ?6 AND origin_id = x'')`,
		a.work.ID, a.since, a.get("created_at"), a.flag("is_user_lock"), a.get("field_key"), metadata.Chosen).Exists()
	if overruled || err != nil {
		return yielded, err
	}
	return a.store()
}

// attachMatch makes the title due, so that a lookup fetches all that its match says.
func attachMatch(a *arrival) (fate, error) {
	if !a.work.ParentID.IsZero() {
		return yielded, nil
	}
	var generation int64
	_, err := a.tx.Query(`SELECT generation + 1 FROM identity_jobs WHERE work_id = ?`, a.work.ID).Find(&generation)
	if err != nil {
		return waits, err
	}
	a.set("generation", generation)
	a.set("wikidata_revision_id", nil)
	if a.text("outcome") != "kept_as_is" {
		a.set("next_retry_at", db.FormatTime(a.tx.Now))
	}
	return a.store()
}

func attachLink(a *arrival) (fate, error) {
	work, other := a.row.id("work_id"), a.row.id("other_work_id")
	spoken, err := a.tx.Query(`SELECT 1 FROM work_links WHERE work_id IN (?1, ?2) AND other_work_id IN (?1, ?2) AND is_locked`, work, other).Exists()
	if spoken || work == other || err != nil {
		return yielded, err
	}
	story.Link(a.tx, work, other, story.LinkType(a.text("link_type")))
	return attached, nil
}

// attachSeries prefers the shelf that the files have made, to one by a key that no lookup has brought yet.
func attachSeries(a *arrival) (f fate, err error) {
	if a.work.SeriesLocked {
		return yielded, nil
	}
	var series db.ID
	if name := (catalog.SeriesName{Key: a.text("series_key"), Title: a.text("series_title")}); name.Key != "" {
		for _, key := range []string{name.Key, catalog.SeriesCalled(name.Title, 0).Key} {
			if series.IsZero() && err == nil {
				series, err = catalog.FindSeries(a.tx, a.work.Type, key)
			}
		}
		if series.IsZero() && err == nil {
			series, err = a.Catalog.EnsureSeries(a.tx, a.work.Type, name)
		}
	}
	catalog.LockSeries(a.tx, &a.work, series)
	return attached, cmp.Or(err, a.Resolver.Move(a.tx, &a.work))
}

// attachPicture brings an upload back even if a person has chosen another picture since, whose choice stands.
func attachPicture(a *arrival) (fate, error) {
	offer := artwork.Offer{
		Slot: artwork.Slot(a.text("asset_type")), Source: artwork.Source(a.text("source")), Path: a.text("source_path"),
		ProviderID: a.text("provider_id"), URL: a.text("source_url"),
	}
	if offer.Source == artwork.Upload || offer.Source == artwork.Provider {
		contents, _ := a.get(pictureColumn).([]byte)
		if nameOfPicture(contents) != offer.Path {
			return purged, nil
		}
		if err := cmp.Or(safefile.WriteOwn(artwork.OriginalPath(a.Originals, offer.Path), contents), artwork.Add(a.tx, &a.work, offer)); err != nil {
			return waits, err
		}
	}
	if !a.flag("is_user_override") {
		return attached, nil
	}
	const inSlot = ` FROM entity_assets WHERE entity_id = ?1 AND asset_type = ?2`
	if chosen, err := a.tx.Query(`SELECT 1`+inSlot+` AND is_user_override`, a.work.ID, offer.Slot).Exists(); chosen || err != nil {
		return yielded, err
	}
	// A picture of the title's own may have been renamed with it.
	var picture db.ID
	found, err := a.tx.Query(`SELECT id`+inSlot+` AND source = ?3 ORDER BY source_path IS NOT ?4, substr(source_path, -length(?5)) IS NOT ?5, id`,
		a.work.ID, offer.Slot, offer.Source, offer.Path, path.Base(offer.Path)).Find(&picture)
	if !found {
		return waits, err
	}
	return attached, artwork.Prefer(a.tx, &a.work, offer.Slot, picture)
}
