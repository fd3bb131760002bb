package segments

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

const (
	appliedFrom  = 0.9
	mostSegments = 100

	ownTime     = 2 * time.Minute
	analysisFor = 3 * time.Hour
	// setbacksAllowed is how many files in a row may fail for a reason outside them, before a plugin is left until the next run.
	setbacksAllowed = 3
	// vaultTurn is how long the Vault's lookups may have to wait.
	vaultTurn = 10 * time.Minute
)

// errGaveWay ends a run that is to go on later.
var errGaveWay = errors.New("the search gave way")

// tally is what came of a search.
type tally struct {
	files, applied, suggested, failed int
	lackedFFmpeg, gaveWay             bool
}

func (t tally) findings() string {
	said := fmt.Sprintf("Looked at %s, and found %s to skip", counted(t.files, "video"), counted(t.applied, "part"))
	if t.suggested > 0 {
		said += fmt.Sprintf(" and %d to review", t.suggested)
	}
	return said + "."
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (f *Finder) runTask(ctx context.Context) (tasks.Result, error) {
	detectors, err := plugin.Running(f.store.Read(ctx), hook)
	if len(detectors) == 0 {
		return tasks.Skip("No plugin that finds them is on."), err
	}
	t, err := f.searchAll(ctx, false)
	if err == nil && !t.gaveWay {
		err = f.store.WriteBehind(ctx, func(tx *db.Tx) error { return f.requestVault(ctx, tx) })
	}
	result := tasks.Result{Items: t.files, Message: t.findings()}
	switch {
	case err != nil:
	case t.lackedFFmpeg:
		err = problem.Conflict("%s Sound and picture were not analysed, as ffmpeg is not installed. They will be once it is.", result.Message)
	case t.gaveWay && t.files == 0:
		result = tasks.Skip("Someone is watching, so it waits until they stop.")
	case t.gaveWay:
		result.Message += " It goes on when nobody is watching."
	case t.failed > 0:
		result.Message += fmt.Sprintf(" %s could not be searched: each plugin's Activity says why.", counted(t.failed, "video"))
	case t.files == 0:
		result.Message = "There was no new video to look at."
	}
	return result, err
}

// search is one plugin's turn in a run.
type search struct {
	*Finder
	tally
	plugin  *plugin.Plugin
	inVault bool
	prints  recentPrints
	// looked and missed hold the files of the whole run, which several plugins may each have seen.
	looked, missed map[db.ID]bool
}

func (f *Finder) searchAll(ctx context.Context, inVault bool) (total tally, err error) {
	detectors, err := plugin.Running(f.store.Read(ctx), hook)
	looked, missed := map[db.ID]bool{}, map[db.ID]bool{}
	for _, p := range detectors {
		s := &search{Finder: f, plugin: p, inVault: inVault, looked: looked, missed: missed}
		if err = s.run(ctx); s.files > 0 && !inVault && ctx.Err() == nil {
			err = errors.Join(err, f.store.WriteBehind(ctx, func(tx *db.Tx) error {
				return p.Record(tx, plugin.Activity{Kind: sdk.ActivityRun, ItemsChanged: s.applied + s.suggested, Summary: s.findings()})
			}))
		}
		total = tally{
			files: len(looked), failed: len(missed), applied: total.applied + s.applied, suggested: total.suggested + s.suggested,
			lackedFFmpeg: total.lackedFFmpeg || s.lackedFFmpeg, gaveWay: errors.Is(err, errGaveWay),
		}
		if total.gaveWay {
			return total, f.requestLater(ctx)
		} else if err != nil {
			break
		}
	}
	return total, err
}

func (s *search) run(ctx context.Context) error {
	due, err := dueFor(s.store.Read(ctx), s.plugin, s.inVault, -1)
	if err != nil {
		return err
	}
	began, setbacks := time.Now(), 0
	for _, v := range due {
		if watching, err := isWatching(s.store.Read(ctx)); err != nil {
			return err
		} else if watching || (s.inVault && time.Since(began) > vaultTurn) {
			return errGaveWay
		}
		switch err := s.ask(ctx, v); {
		case err == nil:
			setbacks = 0
		case errors.Is(err, plugin.ErrNotRunning):
			return nil
		case errors.Is(err, problem.ErrNotFound), errors.Is(err, access.ErrUnreachable):
		case sdk.CauseOf(err) == "":
			return err
		default:
			if setbacks++; setbacks == setbacksAllowed {
				return nil
			}
		}
	}
	return nil
}

// ask has one file searched. It returns an error only if the file is to be tried again.
func (s *search) ask(ctx context.Context, v video) error {
	file, err := open(ctx, access.Everything(s.store), v.id)
	if err != nil {
		return err
	}
	file.Close()
	request, episodes, err := requestFor(s.store.Read(ctx), v)
	if err != nil {
		return err
	}
	var result sdk.SegmentResult
	during := &asking{prints: &s.prints}
	failure := s.plugins.Invoke(ctx, s.plugin.ID, plugin.Run{
		Hook: hook, Request: request, Work: v.work, Limit: ownTime, Wait: analysisFor, With: during,
		Quiet: s.inVault || s.lackedFFmpeg,
	}, &result)
	if fault := faultIn(result, v); failure == nil && fault != "" {
		failure = s.plugins.Stop(ctx, s.plugin, sdk.PluginCrashed, fault)
	}
	lacked, cause := during.lackedFFmpeg.Load(), sdk.CauseOf(failure)
	// A plugin may make do without ffmpeg, and say nothing. Its Activity tells of that once for the run.
	untold := lacked && failure == nil && !s.lackedFFmpeg && !s.inVault
	s.lackedFFmpeg = s.lackedFFmpeg || lacked
	if cause != "" {
		s.missed[v.id] = true
	}
	// A file that breaks a plugin is not shown to that version again, or it would never get past it.
	if failure != nil && !lacked && !slices.Contains([]sdk.Cause{sdk.ItemUnreadable, sdk.ItemUnsupported, sdk.PluginCrashed}, cause) {
		return failure
	}
	if !result.WantsMoreEpisodes {
		episodes = 0
	}
	return s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		// The file may have changed meanwhile, or the plugin been removed.
		noted := tx.Exec(`
			INSERT OR REPLACE INTO segment_searches SELECT a.id, p.id, ?, ?, ? FROM media_assets a, plugins p WHERE a.id = ? AND a.sample_hash = ? AND p.id = ?`,
			revisionOf(s.plugin), db.OrNull(episodes), lacked, v.id, v.contents, s.plugin.ID)
		if noted == 0 || failure != nil {
			return nil
		}
		s.files, s.looked[v.id] = s.files+1, true
		if err := s.keep(tx, v, result.Segments); err != nil || !untold {
			return err
		}
		return s.plugin.Record(tx, plugin.Activity{Kind: sdk.ActivityFailure, Cause: sdk.ToolMissing})
	})
}

