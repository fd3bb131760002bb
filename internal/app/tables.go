package app

import "github.com/alcove-library/alcove/internal/platform/db"

// BackupClasses says what a backup does with each table. A test fails if one is left out.
func BackupClasses() map[string]db.BackupClass {
	classes := map[string]db.BackupClass{}
	for class, tables := range map[db.BackupClass][]string{
		db.Configuration: {
			"storage_metadata", "backup_restores", "waiting_titles", "waiting_personal_state", "waiting_dates",
			"households", "profiles", "profile_feature_grants", "accounts", "account_credentials", "api_keys",
			"libraries", "vault_libraries", "library_folders", "profile_library_hidden", "library_profile_grants",
			"excluded_source_files", "recycled_titles", "recycled_files",
			"backup_settings", "backup_destinations", "backup_copies",
			"lookup_settings", "metadata_providers", "folder_first_checks", "ai_server", "ai_features",
			"naming_templates", "organise_runs", "folder_organise_log",
			"write_back_libraries", "file_write_runs",
			"vault_lookup_servers", "vault_library_lookups", "import_folder",
			"profile_photos", "profile_credentials", "profile_admin_protections", "profile_nsfw_settings", "mail_settings",
			"account_two_step", "account_passkeys", "account_external_logins", "openid_providers",
			"applications", "app_passwords", "profile_given_pins", "profile_sealed_spaces", "view_tidy_schedules",
			"doc_names", "doc_item_details", "doc_field_definitions", "doc_field_values", "doc_rules", "doc_rule_actions", "doc_saved_views", "household_locales",
			"view_spaces", "view_sources", "profile_view_policies", "plugin_lore_sources",
			"plugin_records", "plugin_secrets",
			"notification_settings", "notification_channels", "notification_channel_state", "application_webhooks", "approval_records",
			"plugins", "plugin_library_limits",
		},
		db.Personal: {
			"user_states", "user_state_history", "user_marks", "music_play_stats", "personal_activity", "personal_activity_artwork",
			"profile_hero_settings", "profile_grid_preferences", "profile_languages", "player_sessions", "player_queue_items",
			"profile_playlists", "collections", "collection_items", "reader_statistics", "reader_bookmarks", "reader_highlights",
			"audiobook_bookmarks", "bookmark_packs", "bookmark_pack_items", "audiobook_chapter_title_overrides", "text_track_rejections",
			"metadata_claims", "entity_assets", "identity_jobs", "merged_work_keys", "custom_collections", "profile_spoiler_settings",
			"vault_artwork", "vault_matches", "vault_field_sources", "vault_lookup_waits",
			"narrative_roots", "narrative_root_user_overrides", "universe_placements", "work_links", "fictional_entities",
			"fictional_entity_user_overrides", "fictional_entity_work_links", "character_performer_links", "entity_relationships",
			"fictional_entity_aliases",
			"view_galleries", "view_gallery_items", "view_gallery_shares", "view_space_notices", "collection_view_sources",
			"profile_notice_dismissals", "person_marks", "resume_bookmarks", "profile_hero_plugin_switches", "profile_taste_overrides",
			"local_items", "local_files", "view_directories", "tags", "local_item_tag_links", "local_item_annotations",
			"ereader_documents", "ereader_places", "doc_preferences",
			"profile_view_preferences", "webhook_playback_consents",
			"file_written_values", "file_written_sidecars", "media_segments", "profile_skip_settings",
			"view_shared_contributions", "view_shared_contribution_items", "view_shared_contribution_events", "view_shared_transfers",
			"view_discarded_files", "view_duplicate_groups", "view_tidy_jobs", "view_tidy_moves",
			"view_received_files", "view_sent_names", "view_devices",
			"moved_in_titles", "moved_in_playlists",
		},
		db.Rebuildable: {
			"data_store_upgrades", "library_directories", "ingestion_log", "playlist_files",
			"works", "editions", "media_assets", "media_asset_chapters", "media_asset_coverage", "text_tracks",
			"media_inspection_holds", "unmatched_assets", "persons", "person_roles",
			"canonical_values", "canonical_value_arrays", "bridge_ids", "text_track_contents", "person_aliases", "person_groups",
			"series_aliases", "series_manifest_hydrations", "series_manifest_items", "review_queue", "work_stories", "lore_files",
			"vault_performers", "vault_studios", "vault_tags", "vault_asset_performers", "vault_asset_studios", "vault_asset_tags",
			"vault_search_texts", "vault_file_fingerprints", "vault_activity",
			"subtitle_index_assets", "subtitle_index_tracks", "subtitle_lines", "subtitle_name_tags", "subtitle_search_index", "book_index_assets", "book_name_tags",
			"plugin_display_contributions", "plugin_suggestions", "plugin_lore_readings", "plugin_lore_entities", "plugin_lore_appearances",
			"search_index", "person_search_index", "collection_search_index",
			"local_item_metadata", "local_item_search", "local_item_texts", "local_item_pages", "document_search", "document_search_words",
			"work_traits", "user_taste_profiles",
			"alignment_jobs", "alignment_sentences", "ai_asked_titles", "segment_searches",
			"media_file_write_intents", "retagged_files",
		},
		db.Transient: {
			"auth_sessions", "nsfw_session_unlocks", "setup_codes", "sign_in_links", "sign_in_attempts",
			"sign_in_ceremonies", "profile_admin_unlocks", "account_invitations", "password_recovery_codes", "password_reset_challenges",
			"view_public_links", "media_operations", "folder_kind_changes",
			"scheduled_task_runs", "system_activity", "transaction_log", "plugin_activity",
			"notifications", "notification_rate_marks", "application_webhook_deliveries", "application_webhook_attempts",
			"plugin_blobs", "plugin_event_cursors", "plugin_task_queue", "plugin_profile_connections", "plugin_outbox",
			"player_device_states", "player_device_commands", "companion_sessions",
			"client_devices", "device_tokens", "device_pairing_requests", "device_downloads", "offline_variants",
			"view_intake_files", "device_photo_downloads", "import_files", "import_uploads", "folder_merges", "ai_import_guesses", "ai_usage_records",
			"provider_response_cache", "provider_health", "application_events", "river_job", "river_leader", "river_queue", "river_notification",
		},
	} {
		for _, table := range tables {
			classes[table] = class
		}
	}
	return classes
}
