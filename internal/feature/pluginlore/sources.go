// Package pluginlore keeps the sources of lore that an administrator has approved for each Universe, and what plugins read in them.
// It lies over a Universe in tables of its own, so nothing here can move a title or change what another source says.
package pluginlore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

const (
	loreHook = "provide_lore"
	// mostSources is for each Universe.
	mostSources = 4
)

// Lore is the service.
type Lore struct {
	host  *plugin.Host
	queue *jobs.Queue
}

// New registers the service with a Host, and its job with the queue.
func New(h *plugin.Host, queue *jobs.Queue) *Lore {
	l := &Lore{h, queue}
	h.Register(plugin.Service{Check: check, Changed: changed, Removing: removing})
	jobs.Handle(queue, func(ctx context.Context, job readJob) error { return l.read(ctx, job.Source) })
	return l
}

// AddRoutes adds the routes by which an administrator names sources.
func (l *Lore) AddRoutes(r *access.Router) {
	op := access.Administrators.Operation
	access.Route(r, op("GET /api/v1/universes/{id}/lore-sources", "list-lore-sources", "List a Universe's sources of lore"), list)
	access.Action(r, op("POST /api/v1/universes/{id}/lore-sources", "add-lore-source", "Approve a source of lore, and read it"), l.add)
	access.Action(r, op("POST /api/v1/lore-sources/{id}/refresh", "refresh-lore-source", "Read a source of lore again"), l.refresh)
	access.Action(r, op("DELETE /api/v1/lore-sources/{id}", "remove-lore-source", "Remove a source, and its lore"), remove)
}

func check(m sdk.Manifest) error {
	switch {
	case m.HasHook(loreHook) != (m.Lore != nil):
		return fmt.Errorf(`the hook %s and "lore" go together`, loreHook)
	case m.Lore == nil:
		return nil
	case !m.Permits(sdk.MediaRead):
		return fmt.Errorf("its hook %s is told a Universe's titles, and so needs the permission %s", loreHook, sdk.MediaRead)
	}
	return cmp.Or(plugin.CheckText("what it sends to a source of lore", m.Lore.Sends, 1, 200), plugin.CheckText("its hint for a source of lore", m.Lore.Hint, 0, 280))
}

// changed takes away what a plugin has said of titles that it may no longer work on.
func changed(tx *db.Tx, p *plugin.Plugin) error {
	tx.Exec(`UPDATE plugin_lore_sources SET plugin_name = ? WHERE plugin_id = ?`, p.Name, p.ID)
	tx.Exec(`
		DELETE FROM plugin_lore_appearances AS a
		WHERE entity_id IN (SELECT e.id FROM plugin_lore_sources s JOIN plugin_lore_entities e ON e.source_id = s.id WHERE s.plugin_id = ?1)
			AND EXISTS (SELECT 1 FROM plugins p, works w WHERE p.id = ?1 AND w.id = a.work_id AND NOT `+plugin.Reaches("p", "w.library_id")+`)`, p.ID)
	return nil
}

func removing(tx *db.Tx, p *plugin.Plugin, removal plugin.Removal) error {
	tx.Exec(`DELETE FROM plugin_lore_sources AS s WHERE plugin_id = ? AND (? OR NOT EXISTS (SELECT 1 FROM plugin_lore_entities WHERE source_id = s.id))`,
		p.ID, removal.DropOutput)
	tx.Exec(`UPDATE plugin_lore_sources SET kept_for = ? WHERE plugin_id = ?`, p.Audience, p.ID)
	return nil
}

// LoreSources is a Universe's sources, but for those of plugins that are off.
type LoreSources struct {
	Items   []LoreSource `json:"items"`
	Plugins []LorePlugin `json:"plugins" doc:"Those that could read another."`
}

// LoreSource is an address that has been approved.
type LoreSource struct {
	ID          db.ID      `json:"id"`
	PluginID    string     `json:"plugin_id,omitempty" doc:"Absent once the plugin has been removed."`
	PluginName  string     `json:"plugin_name"`
	Address     string     `json:"address"`
	Name        string     `json:"name,omitempty" doc:"What it calls itself."`
	Reading     bool       `json:"reading"`
	Problem     string     `json:"problem,omitempty" doc:"Why the last reading failed. What an earlier one found is still shown."`
	RefreshedAt *time.Time `json:"refreshed_at"`
	EntityCount int        `json:"entity_count"`
}

// LorePlugin is a plugin that reads lore.
type LorePlugin struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Hint string `json:"hint,omitempty" doc:"What address it takes."`
}

// universeOf returns the QID and the name of a Universe that the reader may open.
func universeOf(read db.Reader, id db.ID) (qid, title string, err error) {
	found, err := shelf.Universes(read, []db.ID{id})
	if len(found) == 0 {
		return "", "", cmp.Or(err, problem.ErrNotFound)
	}
	err = read.Query(`SELECT universe_qid FROM main.collections WHERE id = ?`, id).Scan(&qid)
	return qid, found[0].Title, err
}