// faultIn says how an answer breaks the contract, if it does. It tells nothing of the file, which may be the Vault's.
func faultIn(result sdk.SegmentResult, v video) string {
	if len(result.Segments) > mostSegments {
		return fmt.Sprintf("It found more than %d segments in one file.", mostSegments)
	}
	for _, found := range result.Segments {
		switch {
		case !slices.Contains([]sdk.SegmentKind{sdk.Intro, sdk.Recap, sdk.Credits, sdk.Advert}, found.Kind):
			return "It found a segment that is not an intro, a recap, credits or an advert."
		case found.Start < 0 || found.End > v.seconds+1 || found.Seconds()*1000 < shortestMS-1:
			return "It found a segment that is outside its file, or under a second long."
		case found.Confidence < 0 || found.Confidence > 1:
			return "It gave a confidence that is not from 0 to 1."
		}
	}
	return ""
}

func (s *search) keep(tx *db.Tx, v video, found []sdk.Segment) error {
	tx.Exec(`DELETE FROM media_segments WHERE asset_id = ? AND plugin_id = ? AND decided_at IS NULL`, v.id, s.plugin.ID)
	for _, one := range found {
		// Where a person has put the intro elsewhere, a second one needs their say.
		tx.Exec(`
			INSERT INTO media_segments (id, asset_id, kind, start_ms, end_ms, plugin_id, plugin_name, confidence, status)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, iif(?9 AND NOT EXISTS (
				SELECT 1 FROM media_segments WHERE asset_id = ?2 AND kind = ?3 AND kind <> 'advert' AND status = 'applied' AND decided_at IS NOT NULL
			), 'applied', 'suggested'))`,
			db.NewID(), v.id, string(one.Kind), milliseconds(one.Start), milliseconds(one.End), s.plugin.ID, s.plugin.Name, one.Confidence, one.Confidence >= appliedFrom)
	}
	var applied, suggested int
	err := tx.Query(`
		SELECT count(*) FILTER (WHERE s.status = 'applied'), count(*) FILTER (WHERE s.status = 'suggested')
		FROM media_segments s WHERE s.asset_id = ? AND s.plugin_id = ? AND s.decided_at IS NULL AND `+stands, v.id, s.plugin.ID).Scan(&applied, &suggested)
	s.applied, s.suggested = s.applied+applied, s.suggested+suggested
	return err
}
