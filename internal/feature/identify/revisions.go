package identify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

const (
	sweptAtOnce = 50
	loreRefresh = 30 * day
	// comparedAtMost keeps the opening of a vast Universe to a few requests.
	comparedAtMost = 300
)

// held is an item as it was last fetched.
type held struct {
	qid      string
	revision int64
}

func (h *held) fields() []any { return []any{&h.qid, &h.revision} }

// compare returns the QIDs of the items that have changed at Wikidata, and of those that have not.
func compare(ctx context.Context, line *provider.Line, items []held) (changed, same []string, err error) {
	qids := make([]string, len(items))
	for n, item := range items {
		qids[n] = item.qid
	}
	current, err := wikidata.Client{Line: line}.Revisions(ctx, qids...)
	for _, item := range items {
		if revision, there := current[item.qid]; there && revision != item.revision {
			changed = append(changed, item.qid)
		} else {
			same = append(same, item.qid)
		}
	}
	return changed, same, err
}

// refetch replaces what is cached of these items, so that the next lookup reads them as they are now.
func refetch(ctx context.Context, line *provider.Line, qids []string) error {
	_, err := wikidata.Client{Line: line.Fresh()}.Entities(ctx, qids...)
	return err
}

// redoStories has the titles looked up again that any of these items is part of.
func (i *Identifier) redoStories(ctx context.Context, tx *db.Tx, qids []string, at time.Time) error {
	tx.Exec(`
		WITH RECURSIVE changed (qid) AS (
			SELECT value FROM json_each(?1) UNION SELECT r.qid FROM narrative_roots r JOIN changed c ON r.parent_qid = c.qid)
		UPDATE identity_jobs SET next_retry_at = ?2 WHERE outcome = 'matched' AND work_id IN (
			SELECT work_id FROM work_stories WHERE work_qid IN changed OR root_qid IN changed OR work_qid IN (
				SELECT l.work_qid FROM fictional_entities e JOIN fictional_entity_work_links l ON l.entity_id = e.id WHERE e.wikidata_qid IN changed))`,
		db.JSON(append([]string{}, qids...)), at)
	return i.Request(ctx, tx)
}

// storyWithinLimits is the SQL condition that Wikidata may be asked about the title of s, a row of work_stories.
func storyWithinLimits() string {
	return withinLimitsOf(wikidata.ID, `(SELECT library_id FROM main.works WHERE id = s.work_id)`)
}

// SweepTask is the nightly Sweep.
func (i *Identifier) SweepTask() tasks.Task {
	return tasks.Task{
		Key: "refresh_lore", Name: "Refresh Universes", Schedule: tasks.Daily(3, 0), Lane: jobs.Lookups, Run: i.Sweep,
		Does: "Asks Wikidata whether the characters and places that were fetched longest ago have changed.",
	}
}

