package pluginlore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/pluginworks"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/lore"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/secrets"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/sdk"
)

const (
	staleAfter = 30 * 24 * time.Hour
	// readingWait is how long a slow source may hold up the others.
	readingWait = 3 * time.Minute
)

type readJob struct {
	Source db.ID `json:"source"`
}

func (readJob) Kind() string    { return "read_lore_source" }
func (readJob) Lane() jobs.Lane { return jobs.Lore }

// source is one whose plugin is on, with what that is to be asked.
type source struct {
	id      db.ID
	plugin  *plugin.Plugin
	request sdk.LoreRequest
	works   []db.ID
}

func (s *source) digest() string { return secrets.Digest(fmt.Sprint(s.works)) }

// load returns nil for a source that has gone, or whose plugin is not on.
func (l *Lore) load(ctx context.Context, id db.ID) (*source, error) {
	s := &source{id: id}
	var pluginID string
	var universe db.ID
	read := l.host.Store.Read(ctx)
	found, err := read.Query(`
		SELECT p.id, s.address, c.id, c.title FROM plugin_lore_sources s JOIN plugins p ON p.id = s.plugin_id AND p.state = 'on'
		JOIN collections c ON c.universe_qid = s.universe_qid WHERE s.id = ?`, id).Find(&pluginID, &s.request.Address, &universe, &s.request.Universe)
	if !found {
		return nil, err
	}
	if s.plugin, err = plugin.Get(read, pluginID); err != nil || s.plugin.Lore == nil {
		return nil, err
	}
	viewer, err := l.host.Viewer(ctx, s.plugin, db.ID{})
	if err != nil {
		return nil, err
	}
	read = viewer.Read(ctx)
	works, err := shelf.First(read, shelf.Query{Series: universe, Sort: shelf.ByYear, Reverse: true}, sdk.MaxLoreWorks)
	if err != nil {
		return nil, err
	}
	for _, work := range works {
		s.works = append(s.works, work.ID)
	}
	s.request.Works, err = pluginworks.Describe(read, s.plugin, works...)
	return s, err
}

// read asks a source's plugin for its lore. A failure is kept for the administrator, and leaves the last good reading in place.
func (l *Lore) read(ctx context.Context, id db.ID) error {
	s, err := l.load(ctx, id)
	if s == nil || err != nil {
		return err
	}
	var said sdk.Lore
	to, failure := destinationOf(s.plugin, s.request.Address)
	switch {
	case failure != nil:
	case len(s.works) == 0:
		failure = sdk.Fail(sdk.NotAllowedAudience, "%s is limited to libraries that hold none of this Universe.", s.plugin.Name)
	default:
		failure = l.host.Invoke(ctx, s.plugin.ID, plugin.Run{Hook: loreHook, Request: s.request, Hosts: []plugin.Destination{to}, Wait: readingWait}, &said)
	}
	if errors.Is(failure, plugin.ErrNotRunning) {
		return nil
	} else if failure != nil && sdk.CauseOf(failure) == "" {
		return failure
	}
	return l.host.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		if stands, err := tx.Query(`SELECT 1 FROM plugin_lore_sources WHERE id = ? AND plugin_id IS NOT NULL`, id).Exists(); !stands {
			return err
		}
		if failure != nil {
			tx.Exec(`INSERT INTO plugin_lore_readings (source_id, problem) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET problem = ?2`, id, failure.Error())
			return nil
		}
		tx.Exec(`INSERT OR REPLACE INTO plugin_lore_readings VALUES (?, NULL, ?, ?, ?, ?, ?, ?)`, id, tx.Now, s.digest(),
			cmp.Or(line(said.Name), to.Host), cmp.Or(field.WebAddress(said.URL), s.request.Address), line(said.Licence), field.WebAddress(said.LicenceURL))
		s.store(tx, said.Entities)
		return nil
	})
}

func line(text string) string { return provider.Shorten(field.Line(text), 200) }

// store replaces the source's entities, leaving out what is at fault. One that is repeated keeps its id, and so its address.
func (s *source) store(tx *db.Tx, entities []sdk.LoreEntity) {
	tx.Exec(`DELETE FROM plugin_lore_appearances WHERE entity_id IN (SELECT id FROM plugin_lore_entities WHERE source_id = ?)`, s.id)
	asked := map[string]db.ID{}
	for _, work := range s.works {
		asked[work.String()] = work
	}
	for _, e := range entities[:min(len(entities), sdk.MaxLoreEntities)] {
		if e.Key == "" || len(e.Key) > 255 || line(e.Name) == "" || !slices.Contains(lore.EntityTypes(), e.Type) {
			continue
		}
		relations := slices.DeleteFunc(e.Relations, func(r sdk.LoreRelation) bool {
			return len(r.To) > 255 || !slices.Contains(lore.RelationTypes(), r.Type)
		})
		tx.Exec(`
			INSERT INTO plugin_lore_entities VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
			ON CONFLICT (source_id, key) DO UPDATE SET entity_type = ?4, name = ?5, description = ?6, url = ?7, relations_json = ?8`,
			db.NewID(), s.id, e.Key, e.Type, line(e.Name), provider.Shorten(field.Paragraphs(e.Description), sdk.MaxLoreDescription), field.WebAddress(e.URL),
			db.JSON(relations[:min(len(relations), sdk.MaxLoreRelations)]))
		for _, a := range e.Appearances[:min(len(e.Appearances), sdk.MaxLoreWorks)] {
			tx.Exec(`
				INSERT OR REPLACE INTO plugin_lore_appearances SELECT w.id, e.id, ?, ?, ?, ? FROM works w, plugin_lore_entities e
				WHERE w.id = ? AND e.source_id = ? AND e.key = ?`, a.Percent, a.Season, a.Episode, a.Spoiler, asked[a.WorkID], s.id, e.Key)
		}
	}
	tx.Exec(`DELETE FROM plugin_lore_entities AS e WHERE source_id = ? AND NOT EXISTS (SELECT 1 FROM plugin_lore_appearances WHERE entity_id = e.id)`, s.id)
}

// RefreshTask reads again the sources that are stale, that failed, or whose Universe has other titles.
func (l *Lore) RefreshTask() tasks.Task {
	return tasks.Task{
		Key: "refresh_plugin_lore", Name: "Refresh lore from plugins", Schedule: tasks.Daily(3, 30), Lane: jobs.Lore,
		Does: "Reads a Universe's approved sources again when its titles have changed, after a failure, and every 30 days.",
		Run:  l.refreshDue,
	}
}

func (l *Lore) refreshDue(ctx context.Context) (result tasks.Result, err error) {
	type reading struct {
		source db.ID
		digest string
	}
	all, err := db.Collect(l.host.Store.Read(ctx).Query(`
		SELECT s.id, r.works_digest FROM plugin_lore_sources s
		LEFT JOIN plugin_lore_readings r ON r.source_id = s.id AND r.problem IS NULL AND r.refreshed_at > ?`, time.Now().Add(-staleAfter)),
		func(r *reading) []any { return []any{&r.source, &r.digest} })
	if err != nil {
		return result, err
	}
	for _, last := range all {
		s, err := l.load(ctx, last.source)
		if err == nil && s != nil && s.digest() != last.digest {
			result.Items, err = result.Items+1, l.read(ctx, s.id)
		}
		if err != nil {
			return result, err
		}
	}
	if result.Items == 0 {
		return tasks.Skip("No source was due."), nil
	}
	result.Message = fmt.Sprintf("Sources read: %d.", result.Items)
	return result, nil
}
