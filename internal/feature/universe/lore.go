package universe

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/format/lore"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Connect matches the lore files to the titles as they now are, and works out links and Universes again.
func (u *Universes) Connect(ctx context.Context) error {
	files, err := u.loadLore(u.store.Read(ctx))
	if err != nil {
		return err
	}
	var titles index
	if len(files) > 0 {
		if titles, err = loadIndex(u.store.Read(ctx)); err != nil {
			return err
		}
	}
	return u.store.WriteBehind(ctx, func(tx *db.Tx) error {
		story.ReplaceLore(tx, func() {
			for _, file := range files {
				speak(tx, file, titles)
			}
		})
		return cmp.Or(story.Arrange(tx, u.catalog), u.changed(ctx, tx))
	})
}

// loadLore and loadIndex leave out the Vault, which has no part in any Universe.
func (u *Universes) loadLore(read db.Reader) (files []lore.File, err error) {
	err = read.Query(`
		SELECT l.file_name, l.contents FROM lore_files l
		JOIN library_directories d ON d.id = l.directory_id JOIN library_folders f ON f.id = d.folder_id
		WHERE NOT EXISTS (SELECT 1 FROM vault_libraries v WHERE v.library_id = f.library_id)
		ORDER BY f.path, d.path, l.file_name`).Each(func(row db.Row) (err error) {
		var name string
		var contents []byte
		var file lore.File
		if err := row.Scan(&name, &contents); err != nil {
			return err
		}
		if file, err = lore.Read(contents); err != nil {
			u.log.Warn("a lore file can no longer be read", "file", name, "cause", err)
		} else {
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// owned is a title as a lore file can name it.
type owned struct {
	id       db.ID
	workType string
	creators []string
	year     int
	position *float64
	// series is the keys of all that its Series is called.
	series []string
}

// index finds titles by the key of anything that they, or their Series, have been called.
type index struct{ byTitle, bySeries map[string][]*owned }

func loadIndex(read db.Reader) (index, error) {
	ix := index{map[string][]*owned{}, map[string][]*owned{}}
	return ix, read.Query(`
		SELECT w.id, w.work_type, w.creators, w.year, w.position,
			(SELECT json_group_array(value) FROM metadata_claims WHERE entity_id = w.id AND field_key = 'title'),
			(SELECT json_group_array(value) FROM (
				SELECT value FROM metadata_claims WHERE entity_id = w.id AND field_key = 'series' AND NOT w.series_placement_locked
				UNION SELECT title FROM collections WHERE id = w.collection_id))
		FROM works w
		WHERE w.parent_id IS NULL AND w.first_ready_at IS NOT NULL AND w.library_id NOT IN (SELECT library_id FROM vault_libraries)`).Each(func(row db.Row) error {
		var o owned
		var titles []string
		err := row.Scan(&o.id, &o.workType, db.JSON(&o.creators), &o.year, &o.position, db.JSON(&titles), db.JSON(&o.series))
		for _, key := range keysOf(titles) {
			ix.byTitle[key] = append(ix.byTitle[key], &o)
		}
		o.series = keysOf(o.series)
		for _, key := range o.series {
			ix.bySeries[key] = append(ix.bySeries[key], &o)
		}
		return err
	})
}

func keysOf(names []string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = fold.Key(name)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (ix index) find(t lore.Title) []*owned {
	found := ix.byTitle[fold.Key(t.Title)]
	if t.Title == "" {
		found = ix.bySeries[fold.Key(t.Series)]
	}
	return slices.DeleteFunc(slices.Clone(found), func(o *owned) bool {
		return (len(t.Types) > 0 && !slices.Contains(t.Types, o.workType)) ||
			(t.Series != "" && !slices.Contains(o.series, fold.Key(t.Series))) ||
			(t.Number != nil && (o.position == nil || *o.position != *t.Number)) ||
			(t.Creator != "" && !slices.Contains(keysOf(o.creators), fold.Key(t.Creator))) ||
			(t.Year != 0 && o.year != t.Year)
	})
}

func kinds() map[string]story.Kind {
	return map[string]story.Kind{
		"character": story.Character, "place": story.Location, "group": story.Organization, "event": story.Event, "object": story.Object,
	}
}

func speak(tx *db.Tx, f lore.File, titles index) {
	name, root := f.Universe.ID, f.Universe.Wikidata
	source, root := story.Lore(name), cmp.Or(root, story.Local(name))
	local := func(sort, id string) string {
		if id == "" {
			return ""
		}
		return story.Local(name + "/" + sort + "/" + id)
	}
	story.SaveRoot(tx, source, story.Root{QID: root, Label: f.Universe.Name, Description: f.Universe.Description, Level: story.Universe})
	stories := map[string][]string{}
	for _, title := range f.Titles {
		for _, work := range titles.find(title) {
			telling := story.Telling{Work: work.id, QID: local("title", title.ID), Root: root, Step: story.ByLore}
			if title.WholeSeries() {
				telling.QID += "/" + work.id.String()
			}
			if title.Adapts != "" {
				telling.BasedOn = []string{local("title", title.Adapts)}
			}
			story.Tell(tx, source, telling)
			stories[title.ID] = append(stories[title.ID], telling.QID)
		}
	}
	for _, e := range f.Entities {
		entity := story.Entity{QID: local("entity", e.ID), Kind: kinds()[e.Type], Label: e.Name, Aliases: e.Aliases, Description: e.Description, Time: e.When, TimeIndex: e.Order}
		for _, r := range e.Relations {
			entity.Relations = append(entity.Relations, story.Relation{
				Type: r.Type, Object: local("entity", r.To), Context: local("title", r.In), SpoilerFor: local("title", r.SpoilerFor), Start: r.From, End: r.Until,
			})
		}
		story.SaveEntity(tx, source, entity)
		for _, a := range e.Appears {
			appearance := story.Appearance{
				Entity: entity.QID, Role: a.Role, Percent: a.Percent, Season: a.Season, Episode: a.Episode, SpoilerFor: local("title", a.SpoilerFor),
			}
			for _, player := range a.PlayedBy {
				appearance.Performers = append(appearance.Performers, story.Performer{Name: player.Name, Era: player.Era})
			}
			for _, appearance.Story = range stories[a.In] {
				story.Appear(tx, source, appearance)
			}
		}
	}
}
