package backup

import (
	"fmt"
	"maps"

	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/view"
)

// rule is what the schema cannot say of a table. Most need none. Its SQL calls the row t.
type rule struct {
	// where picks the rows that are kept, and instead leaves out what can be made again.
	where   string
	instead map[string]string
	// outline is for a rebuildable table that is written so that titles can be recognised.
	outline bool
	// legible lists the columns that stay when an outline's row is blanked.
	legible []string
	// unsealed is for a table whose rows name no title, so that even the Vault's need no seal.
	unsealed bool
	// standIn is for a table whose rows must be there even if their seals cannot be opened. It replaces the columns that are secret.
	standIn map[string]string
	// sealedIf adds to the rows that references tie to the Vault.
	sealedIf string

	// restored gives the columns that a restore does not take as they were. ?1 is the time.
	restored map[string]string
	// paths lists the columns that hold an absolute path.
	paths []string
	// workColumn holds a Work's id with no foreign key, and storyColumns may hold a story.OfWork.
	workColumn   string
	storyColumns []string
	// outlasts is for a row that is put back without its title, rather than lost, when the wait ends.
	outlasts bool

	// givesWay is true of a row that is in the way of a restored one, and that no person made.
	givesWay string
	// otherCut fits a row to a title whose file is not the one it was made on. If it returns false, the row waits on.
	otherCut func(*arrival) (bool, error)
	// attach stores a row whose titles have been found, in place of a plain insert.
	attach func(*arrival) (fate, error)

	// own picks the rows of the profile `me` for its export, and exported replaces the columns that are not its to take.
	own      string
	exported map[string]string
}

// placedWorks is the families that hold a file which a person has placed, or an age rating that is not their files' own: a lock or,
// where anyone has a limit, a provider's. These are restored whole, as titles whose files are missing, so that no scan ever
// places or rates them in another way.
const placedWorks = `(
	WITH RECURSIVE marked (id) AS (
		SELECT e.work_id FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id WHERE a.placement_locked
		UNION SELECT c.work_id FROM media_asset_coverage c CROSS JOIN media_assets a ON a.id = c.asset_id WHERE a.placement_locked
		UNION SELECT work_id FROM merged_work_keys
		UNION SELECT entity_id FROM metadata_claims WHERE field_key = 'content_rating'
			AND (is_user_lock OR (origin_id = x'' AND EXISTS (SELECT 1 FROM profiles WHERE content_limit IS NOT NULL)))),
	family (id) AS (
		SELECT coalesce(p.parent_id, w.parent_id, w.id) FROM marked CROSS JOIN works w ON w.id = marked.id LEFT JOIN works p ON p.id = w.parent_id
		UNION SELECT w.id FROM family CROSS JOIN works w ON w.parent_id = family.id)
	SELECT id FROM family)`

const (
	mine     = `t.profile_id = (SELECT id FROM me)`
	byPerson = `t.source_provider = 'person'`
	// personsList is true of a Collection or a playlist that a person made, by its id in %s.
	personsList = `(EXISTS (SELECT 1 FROM profile_playlists WHERE collection_id = %[1]s) OR EXISTS (SELECT 1 FROM custom_collections WHERE collection_id = %[1]s))`
	myPlaylists = ` IN (SELECT collection_id FROM profile_playlists WHERE profile_id = (SELECT id FROM me))`
	// entitiesByHand selects a column, %s, of the entities that a person has made or spoken of.
	entitiesByHand = ` IN (SELECT %s FROM fictional_entities e WHERE source_provider = 'person'
		OR id IN (SELECT entity_id FROM fictional_entity_user_overrides
			UNION SELECT entity_id FROM fictional_entity_work_links WHERE source_provider = 'person'
			UNION SELECT character_id FROM character_performer_links WHERE source_provider = 'person')
		OR wikidata_qid IN (SELECT subject_qid FROM entity_relationships WHERE source_provider = 'person'
			UNION SELECT object_qid FROM entity_relationships WHERE source_provider = 'person'))`
	decided = `(t.is_chosen OR t.outcome IS 'kept_as_is' OR t.chosen_qid IS NOT NULL OR t.chosen_series IS NOT NULL)`
)

func rules() map[string]rule {
	all := map[string]rule{}
	for _, group := range []map[string]rule{settingRules(), fileRules(), outlineRules(), personalRules(), correctionRules(), viewRules()} {
		maps.Copy(all, group)
	}
	return all
}

func settingRules() map[string]rule {
	return map[string]rule{
		"storage_metadata": {where: `t.key <> 'search_index_compacted_at'`},
		"profiles":         {exported: map[string]string{"role": `'StandardUser'`, "display_name": "t.display_name"}},
		"libraries":        {legible: []string{"kind", "area"}, standIn: map[string]string{"name": `'Vault'`}},
		"vault_libraries":  {unsealed: true},
		"library_folders": {
			// A Vault folder's path is all that keeps the scan of a folder around it out, so no restore may lack it.
			unsealed: true, paths: []string{"path"},
			// Every file is new to the first scan, and none of them is an arrival to be moved. library.MarkScanned brings the time back.
			restored: map[string]string{
				"offline_since": "NULL", "last_scanned_at": "NULL", "files_arrivals_since": `max(t.files_arrivals_since, '9999-01-01T00:00:00.000Z')`,
			},
		},
		"vault_library_lookups":  {unsealed: true},
		"plugin_records":         {sealedIf: `t.saw_vault`},
		"plugin_secrets":         {sealedIf: `t.saw_vault`},
		"waiting_titles":         {sealedIf: `t.is_withheld AND t.table_name NOT IN ('works', 'media_assets')`},
		"waiting_personal_state": {restored: map[string]string{"id": "NULL"}},
	}
}

