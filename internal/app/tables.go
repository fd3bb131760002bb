package app

import "github.com/alcove-library/alcove/internal/platform/db"

// BackupClasses says what a backup does with each table. A test fails if one is left out.
func BackupClasses() map[string]db.BackupClass {
	classes := map[string]db.BackupClass{}
	for class, tables := range map[db.BackupClass][]string{
		db.Configuration: {
			"households", "profiles", "profile_feature_grants", "accounts", "account_credentials", "api_keys",
			"libraries", "vault_libraries", "library_folders", "profile_library_hidden", "library_profile_grants",
		},
		db.Personal: {
			"user_states", "user_state_history", "user_marks", "music_play_stats", "personal_activity", "personal_activity_artwork",
			"profile_hero_settings", "profile_grid_preferences", "profile_languages", "player_sessions", "player_queue_items",
			"profile_playlists", "collections", "collection_items", "reader_statistics", "reader_bookmarks", "reader_highlights",
			"audiobook_bookmarks", "bookmark_packs", "bookmark_pack_items", "audiobook_chapter_title_overrides", "text_track_rejections",
		},
		db.Rebuildable: {
			"storage_metadata", "data_store_upgrades", "library_directories", "ingestion_log", "playlist_files",
			"works", "editions", "media_assets", "media_asset_chapters", "media_asset_coverage", "text_tracks",
			"media_inspection_holds", "unmatched_assets", "persons", "person_roles",
			"metadata_claims", "canonical_values", "canonical_value_arrays", "bridge_ids", "entity_assets",
			"search_index", "person_search_index", "collection_search_index",
		},
		db.Transient: {
			"auth_sessions", "nsfw_session_unlocks", "setup_codes", "sign_in_links", "sign_in_attempts",
			"application_events", "river_job", "river_leader", "river_queue", "river_notification",
		},
	} {
		for _, table := range tables {
			classes[table] = class
		}
	}
	return classes
}
