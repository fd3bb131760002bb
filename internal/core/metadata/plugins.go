package metadata

import (
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
)

const pluginPrefix = "plugin:"

// OfPlugin is the Source of a plugin's claims, which count as a provider's.
func OfPlugin(id string) Source { return Source(pluginPrefix + id) }

// PluginName returns the name of the plugin that a Source is, or its id once it has been removed. It is empty for any other Source.
func (s Source) PluginName(read db.Reader) (string, error) {
	name, isPlugin := strings.CutPrefix(string(s), pluginPrefix)
	if !isPlugin {
		return "", nil
	}
	_, err := read.Query(`SELECT name FROM main.plugins WHERE id = ?`, name).Find(&name)
	return name, err
}

// ClaimedBy returns some of the Works on which a plugin has claims.
func ClaimedBy(read db.Reader, plugin string, most int) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`
		SELECT DISTINCT entity_id FROM metadata_claims INDEXED BY metadata_claims_of_plugins
		WHERE source_id > 'plugin:' AND source_id < 'plugin;' AND source_id = ? LIMIT CAST(? AS INTEGER)`, OfPlugin(plugin), most))
}
