package access

// pluginDisplayScope is for what plugins have to show, and to say of titles. A suggestion waits only while its field is not locked.
// A status line may name any title, as activity may, so it is not for anyone with a content limit.
const pluginDisplayScope = `,
plugin_display_contributions AS {view} main.plugin_display_contributions t
	WHERE EXISTS (SELECT 1 FROM usable_plugins p WHERE p.id = t.plugin_id) AND iif(t.subject_id IS NULL, {administers} AND {unlimited}, {work} t.subject_id))),
profile_hero_plugin_switches AS {view} main.profile_hero_plugin_switches t WHERE {own}),
plugin_suggestions AS {view} main.plugin_suggestions t
	WHERE {curates} AND t.declined_at IS NULL AND EXISTS (SELECT 1 FROM usable_plugins p WHERE p.id = t.plugin_id) AND {work} t.work_id)
		AND NOT EXISTS (SELECT 1 FROM main.metadata_claims c WHERE c.entity_id = t.work_id AND c.field_key = t.field_key AND c.is_user_lock)),
plugin_lore_sources AS {view} main.plugin_lore_sources t WHERE {collection} (SELECT id FROM main.collections WHERE universe_qid = t.universe_qid))
	AND (t.kept_for IN ({audiences}) OR EXISTS (SELECT 1 FROM usable_plugins p WHERE p.id = t.plugin_id))),
plugin_lore_readings AS {view} main.plugin_lore_readings t WHERE EXISTS (SELECT 1 FROM plugin_lore_sources s WHERE s.id = t.source_id)),
plugin_lore_appearances AS {view} main.plugin_lore_appearances t WHERE {work} t.work_id)),
plugin_lore_entities AS {view} main.plugin_lore_entities t WHERE EXISTS (SELECT 1 FROM plugin_lore_sources s WHERE s.id = t.source_id)
	AND EXISTS (SELECT 1 FROM plugin_lore_appearances a WHERE a.entity_id = t.id))`