// Sweep compares the items that have gone longest without, and has those that have changed fetched again.
func (i *Identifier) Sweep(ctx context.Context) (tasks.Result, error) {
	lines, err := i.exchange.Open(ctx)
	line := lines.To(wikidata.ID)
	if line == nil {
		return tasks.Skip("Lookups on Wikidata are switched off."), err
	}
	items, err := db.Collect(i.store.Read(ctx).Query(`
		WITH told AS (SELECT s.work_qid, s.root_qid FROM work_stories s WHERE `+storyWithinLimits()+`)
		SELECT qid, revision FROM (
			SELECT qid, wikidata_revision_id AS revision, refreshed_at FROM narrative_roots WHERE source_provider = 'wikidata'
			UNION ALL SELECT wikidata_qid, wikidata_revision_id, refreshed_at FROM fictional_entities WHERE source_provider = 'wikidata')
		WHERE refreshed_at < ? AND (NOT EXISTS (SELECT 1 FROM plugin_library_limits WHERE plugin_id = ?) OR qid IN (
			SELECT root_qid FROM told
			UNION SELECT e.wikidata_qid FROM told JOIN fictional_entity_work_links l USING (work_qid) JOIN fictional_entities e ON e.id = l.entity_id))
		ORDER BY refreshed_at LIMIT ?`, time.Now().Add(-loreRefresh), plugin.Source(wikidata.ID), sweptAtOnce), (*held).fields)
	if len(items) == 0 {
		return tasks.Skip("Nothing is old enough to ask about."), err
	}
	changed, same, err := compare(ctx, line, items)
	if err == nil {
		err = refetch(ctx, line, changed)
	}
	if _, outside := errors.AsType[*provider.Failure](err); outside || errors.Is(err, provider.ErrOff) {
		return tasks.Skip("Wikidata did not answer."), nil // they will still be the oldest tomorrow
	} else if err != nil {
		return tasks.Result{}, err
	}
	return tasks.Result{Items: len(items), Message: fmt.Sprintf("Compared %d, of which %d had changed.", len(items), len(changed))}, i.store.WriteBehind(ctx, func(tx *db.Tx) error {
		story.NoteCompared(tx, append(same, changed...))
		return i.redoStories(ctx, tx, changed, tx.Now)
	})
}

// LoreDelta is how a Universe differs from what Wikidata now has.
type LoreDelta struct {
	Changed int `json:"changed" doc:"How many of its items have been edited since they were fetched."`
}

// changedIn compares a Universe's own item, its titles' and their entities'. With nothing to ask, nothing has changed.
func (i *Identifier) changedIn(ctx context.Context, call *access.Call, universe db.ID) (*provider.Line, []string, error) {
	read := call.Read(ctx)
	if found, err := shelf.Universes(read, []db.ID{universe}); len(found) == 0 {
		return nil, nil, cmp.Or(err, problem.ErrNotFound)
	}
	lines, err := i.exchange.Open(ctx)
	line := lines.To(wikidata.ID)
	if line == nil {
		return nil, nil, err
	}
	items, err := db.Collect(read.Query(`
		WITH told AS (
			SELECT s.work_id, s.work_qid FROM collection_items i JOIN work_stories s USING (work_id)
			WHERE i.collection_id = ?1 AND s.source_provider = 'wikidata' AND `+storyWithinLimits()+`)
		SELECT qid, wikidata_revision_id FROM narrative_roots
			WHERE qid = (SELECT universe_qid FROM collections WHERE id = ?1) AND source_provider = 'wikidata' AND EXISTS (SELECT 1 FROM told)
		UNION SELECT told.work_qid, j.wikidata_revision_id FROM told JOIN identity_jobs j USING (work_id)
		UNION SELECT e.wikidata_qid, e.wikidata_revision_id FROM told
			JOIN main.fictional_entity_work_links l USING (work_qid) JOIN main.fictional_entities e ON e.id = l.entity_id
			WHERE e.source_provider = 'wikidata'
		LIMIT CAST(?2 AS INTEGER)`, universe, comparedAtMost), (*held).fields)
	if len(items) == 0 {
		return nil, nil, err
	}
	changed, _, err := compare(ctx, line, items)
	return line, changed, explain(err)
}

func (i *Identifier) compareUniverse(ctx context.Context, call *access.Call, in *access.ByID) (LoreDelta, error) {
	_, changed, err := i.changedIn(ctx, call, in.ID)
	return LoreDelta{len(changed)}, err
}

func (i *Identifier) refreshUniverse(ctx context.Context, call *access.Call, in *access.ByID) (LoreDelta, error) {
	line, changed, err := i.changedIn(ctx, call, in.ID)
	if err != nil || len(changed) == 0 {
		return LoreDelta{}, err
	}
	if err := refetch(ctx, line, changed); err != nil {
		return LoreDelta{}, explain(err)
	}
	return LoreDelta{len(changed)}, call.Curate(ctx, nil, func(tx *db.Tx) error { return i.redoStories(ctx, tx, changed, atOnce()) })
}
