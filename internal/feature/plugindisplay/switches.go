package plugindisplay

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// HeroPlugins lists the plugins that have something for one person's hero, and those that they have switched off.
type HeroPlugins struct {
	Items []HeroPlugin `json:"items"`
}

// HeroPlugin is one of them.
type HeroPlugin struct {
	PluginID   string `json:"plugin_id"`
	PluginName string `json:"plugin_name"`
	HeroSwitch
}

// HeroSwitch says whether a person's hero has a plugin's slides and lines.
type HeroSwitch struct {
	Enabled bool `json:"enabled"`
}

func listSwitches(ctx context.Context, call *access.Call, _ *struct{}) (HeroPlugins, error) {
	items, err := db.Collect(call.Read(ctx).Query(`
		SELECT p.id, p.name, s.plugin_id IS NULL FROM usable_plugins p LEFT JOIN profile_hero_plugin_switches s ON s.plugin_id = p.id
		WHERE s.plugin_id IS NOT NULL
			OR EXISTS (SELECT 1 FROM plugin_display_contributions d WHERE d.plugin_id = p.id AND d.slot IN ('home_hero', 'home_hero_candidate'))
		ORDER BY p.name, p.id`), func(p *HeroPlugin) []any { return []any{&p.PluginID, &p.PluginName, &p.Enabled} })
	return HeroPlugins{items}, err
}

func setSwitch(ctx context.Context, call *access.Call, in *struct {
	Plugin string `path:"plugin"`
	Body   HeroSwitch
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if err := tx.Query(`SELECT id FROM usable_plugins WHERE id = ?`, in.Plugin).Scan(&in.Plugin); err != nil {
			return err
		}
		if in.Body.Enabled {
			tx.Exec(`DELETE FROM main.profile_hero_plugin_switches WHERE profile_id = ? AND plugin_id = ?`, call.Profile.ID, in.Plugin)
		} else {
			tx.Exec(`INSERT OR IGNORE INTO main.profile_hero_plugin_switches VALUES (?, ?, ?)`, call.Profile.ID, in.Plugin, tx.Now)
		}
		return nil
	})
}
