package app_test

import (
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/builtin/wikilore"
)

// leavePluginOutput has a plugin say something of every title that has none of it yet, in every way that it can, naming the title.
// The later a title came, the stronger that is.
func leavePluginOutput(a *apptest.Alcove) {
	a.Exec(`UPDATE plugins SET state = 'on', audience = 'everyone' WHERE id = ?`, wikilore.ID)
	a.Exec(`
		INSERT OR IGNORE INTO plugin_display_contributions SELECT NULL, ?, slot.value, w.id, 'key', '', w.title, '', w.search_key, 0, w.created_at
		FROM works w, json_each('["home_hero", "home_hero_candidate", "item_chip", "item_section", "tile_badge"]') slot`, wikilore.ID)
	a.Exec(`INSERT OR IGNORE INTO plugin_suggestions SELECT id, ?, id, 'description', json_array(title), 0.5, '', '', 0, NULL FROM works`, wikilore.ID)
	a.Exec(`
		INSERT OR IGNORE INTO plugin_lore_sources SELECT id, universe_qid, ?, 'Wiki lore', NULL, 'https://example.com'
		FROM collections WHERE universe_qid IS NOT NULL`, wikilore.ID)
	a.Exec(`INSERT OR IGNORE INTO plugin_lore_readings (source_id, name, url) SELECT id, 'Wiki', address FROM plugin_lore_sources`)
	a.Exec(`
		INSERT OR IGNORE INTO plugin_lore_entities SELECT w.id, s.id, hex(w.id), 'character', w.title || ' Extra', w.title, '', '[]'
		FROM plugin_lore_sources s JOIN collection_items i ON i.collection_id = s.id JOIN works w ON w.id = i.work_id`)
	a.Exec(`INSERT OR IGNORE INTO plugin_lore_appearances SELECT id, id, NULL, NULL, NULL, 0 FROM plugin_lore_entities`)
}
