package shelf

import (
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

// PluginContribution is plain text that a plugin has left to be shown.
type PluginContribution struct {
	PluginID    string `json:"plugin_id"`
	PluginName  string `json:"plugin_name"`
	Key         string `json:"key"`
	Title       string `json:"title,omitempty"`
	Text        string `json:"text"`
	Icon        string `json:"icon,omitempty"`
	FromLocalAI bool   `json:"from_local_ai,omitempty"`
}

// Of a row of plugin_display_contributions that goes by the name d, ContributionJSON is the PluginContribution, and StrongestFirst the order.
const (
	ContributionJSON = `json_object('plugin_id', d.plugin_id, 'plugin_name', (SELECT name FROM main.plugins WHERE id = d.plugin_id),
		'key', d.key, 'title', d.title, 'text', d.text, 'icon', d.icon, 'from_local_ai', json(iif(d.from_local_ai, 'true', 'false')))`
	StrongestFirst = `d.strength DESC, d.plugin_id, d.key`
)

// badge is the one that the tile of a Work, w, has room for.
const badge = `(SELECT ` + ContributionJSON + ` FROM plugin_display_contributions d
	WHERE d.subject_id = w.id AND d.slot = '` + string(sdk.TileBadge) + `' ORDER BY ` + StrongestFirst + ` LIMIT 1)`

// Contributions returns the strongest few in one slot of a Work, or of none.
func Contributions(read db.Reader, slot sdk.Slot, work db.ID, most int) ([]PluginContribution, error) {
	return db.Collect(read.Query(`
		SELECT `+ContributionJSON+` FROM plugin_display_contributions d WHERE d.subject_id IS ? AND d.slot = ?
		ORDER BY `+StrongestFirst+` LIMIT CAST(? AS INTEGER)`, work, slot, most),
		func(c *PluginContribution) []any { return []any{db.JSON(c)} })
}
