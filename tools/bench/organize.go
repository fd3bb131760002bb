//go:build unix

package main

import (
	"cmp"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/alcove-library/alcove/internal/app"
)

// benchOrganize times a preview and its moves at two sizes of library. Each round starts afresh.
func benchOrganize(alcove, scratch string, tracks, rounds int) error {
	var previews, moves, totals [2]timings
	for round := range rounds {
		for i, size := range []int{tracks, tracks / 10} {
			log.Printf("Round %d: writing, scanning and organising %d invented tracks…", round+1, size)
			preview, move, err := organizeOnce(alcove, filepath.Join(scratch, "organize"), size)
			if err != nil {
				return err
			}
			previews[i], moves[i] = append(previews[i], timing{wall: preview}), append(moves[i], timing{wall: move})
			totals[i] = append(totals[i], timing{wall: preview + move})
		}
	}
	smaller := fmt.Sprint(tracks/10, " files")
	compare("preview", previews[0], smaller, previews[1])
	compare("moves", moves[0], smaller, moves[1])
	compare("organise in all", totals[0], smaller, totals[1])
	return nil
}

// organisingRun is what the benchmark reads of one.
type organisingRun struct {
	ID, Stage string
	Counts    struct{ Moves, Failed int }
}

func organizeOnce(alcove, scratch string, tracks int) (preview, moves time.Duration, err error) {
	defer os.RemoveAll(scratch)
	music := filepath.Join(scratch, "Music")
	if err := writeLibrary(music, tracks); err != nil {
		return 0, 0, err
	}
	s, err := serve(alcove, filepath.Join(scratch, "data"), music)
	if err != nil {
		return 0, 0, err
	}
	defer s.stop()
	var folders struct {
		Items []struct {
			ID      string
			Library string `json:"library_id"`
		}
	}
	if err := s.getJSON("organise/folders", &folders); err != nil {
		return 0, 0, err
	}
	folder := folders.Items[0]
	// With this template every file gets another name in another directory.
	err = cmp.Or(
		s.send(http.MethodPatch, "organise/folders/"+folder.ID, `{"managed": true}`, nil),
		s.send(http.MethodPut, "libraries/"+folder.Library+"/naming", `{"template": "{Genre}/{AlbumArtist}/{Album}/{TrackNumber}. {Title}"}`, nil),
		awaitHashes(filepath.Join(scratch, "data")))
	if err != nil {
		return 0, 0, err
	}
	syscall.Sync() // or the first move would wait for the library to be written

	var run organisingRun
	began := time.Now()
	if err = s.send(http.MethodPost, "organise/runs", `{"folder_id": "`+folder.ID+`"}`, &run); err == nil {
		err = s.awaitStage(&run, "previewed")
	}
	preview, began = time.Since(began), time.Now()
	if err == nil {
		err = cmp.Or(s.send(http.MethodPost, "organise/runs/"+run.ID+"/start", "", nil), s.awaitStage(&run, "ended"))
	}
	if err == nil && (run.Counts.Failed > 0 || run.Counts.Moves < tracks*99/100) {
		err = fmt.Errorf("of %d tracks %d were moved and %d failed", tracks, run.Counts.Moves, run.Counts.Failed)
	}
	return preview, time.Since(began), err
}

// awaitStage watches the run's operation, which is cheap to ask about, until that has gone or ended.
func (s *server) awaitStage(run *organisingRun, stage string) error {
	for {
		var open struct{ Items []struct{} }
		if err := s.getJSON("operations?state=waiting,running", &open); err != nil {
			return err
		}
		if len(open.Items) == 0 {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	if err := s.getJSON("organise/runs/"+run.ID, run); err != nil || run.Stage == stage {
		return err
	}
	return fmt.Errorf("the run stopped at the stage %q", run.Stage)
}

// awaitHashes waits until the server has worked out every file's SHA-256, as it does after a first scan.
func awaitHashes(data string) error {
	store, err := sqlite3.OpenFlags(app.StorePath(data), sqlite3.OPEN_READONLY)
	if err != nil {
		return err
	}
	defer store.Close()
	for busy := true; busy; time.Sleep(200 * time.Millisecond) {
		stmt, _, err := store.Prepare(`SELECT 1 FROM media_assets WHERE fingerprint IS NULL`)
		if err != nil {
			return err
		}
		if busy = stmt.Step(); stmt.Close() != nil {
			busy = true // the server had it locked
		}
	}
	return nil
}