// fileRules leave out every intent, since the files have gone on since it was written.
func fileRules() map[string]rule {
	return map[string]rule{
		"import_folder":       {paths: []string{"path"}},
		"backup_destinations": {paths: []string{"path"}},
		"organise_runs":       {where: `t.stage IN ('moving', 'ended')`, restored: map[string]string{"stage": `'ended'`}},
		"folder_organise_log": {
			where: `t.outcome NOT IN ('planned', 'moving')`, paths: []string{"old_root", "new_root"},
			sealedIf: `EXISTS (SELECT 1 FROM vault_libraries v CROSS JOIN library_folders f USING (library_id) WHERE f.id IN (t.source_id, t.target_id))`,
		},
		"recycled_titles": {where: `EXISTS (SELECT 1 FROM recycled_files WHERE recycled_title_id = t.id AND recycled_at IS NOT NULL)`},
		"recycled_files":  {where: `t.recycled_at IS NOT NULL`},
	}
}

func outlineRules() map[string]rule {
	named := func(table, column string) rule {
		return rule{outline: true, where: `EXISTS (SELECT 1 FROM ` + table + ` WHERE ` + column + ` = t.id)`}
	}
	performer, studio := named("vault_artwork", "performer_id"), named("vault_artwork", "studio_id")
	person := named("person_marks", "person_id")
	person.exported = map[string]string{"match_key": "t.match_key", "name": "t.name", "wikidata_qid": "t.wikidata_qid"}
	performer.sealedIf, studio.sealedIf = "true", "true"
	return map[string]rule{
		works: {
			outline: true, instead: map[string]string{"collection_id": `iif(t.series_placement_locked, t.collection_id, NULL)`},
			legible: []string{"work_type", "media_type", "position", "disc", "ordinal_sort", "rating_age", "added_at", "created_at", "updated_at", "first_ready_at"},
			restored: map[string]string{
				"collection_id": "NULL", "series_names": "NULL", "series_placement_locked": "0", "artwork_id": "NULL", "backdrop_id": "NULL", "ready_at": "NULL",
			},
			// A key with a slash says where the files are. Only what comes before its variant is kept.
			exported: map[string]string{
				"title": "t.title", "year": "t.year", "collection_id": "NULL",
				"match_key": `iif(instr(t.match_key, '/'), substr(t.match_key, 1, instr(t.match_key, char(31))) || hex(t.id), t.match_key)`,
			},
			attach: attachSeries,
		},
		"editions": {outline: true, legible: []string{"is_extra", "sort_order", "created_at"}},
		files: {
			outline: true, instead: map[string]string{"streams": "NULL", "replay_gain": "NULL"},
			legible: []string{
				"file_size_bytes", "sample_hash", "container", "part_order", "duration_sec", "page_count", "ingested_at", "missing_since", "placement_locked",
			},
			restored: map[string]string{"missing_since": "?1", "modified_ns": "0"},
		},
		"media_asset_coverage": {outline: true, legible: []string{"position", "start_seconds", "end_seconds", "source"}},
		"library_directories": {
			outline: true, legible: []string{}, restored: map[string]string{"signature": "0", "sidecars": "0", "file_count": "0", "failed_count": "0"},
		},
		"bridge_ids": {outline: true, workColumn: "entity_id"},
		persons:      person,
		performers:   performer,
		studios:      studio,
	}
}

func personalRules() map[string]rule {
	own, plain := rule{own: mine}, rule{own: mine, unsealed: true}
	place := rule{own: mine, unsealed: true, otherCut: keepPercent}
	return map[string]rule{
		"profile_hero_settings": own, "profile_grid_preferences": own, "profile_languages": own, "profile_spoiler_settings": own,
		"profile_view_preferences": own, "doc_preferences": own, "ereader_places": own, "person_marks": own, "profile_playlists": own,
		"profile_skip_settings": own, "profile_taste_overrides": own,
		"user_marks": plain, "music_play_stats": plain, "reader_statistics": plain, "reader_highlights": plain, "moved_in_titles": plain,
		"user_states": place, "user_state_history": place, "reader_bookmarks": place,
		"resume_bookmarks": {own: mine, unsealed: true, otherCut: func(*arrival) (bool, error) { return false, nil }},
		"audiobook_bookmarks": {
			own: mine, unsealed: true, otherCut: moveToChapter, exported: map[string]string{"is_global": "0"},
		},
		"bookmark_packs":      {own: mine, otherCut: unalign},
		"bookmark_pack_items": {own: `t.pack_id IN (SELECT id FROM bookmark_packs t WHERE ` + mine + `)`},
		"personal_activity": {
			own: mine, workColumn: "work_id", outlasts: true, attach: attachSitting, exported: map[string]string{"artwork_key": "NULL"},
		},
		"collections": {
			where: fmt.Sprintf(personsList, "t.id") + ` OR EXISTS (SELECT 1 FROM works WHERE collection_id = t.id AND series_placement_locked)`,
			own:   `t.id` + myPlaylists,
			exported: map[string]string{
				"search_key": "NULL", "collection_type": `'Playlist'`, "media_type": "NULL", "match_key": "NULL", "universe_qid": "NULL",
			},
		},
		"collection_items": {
			where: fmt.Sprintf(personsList, "t.collection_id"), own: `t.collection_id` + myPlaylists, unsealed: true, attach: attachListed,
		},
		"player_queue_items": {unsealed: true, attach: attachQueued},
		"ereader_documents":  {otherCut: digestOfGoneFile},
	}
}

