//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
)

// benchBackup sets the memory that a backup takes against that for a tenth of the titles. It also restores each.
func benchBackup(alcove, scratch string, tracks, rounds int) error {
	var peaks []int64
	for _, size := range []int{tracks / 10, tracks} {
		log.Printf("Writing and scanning %d invented tracks, and giving each a history…", size)
		dir := filepath.Join(scratch, fmt.Sprint(size))
		folder, data, restored, file := filepath.Join(dir, "music"), filepath.Join(dir, "data"), filepath.Join(dir, "restored"), filepath.Join(dir, "backup")
		if err := writeLibrary(folder, size); err != nil {
			return err
		}
		first, err := scan(alcove, data, folder, "music")
		if err = errors.Join(err, inStore(data, inventHistory)); err != nil {
			return err
		}
		// On Linux a child's peak starts from its parent's.
		debug.FreeOSMemory()
		_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have no such file
		var backups timings
		for range rounds {
			err = errors.Join(err, os.RemoveAll(file), backups.add(measure(exec.Command(alcove, "backup", "create", "--data", data, file))))
		}
		idle, idleErr := measure(exec.Command(alcove, "version"))
		restore, restoreErr := measure(exec.Command(alcove, "backup", "restore", "--data", restored, file))
		again, scanErr := scan(alcove, restored, folder, "music")
		written, statErr := os.Stat(file)
		if err = errors.Join(err, idleErr, restoreErr, scanErr, statErr, inStore(restored, allAttached(size))); err != nil {
			return err
		}
		peak := slices.MaxFunc(backups, func(a, b timing) int { return int(a.peakMB - b.peakMB) }).peakMB
		peaks = append(peaks, peak)
		fmt.Printf("%7d titles: backup of %.1f MB in %.1f s, %d MB at most (alcove version: %d MB); restore in %.1f s, %d MB; the scan after it took %.2f times the first\n",
			size, float64(written.Size())/1e6, backups.median().wall.Seconds(), peak, idle.peakMB, restore.wall.Seconds(), restore.peakMB, again.wall.Seconds()/first.wall.Seconds())
	}
	fmt.Printf("A backup of ten times the titles takes %.2f times the memory.\n", float64(peaks[1])/float64(peaks[0]))
	return nil
}

func inStore(data string, change func(*db.Tx) error) error {
	store, err := db.Open(context.Background(), db.Options{Path: filepath.Join(data, "database", "library.db"), Steps: upgrades.Steps})
	if err != nil {
		return err
	}
	return errors.Join(store.Write(context.Background(), "", change), store.Close())
}

// inventHistory gives the Owner a place, a play count, a rating and a sitting in every track.
func inventHistory(tx *db.Tx) error {
	const ofEachTrack = ` FROM profiles p, works w JOIN work_owned_assets o ON o.work_id = w.id`
	tx.Exec(`INSERT INTO user_states (profile_id, work_id, asset_id, position_seconds, percent, finished, updated_at) SELECT p.id, w.id, o.asset_id, 1, 50, 0, ?`+ofEachTrack, tx.Now)
	tx.Exec(`INSERT INTO music_play_stats SELECT p.id, w.id, 3, ?`+ofEachTrack, tx.Now)
	tx.Exec(`INSERT INTO user_marks (profile_id, work_id, rating) SELECT p.id, w.id, 4` + ofEachTrack)
	tx.Exec(`
		INSERT INTO personal_activity (id, profile_id, kind, started_at, ended_at, played_seconds, finished, device_name, work_id, library_id, rating_age, work_type, title)
		SELECT o.asset_id, p.id, 'listen', ?1, ?1, 2, 0, 'Phone', w.id, w.library_id, w.rating_age, w.work_type, w.title`+ofEachTrack, tx.Now)
	return nil
}

func allAttached(tracks int) func(*db.Tx) error {
	return func(tx *db.Tx) error {
		var waiting, attached int
		err := tx.Query(`SELECT waiting_rows, attached_rows FROM backup_restores`).Scan(&waiting, &attached)
		if err == nil && (attached != waiting || attached < tracks) {
			err = fmt.Errorf("of %d rows that waited, %d came back", waiting, attached)
		}
		return err
	}
}