func list(ctx context.Context, call *access.Call, in *access.ByID) (all LoreSources, err error) {
	read := call.Read(ctx)
	qid, _, err := universeOf(read, in.ID)
	if err != nil {
		return all, err
	}
	all.Items, err = db.Collect(read.Query(`
		SELECT s.id, s.plugin_id, s.plugin_name, s.address, r.name, r.problem, r.refreshed_at,
			(SELECT count(*) FROM plugin_lore_entities WHERE source_id = s.id),
			EXISTS (SELECT 1 FROM river_job WHERE state IN ('available', 'running', 'retryable', 'scheduled')
				AND kind = ? AND unhex(args ->> 'source', '-') = s.id)
		FROM plugin_lore_sources s LEFT JOIN main.plugin_lore_readings r ON r.source_id = s.id WHERE s.universe_qid = ? ORDER BY s.id`, readJob{}.Kind(), qid),
		func(s *LoreSource) []any {
			return []any{&s.ID, &s.PluginID, &s.PluginName, &s.Address, &s.Name, &s.Problem, &s.RefreshedAt, &s.EntityCount, &s.Reading}
		})
	running, failure := plugin.Running(read, loreHook)
	all.Plugins = []LorePlugin{}
	for _, p := range running {
		all.Plugins = append(all.Plugins, LorePlugin{p.ID, p.Name, p.Lore.Hint})
	}
	return all, cmp.Or(err, failure)
}

// NewLoreSource names a source.
type NewLoreSource struct {
	PluginID string `json:"plugin_id" maxLength:"64"`
	Address  string `json:"address" maxLength:"500"`
	approval.Answer
}

// destinationOf is the host that a source's plugin may contact while it reads it.
func destinationOf(p *plugin.Plugin, address string) (plugin.Destination, error) {
	u, err := url.Parse(address)
	if err != nil || field.WebAddress(address) == "" {
		return plugin.Destination{}, problem.Invalid("Give a whole address that begins with https://, with no password in it.")
	}
	return plugin.Destination{Host: strings.ToLower(u.Host), Sends: strings.TrimSuffix(p.Lore.Sends, "."), Chosen: u, Typed: true}, nil
}

func (l *Lore) add(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body NewLoreSource
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		qid, title, err := universeOf(tx, in.ID)
		if err != nil {
			return err
		}
		p, err := plugin.Get(tx, in.Body.PluginID)
		switch {
		case err != nil && !errors.Is(err, problem.ErrNotFound):
			return err
		case err != nil || p.State != plugin.On || p.Lore == nil:
			return problem.Invalid("That is not a plugin for lore that is switched on.")
		}
		id, address := db.NewID(), strings.TrimSpace(in.Body.Address)
		to, err := destinationOf(p, address)
		if err != nil {
			return err
		}
		var count, alike int
		err = tx.Query(`SELECT count(*), count(*) FILTER (WHERE plugin_id = ? AND address = ?) FROM plugin_lore_sources WHERE universe_qid = ?`, p.ID, address, qid).
			Scan(&count, &alike)
		switch {
		case err != nil:
			return err
		case alike > 0:
			return problem.Conflict("%s has that source already.", title)
		case count >= mostSources:
			return problem.Conflict("A Universe can have %d sources. Remove one first.", mostSources)
		}
		// Records of approval outlast titles and are not scoped by them, so the statement does not name the Universe.
		err = approval.Confirm(tx, approval.By(call.Viewer), approval.Item{Kind: approval.LoreSource, ID: id.String()}, approval.Statement{
			Title: to.Host, KindLabel: "Source of lore, read by " + p.Name, SendsTo: to.Host,
			Can: []string{"Add characters, places and other lore to one Universe, labelled as its own"},
			Notes: []string{
				"It is sent " + to.Sends + ": now, when the Universe's titles change, and every 30 days.",
				to.Host + " may be on your home network, since an administrator gave that address.",
			},
		}, in.Body.Answer)
		if err != nil {
			return err
		}
		tx.Exec(`INSERT INTO main.plugin_lore_sources VALUES (?, ?, ?, ?, NULL, ?)`, id, qid, p.ID, p.Name, address)
		return l.queue.Enqueue(ctx, tx, readJob{id})
	})
}

func (l *Lore) refresh(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		var id, name string
		if err := tx.Query(`SELECT plugin_id, plugin_name FROM plugin_lore_sources WHERE id = ?`, in.ID).Scan(&id, &name); err != nil {
			return err
		}
		if id == "" {
			return problem.Conflict("%s has been removed, so this source cannot be read again.", name)
		}
		return l.queue.Enqueue(ctx, tx, readJob{in.ID})
	})
}

func remove(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if err := tx.Query(`SELECT id FROM plugin_lore_sources WHERE id = ?`, in.ID).Scan(&in.ID); err != nil {
			return err
		}
		tx.Exec(`DELETE FROM main.plugin_lore_sources WHERE id = ?`, in.ID)
		return nil
	})
}