func correctionRules() map[string]rule {
	stories := []string{"work_qid", "context_work_qid", "spoiler_for_work_qid"}
	return map[string]rule{
		"metadata_claims": {
			workColumn: "entity_id", attach: attachClaim, givesWay: "true",
			where: fmt.Sprintf(`t.source_id IN ('person', 'stash_box') OR (t.confidence >= %v AND t.origin_id = x'') OR +t.entity_id IN %s`, metadata.Chosen, placedWorks),
		},
		"entity_assets": {
			workColumn: "entity_id", attach: attachPicture,
			where: `(t.source = 'upload' OR t.is_user_override) AND EXISTS (SELECT 1 FROM works WHERE id = t.entity_id)`,
		},
		// What a lookup found is not kept. If Alcove knew that it had written that, the next run would take it out of every file.
		"file_written_values": {where: `t.written = '[]' OR EXISTS (
			SELECT 1 FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id
			CROSS JOIN metadata_claims c ON c.entity_id IN (w.id, w.parent_id, (SELECT parent_id FROM works WHERE id = w.parent_id))
			WHERE a.id = t.asset_id AND c.source_id = 'person' AND c.value = t.written ->> 0)`},
		"identity_jobs":      {where: decided, givesWay: `NOT ` + decided, attach: attachMatch},
		"media_segments":     {where: `t.decided_at IS NOT NULL`},
		"work_links":         {where: `t.is_locked`, attach: attachLink},
		"vault_matches":      {givesWay: `t.applied_via = 'automatic'`},
		"vault_lookup_waits": {where: `t.retry_at IS NULL`, givesWay: `t.retry_at IS NOT NULL`},

		"fictional_entities":          {where: `t.id` + fmt.Sprintf(entitiesByHand, "id")},
		"fictional_entity_aliases":    {where: `t.entity_id` + fmt.Sprintf(entitiesByHand, "id")},
		"entity_relationships":        {where: `t.subject_qid` + fmt.Sprintf(entitiesByHand, "wikidata_qid"), storyColumns: stories},
		"fictional_entity_work_links": {where: byPerson, storyColumns: stories},
		"character_performer_links":   {where: byPerson, storyColumns: stories},
	}
}

// viewRules restore every item as one whose file is missing, which View's own scan knows again wherever it turns up.
// So nothing that was hidden or trashed is shown, even for a moment.
func viewRules() map[string]rule {
	const byHand = `t.source <> 'file'`
	return map[string]rule{
		"view_sources":     {paths: []string{"path"}, restored: map[string]string{"offline_since": "NULL", "last_scanned_at": "NULL"}},
		"view_directories": {restored: map[string]string{"signature": "0", "problem": "NULL"}},
		"local_items": {
			instead:  map[string]string{"placeholder": "NULL", "problem": "NULL"},
			restored: map[string]string{"missing_since": `coalesce(t.missing_since, ?1)`},
		},
		"local_files": {
			where: `t.role = 'primary'`,
			restored: map[string]string{
				"missing_since": `coalesce(t.missing_since, ?1)`,
				"modified_ns":   fmt.Sprintf(`iif(t.missing_since IS NULL, %d, t.modified_ns)`, view.NotSeenSinceRestore),
			},
		},
		"tags":                   {where: `EXISTS (SELECT 1 FROM local_item_tag_links WHERE tag_id = t.id AND source <> 'file')`},
		"local_item_tag_links":   {where: byHand},
		"local_item_annotations": {where: byHand},
		// A move that was under way is not taken up again: the files have gone on since.
		"view_tidy_moves": {where: `t.state = 'moved'`},
		"view_tidy_jobs":  {restored: map[string]string{"state": `replace(t.state, 'running', 'failed')`}},
		"view_shared_transfers": {restored: map[string]string{
			"state":    `iif(t.state IN ('completed', 'cleanup_pending'), 'completed', 'failed')`,
			"manifest": `iif(t.state IN ('completed', 'cleanup_pending'), t.manifest, NULL)`,
			"error":    `iif(t.state IN ('planned', 'transferring'), 'It was under way when the backup was made.', t.error)`,
		}},
	}
}
