package align

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// mapped is a pair that has a map.
type mapped struct {
	pair
	id, book, audiobook, firstPart db.ID
}

const selectMapped = `
	SELECT j.id, j.asset_id, j.edition_id, b.work_id, r.work_id,
		(SELECT id FROM media_assets WHERE edition_id = r.id ORDER BY part_order, id LIMIT 1)
	FROM alignment_jobs j
	CROSS JOIN media_assets f ON f.id = j.asset_id CROSS JOIN editions b ON b.id = f.edition_id CROSS JOIN editions r ON r.id = j.edition_id
	WHERE j.method IS NOT NULL `

// ofWork lists the pairs of which the Work ?1 is a side.
const ofWork = `(
	SELECT x.id FROM main.editions e CROSS JOIN main.alignment_jobs x ON x.edition_id = e.id WHERE e.work_id = ?1
	UNION ALL SELECT x.id FROM main.editions e CROSS JOIN main.media_assets a ON a.edition_id = e.id
		CROSS JOIN main.alignment_jobs x ON x.asset_id = a.id WHERE e.work_id = ?1)`

func (m *mapped) fields() []any {
	return []any{&m.id, &m.file, &m.edition, &m.book, &m.audiobook, &m.firstPart}
}

// inUseFirst orders pairs by how many of their two editions hold the person's places.
const inUseFirst = `(
	SELECT count(*) FROM user_states s CROSS JOIN main.media_assets used ON used.id = s.asset_id
	WHERE s.work_id IN (b.work_id, r.work_id) AND (used.id = f.id OR used.edition_id = r.id)) DESC, r.sort_order, b.sort_order, j.id`

// mapsOf returns the maps of a book or an audiobook, that of the editions in use first. With a file, only those that it is in.
func mapsOf(read db.Reader, work db.ID, file *db.ID) ([]mapped, error) {
	return db.Collect(read.Query(selectMapped+`AND j.id IN `+ofWork+`
		AND (?2 IS NULL OR +j.asset_id = ?2 OR +j.edition_id = (SELECT edition_id FROM media_assets WHERE id = ?2))
		ORDER BY `+inUseFirst, work, file), (*mapped).fields)
}

func mapWithID(read db.Reader, id db.ID) (m mapped, err error) {
	if err := read.Query(`SELECT id FROM alignment_jobs WHERE id = ?`, id).Scan(&m.id); err != nil {
		return m, err
	}
	found, err := read.Query(selectMapped+`AND j.id = ?`, id).Find(m.fields()...)
	if !found && err == nil {
		err = problem.Conflict("This book and this audiobook are not in step.")
	}
	return m, err
}

func (m mapped) otherThan(work db.ID) db.ID {
	if work == m.book {
		return m.audiobook
	}
	return m.book
}

// Carry makes a person's new place in a book or an audiobook theirs in the other too. tx is scoped to them,
// so it touches nothing that they cannot see.
func Carry(tx *db.Tx, profile, work db.ID, before, saved progress.Progress) error {
	if reflect.DeepEqual(before, saved) {
		return nil // the report came too late to count
	}
	maps, err := mapsOf(tx, work, saved.FileID)
	if err != nil {
		return err
	}
	done := map[db.ID]bool{}
	for _, m := range maps {
		other := m.otherThan(work)
		if done[other] {
			continue // where the first map is in doubt, another must not change the edition
		}
		done[other] = true
		there, err := progress.Get(tx, other)
		apart := false
		if err == nil {
			apart, err = m.isApartFrom(tx, there)
		}
		switch {
		case err != nil || apart:
		case saved.UpdatedAt == nil:
			if before.Finished && there.Finished {
				err = progress.Save(tx, profile, other, progress.Report{Finished: new(false)})
			}
		// A report from a device that was long offline may be older than either place.
		case there.UpdatedAt == nil || !there.UpdatedAt.After(*saved.UpdatedAt):
			_, err = m.carry(tx, profile, work, saved)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isApartFrom reports whether a place is part way through an edition that the map is not of, such as a PDF or
// a recording that was refused. A title has one place, so carrying another to it would take the person out of that edition.
func (m mapped) isApartFrom(read db.Reader, place progress.Progress) (bool, error) {
	if place.FileID == nil || place.Finished {
		return false, nil
	}
	return read.Query(`SELECT 1 FROM media_assets WHERE id = ? AND +id <> ? AND +edition_id <> ?`, place.FileID, m.file, m.edition).Exists()
}

// carry reports whether it could tell where a place is in the other title.
func (m mapped) carry(tx *db.Tx, profile, from db.ID, place progress.Progress) (known bool, err error) {
	// It is dated a moment earlier, so that the title in use leads Home and is known for the one that was.
	report := progress.Report{Finished: &place.Finished, AgeSeconds: (tx.Now.Sub(*place.UpdatedAt) + time.Millisecond).Seconds()}
	var sentence *TimedSentence
	switch {
	case place.Finished:
		if there, err := progress.Get(tx, m.otherThan(from)); there.Finished || err != nil {
			return true, err
		}
		return true, progress.Save(tx, profile, m.otherThan(from), report)
	case from == m.book && place.CFI != nil:
		if sentence, err = readAt(tx, m.id, *place.CFI); sentence != nil {
			report.PositionSeconds, report.FileID = sentence.StartSeconds, &m.firstPart
		}
	case from == m.audiobook && place.PositionSeconds != nil:
		if sentence, err = heardAt(tx, m.id, *place.PositionSeconds); sentence != nil {
			report.CFI, report.Percent, report.FileID = &sentence.CFI, &sentence.Percent, &m.file
		}
	}
	if sentence == nil {
		return false, err
	}
	return true, progress.Save(tx, profile, m.otherThan(from), report)
}

// Handover is what came of bringing two places together.
type Handover struct {
	InStep bool `json:"in_step" doc:"False if the later place is in a stretch that is doubtful or that the other title lacks. Nothing has then moved."`
}

// handOver is for a place that was saved before there was a map, and tells a client whether it can trust the other.
func handOver(ctx context.Context, call *access.Call, in *access.ByID) (h Handover, err error) {
	err = call.Write(ctx, func(tx *db.Tx) error {
		m, err := mapWithID(tx, in.ID)
		if err != nil {
			return err
		}
		var from db.ID
		started, err := tx.Query(`SELECT work_id FROM user_states WHERE work_id IN (?, ?) ORDER BY updated_at DESC LIMIT 1`, m.book, m.audiobook).Find(&from)
		if h.InStep = !started; !started {
			return err
		}
		place, err := progress.Get(tx, from)
		if err != nil {
			return err
		}
		fitting, err := mapsOf(tx, from, place.FileID)
		if slices.Contains(fitting, m) {
			h.InStep, err = m.carry(tx, call.Profile.ID, from, place)
		}
		return err
	})
	return h, err
}
