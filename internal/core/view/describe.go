package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/format/places"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// describe stores what an item's files say. What a person has set stays.
func (r *run) describe(tx *db.Tx, one *reading) {
	f := &one.facts
	has := func(role photo.Role) bool {
		return slices.ContainsFunc(one.Files, func(m photo.Member) bool { return m.Role == role })
	}
	_, offset := f.Taken.Time.Zone()
	tx.Exec(`
		INSERT INTO local_items (id, space_id, media_kind, content_kind, added_by_profile_id, primary_file_name, primary_mime_type, version,
			width_px, height_px, duration_sec, has_motion, has_raw, problem, updated_at, created_at,
			captured_at, captured_offset, captured_day, captured_source, offset_assumed, favorite, archived_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?15, ?16, ?17, ?18, ?19, ?20, ?21, iif(?22, ?15, NULL))
		ON CONFLICT (id) DO UPDATE SET media_kind = ?3, content_kind = ?4, primary_file_name = ?6, primary_mime_type = ?7, version = ?8,
			width_px = ?9, height_px = ?10, duration_sec = ?11, has_motion = ?12, has_raw = ?13, problem = ?14, waiting_for_tool = false, updated_at = ?15,
			placeholder = iif(version = ?8, placeholder, NULL)`,
		one.item, r.Space.ID, one.mediaKind(), one.kind, r.AddedBy,
		strings.ToValidUTF8(one.Files[0].Name, "\uFFFD"), cmp.Or(f.MIMEType, "application/octet-stream"), one.samples[0],
		f.Width, f.Height, db.OrNull(f.DurationSeconds), f.Motion.Length > 0 || has(photo.LiveVideo), f.Raw || has(photo.Raw), db.OrNull(one.problem), tx.Now,
		db.FormatTime(f.Taken.Time), offset/60, f.Taken.Time.Format(time.DateOnly), f.Taken.Source, f.Taken.Zone == photo.ZoneAssumed, f.Favorite, f.Archived)
	// A file's time changes when it is copied or moved, so the first that was seen is the best.
	if !one.isNew {
		tx.Exec(`
			UPDATE local_items SET captured_at = ?2, captured_offset = ?3, captured_day = ?4, captured_source = ?5, offset_assumed = ?6
			WHERE id = ?1 AND captured_source <> 'person' AND ?5 <> 'file_time'`,
			one.item, db.FormatTime(f.Taken.Time), offset/60, f.Taken.Time.Format(time.DateOnly), f.Taken.Source, f.Taken.Zone == photo.ZoneAssumed)
		tx.Exec(`DELETE FROM local_item_tag_links WHERE item_id = ? AND source = 'file'`, one.item)
		tx.Exec(`DELETE FROM local_item_annotations WHERE item_id = ? AND source = 'file'`, one.item)
	}
	var latitude, longitude, streams any
	var place places.Place
	if f.Position != nil {
		latitude, longitude = f.Position.Latitude, f.Position.Longitude
		place, _ = r.atlas.Find(f.Position.Latitude, f.Position.Longitude) // the open sea has no name
	}
	if f.IsVideo() {
		streams = db.JSON(f.Streams)
	}
	tx.Exec(`INSERT OR REPLACE INTO local_item_metadata VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		one.item, db.OrNull(f.Title), db.OrNull(f.Description), db.OrNull(cameraOf(f)), db.OrNull(f.Lens),
		db.OrNull(f.ExposureSeconds), db.OrNull(f.Aperture), db.OrNull(f.ISO), db.OrNull(f.FocalLengthMM),
		latitude, longitude, db.OrNull(place.Town), db.OrNull(place.Region), db.OrNull(place.Country),
		f.Container, streams, db.OrNull(f.Motion.Offset), db.OrNull(f.Motion.Length))
	for _, name := range f.Keywords {
		Tag(tx, one.item, name, FromFile)
	}
	for _, name := range f.People {
		NamePerson(tx, one.item, name, FromFile)
	}
}

func (one *reading) mediaKind() string {
	if one.kind == library.PersonalVideos {
		return "video"
	}
	return iif(IsDocument(library.Mixed, one.Files[0].Name), "document", "image")
}

// cameraOf puts the maker before a model that does not name it: "Apple iPhone 15", but "NIKON D750".
func cameraOf(f *photo.Facts) string {
	maker, _, _ := strings.Cut(f.Make, " ")
	if strings.Contains(strings.ToLower(f.Model), strings.ToLower(maker)) {
		return f.Model
	}
	return strings.TrimSpace(maker + " " + f.Model)
}

const anySourceInTimeline = `EXISTS (
	SELECT 1 FROM main.local_files f CROSS JOIN main.view_directories d ON d.id = f.directory_id CROSS JOIN main.view_sources s ON s.id = d.source_id
	WHERE f.item_id = local_items.id AND f.missing_since IS NULL AND s.in_timeline AND local_items.content_kind <> 'documents')`

// Settle brings an item into line with its files' rows, after they have changed. One that has none is forgotten.
func Settle(tx *db.Tx, item db.ID) {
	const primaries = `SELECT 1 FROM main.local_files WHERE item_id = ?1 AND +role = 'primary'`
	tx.Exec(`DELETE FROM local_files WHERE item_id = ?1 AND missing_since IS NOT NULL AND EXISTS (`+primaries+` AND missing_since IS NULL)`, item)
	tx.Exec(`DELETE FROM local_items WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM main.local_files WHERE item_id = ?1)`, item)
	tx.Exec(`
		UPDATE local_items SET in_timeline = `+anySourceInTimeline+`,
			missing_since = iif(EXISTS (`+primaries+` AND missing_since IS NULL), NULL, coalesce(missing_since, ?2))
		WHERE id = ?1`, item, tx.Now)
}
