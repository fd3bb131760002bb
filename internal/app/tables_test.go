package app_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestEveryTableHasABackupClass(t *testing.T) {
	t.Parallel()
	tables, err := db.Tables(apptest.New(t).Store.Read(t.Context()))
	apptest.Must(t, err)
	apptest.Equal(t, "the tables with a class", slices.Sorted(maps.Keys(app.BackupClasses())), tables)
}

// unscoped lists the tables that a Viewer reads whole, by why that is safe.
var unscoped = map[string][]string{
	"they are about the store and its jobs, and no reply is drawn from their rows": {
		"storage_metadata", "data_store_upgrades", "river_job", "river_leader", "river_queue", "river_notification",
	},
	"signing in reads them before there is anyone to scope them to": {
		"households", "profiles", "accounts", "account_credentials", "api_keys", "auth_sessions",
		"setup_codes", "sign_in_links", "sign_in_attempts", "sign_in_ceremonies", "profile_credentials", "openid_providers", "mail_settings",
		"account_invitations", "account_two_step", "account_passkeys", "account_external_logins", "password_recovery_codes", "password_reset_challenges",
		"applications", "device_tokens", "device_pairing_requests",
	},
	"the scope is made from them": {
		"profile_feature_grants", "profile_library_hidden", "library_profile_grants", "vault_libraries", "nsfw_session_unlocks",
		"profile_nsfw_settings", "profile_admin_protections", "profile_admin_unlocks", "profile_view_policies", "profile_given_pins", "profile_sealed_spaces",
	},
	"they say how Local AI is set up, or are read only beside a scoped row": {
		"ai_server", "ai_features", "ai_import_guesses",
	},
	"only routes for administrators read them": {
		"notification_settings", "notification_channels", "notification_channel_state", "notification_rate_marks",
	},
	"only the calls of the plugin that wrote them read them, and no route":       {"plugin_records", "plugin_blobs", "plugin_secrets", "plugin_event_cursors"},
	"they are about providers, and name no title":                                {"lookup_settings", "metadata_providers", "provider_health"},
	"routes only count them, and leave out the Vault's and what people imported": {"backup_restores", "waiting_titles", "waiting_personal_state", "waiting_dates"},
	"they are the schedule of write-back, and what only jobs read of it":         {"file_write_runs", "file_written_values", "file_written_sidecars", "retagged_files"},
	"no route reads them": {"provider_response_cache", "series_aliases", "lore_files", "segment_searches", "moved_in_titles", "moved_in_playlists"},
	"they are read only beside the scoped row that they add to": {
		"doc_rule_actions", "text_track_contents", "narrative_root_user_overrides", "fictional_entity_user_overrides", "fictional_entity_aliases",
		"view_shared_contribution_items", "view_shared_contribution_events", "view_shared_transfers",
		"view_discarded_files", "view_duplicate_groups", "view_tidy_jobs", "view_tidy_moves", "view_tidy_schedules",
	},
	"only the Vault's routes read them, beside a scoped row":                                 {"vault_library_lookups", "vault_search_texts", "vault_file_fingerprints", "vault_lookup_waits"},
	"a smart one is seen if its rule picks a visible title, which only its feature can tell": {"custom_collections"},
	"they yield only keys, which are joined to a scoped table": {
		"subtitle_search_index", "search_index", "person_search_index", "collection_search_index", "local_item_search", "document_search", "document_search_words",
	},
}

func TestEveryTableIsScopedOrListedAsUnscoped(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	tables, err := db.Tables(a.Store.Read(t.Context()))
	apptest.Must(t, err)
	// A view reads the real tables, so it needs its own place in the scope.
	tables = append(tables, a.Strings(`SELECT name FROM sqlite_schema WHERE type = 'view'`)...)
	viewer, err := access.Console(t.Context(), a.Store)
	apptest.Must(t, err)
	var accounted []string
	for _, table := range tables {
		a.OnQuery(func(query string, _ []any) {
			if strings.Contains(query, table+" AS NOT MATERIALIZED (SELECT t.* FROM main."+table+" t") {
				accounted = append(accounted, table)
			}
		})
		_, err := viewer.Read(t.Context()).Query(`SELECT 1 FROM ` + table).Exists()
		apptest.Must(t, err)
	}
	a.OnQuery(nil)
	for _, tables := range unscoped {
		accounted = append(accounted, tables...)
	}
	slices.Sort(accounted)
	slices.Sort(tables)
	apptest.Equal(t, "the tables that are scoped or listed", accounted, tables)
}
