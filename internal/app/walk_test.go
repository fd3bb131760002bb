package app_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestMain(m *testing.M) {
	// The folder picker opens in the home folder, which must not be a real one.
	home, err := os.MkdirTemp("", "alcove-home-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	os.Setenv("HOME", home)
	os.Setenv("USERPROFILE", home)
	m.Run()
}

// The walk takes its routes from the router and their parameters from the OpenAPI
// document. These tables tell it what to fill in, and it fails on anything they lack.
var (
	// idSources finds every id of one sort, hidden or not.
	idSources = map[string]string{
		"work":            `SELECT id FROM works`,
		"file":            `SELECT id FROM media_assets`,
		"text track":      `SELECT id FROM text_tracks`,
		"picture":         `SELECT id FROM entity_assets UNION ALL SELECT id FROM vault_artwork`,
		"vault name":      `SELECT id FROM vault_performers UNION ALL SELECT id FROM vault_studios UNION ALL SELECT id FROM vault_tags`,
		"vault server":    `SELECT id FROM vault_lookup_servers`,
		"person":          `SELECT id FROM persons`,
		"collection":      `SELECT id FROM collections`,
		"library":         `SELECT id FROM libraries`,
		"folder":          `SELECT id FROM library_folders`,
		"profile":         `SELECT id FROM profiles`,
		"bookmark":        `SELECT id FROM audiobook_bookmarks`,
		"pack":            `SELECT id FROM bookmark_packs`,
		"reader bookmark": `SELECT id FROM reader_bookmarks`,
		"highlight":       `SELECT id FROM reader_highlights`,
		"activity":        `SELECT id FROM personal_activity`,
		"contribution":    `SELECT id FROM view_shared_contributions`,
		"review":          `SELECT id FROM review_queue`,
		"suggestion":      `SELECT id FROM plugin_suggestions`,
		"lore source":     `SELECT id FROM plugin_lore_sources`,
		"entity":          `SELECT id FROM fictional_entities`,
		"household":       `SELECT id FROM households`,
		"photo":           `SELECT id FROM profile_photos`,
		"session":         `SELECT id FROM auth_sessions`,
		"passkey":         `SELECT id FROM account_passkeys`,
		"link":            `SELECT id FROM account_external_logins`,
		"provider":        `SELECT id FROM openid_providers`,
		"copy":            `SELECT id FROM offline_variants`,
		"device":          `SELECT id FROM client_devices`,
		"application":     `SELECT id FROM applications`,
		"key":             `SELECT id FROM api_keys`,
		"webhook":         `SELECT id FROM application_webhooks`,
		"notification":    `SELECT id FROM notifications`,
		"gallery":         `SELECT id FROM view_galleries`,
		"public link":     `SELECT id FROM view_public_links`,
		"collection rule": `SELECT id FROM collection_view_sources`,
		"intake file":     `SELECT id FROM view_intake_files`,
		"app password":    `SELECT id FROM app_passwords`,
		"view item":       `SELECT id FROM local_items`,
		"custom field":    `SELECT id FROM doc_field_definitions`,
		"filing rule":     `SELECT id FROM doc_rules`,
		"saved view":      `SELECT id FROM doc_saved_views`,
		"alignment":       `SELECT id FROM alignment_jobs`,
		"segment":         `SELECT id FROM media_segments`,
		"operation":       `SELECT id FROM media_operations`,
		"excluded file":   `SELECT id FROM excluded_source_files`,
		"recycled title":  `SELECT id FROM recycled_titles`,
		"organise run":    `SELECT id FROM organise_runs`,
		"destination":     `SELECT id FROM backup_destinations`,
		"view source":     `SELECT id FROM view_sources`,
	}
	// idSorts goes by the word before {id} in a path, or by a parameter's name.
	idSorts = map[string]string{
		"works": "work", "parent": "work", "files": "file", "text-tracks": "text track", "artwork": "picture",
		"people": "person", "person": "person", "series": "collection", "playlists": "collection",
		"libraries": "library", "library": "library", "folders": "folder", "folder_id": "folder",
		"profile": "profile", "bookmarks": "bookmark", "bookmark-packs": "pack", "reader-bookmarks": "reader bookmark",
		"highlights": "highlight", "activity": "activity", "work_id": "work", "work_ids": "work",
		"universes": "collection", "universe": "collection", "collections": "collection", "reviews": "review", "entities": "entity", "add": "work",
		"profiles": "profile", "profile_id": "profile", "households": "household", "household_id": "household", "avatars": "photo",
		"titles": "work", "performer": "vault name", "studio": "vault name", "tag": "vault name", "servers": "vault server",
		"contributions": "contribution", "submitted": "view item", "duplicates": "view item",
		"sessions": "session", "passkeys": "passkey", "linked-sign-ins": "link", "openid-providers": "provider", "provider_id": "provider",
		"galleries": "gallery", "gallery_ids": "gallery", "public-links": "public link", "collection-rules": "collection rule",
		"copies": "copy", "downloads": "copy", "copy_id": "copy", "devices": "device", "applications": "application", "keys": "key", "app-passwords": "app password",
		"webhooks": "webhook", "webhook-consents": "webhook", "notifications": "notification",
		"uploads": "intake file", "rejected": "intake file", "backup-devices": "device", "photo-downloads": "view item", "item_id": "view item",
		"documents": "view item", "document-fields": "custom field", "filing-rules": "filing rule", "rule": "filing rule", "rule_ids": "filing rule", "saved-views": "saved view", "saved_view": "saved view",
		"operations": "operation", "recycle-bin": "recycled title", "through": "recycled title", "excluded_ids": "excluded file",
		"plugin-suggestions": "suggestion", "lore-sources": "lore source", "runs": "organise run", "ledgers": "organise run",
		"progress": "document", "alignments": "alignment", "segments": "segment", "players": "work", "companions": "work",
		"backup-destinations": "destination",
		"items":               "view item", "item_ids": "view item", "sources": "view source", "source": "view source",
	}
	// parameterValues is for what is neither an id, a boolean nor one of a list.
	parameterValues = map[string][]string{
		"q":      {"harbour", "secret", "s", "se", "ecre", "ada marsh", "tides", "title t00", "gulls"},
		"query":  {"harbour", "secret", "ada"},
		"genre":  {"Drama", "Secret Genre"},
		"decade": {"1950", "2000"},
		"folder": {".", "Harbour Lights (2001)", "Secret Lights (1951)", "Ada Marsh"},
		"path":   {"Ada Marsh", "Harbour Coast"},
		"limit":  {"2"}, // and each cursor is followed
		"cursor": {}, "target_id": {absentID}, "library_name": {},
		"number": {"1"}, "segment": {"0"}, "index": {"0"}, "stream": {"2"}, "recipe": {"480"},
		"title": {}, "name": {}, "author": {}, "before": {}, "file": {},
		"supports": {"mp4,h264,flac"}, "quality": {}, "audio": {}, "burn": {}, "at": {}, "from": {}, "cfi": {},
		"month": {"2001-06", "1951-06"}, "to": {"1960-01-01"}, "on_day": {"06-15"}, "bounds": {"-180,-90,180,90"}, "v": {},
		"correspondent": {"Ada Marsh", "Secret Sender"}, "document_type": {"Bill", "Secret Type"}, "year": {"2001", "1951"},
		"place": {"France", "Japan"}, "camera": {"Harbour Camera", "Secret Camera"}, "zoom": {"9"}, "ticket": {},
		"feature": {"vibe_tags"},
		"channel": {"email"}, "signature": {"unsigned"},
		"plugin":   {"alcove.listenbrainz"},
		"provider": {"nobody"}, "address": {}, "entity": {}, "other": {}, "key": {"needs-nothing"}, "task": {"prune_records"},
		"backup": {"absent.alcove-backup"}, "code": {}, "size_bytes": {}, "offset": {},
	}
	// viewNames is for the parameters that are names in View, and ids elsewhere.
	viewNames = map[string][]string{"person": {"Ada Marsh", "Secret Friend"}, "tag": {"Beach", "Secret Tag"}}
	// bodies has ID where an id of that field's sort goes.
	bodies = map[string]string{
		"POST /api/v1/works/{id}/plugin-actions":          `{"plugin_id": "none", "key": "none"}`,
		"PUT /api/v1/hero-plugins/{plugin}":               `{"enabled": true}`,
		"POST /api/v1/universes/{id}/lore-sources":        `{"plugin_id": "none", "address": "none"}`,
		"POST /api/v1/plugin-suggestions/{id}/resolution": `{"accept": true}`,

		"POST /api/v1/setup":                            `{"code": "WRONG", "name": "Ada", "email": "ada@example.com", "password": "a long way round"}`,
		"POST /api/v1/session":                          `{"email": "ada@example.com", "password": "a long way round"}`,
		"POST /api/v1/session/link":                     `{"token": "wrong"}`,
		"POST /api/v1/session/passkey":                  `{"ceremony": "wrong", "credential": {}}`,
		"POST /api/v1/account/passkeys":                 `{"ceremony": "wrong", "credential": {}}`,
		"POST /api/v1/session/openid":                   `{"provider_id": "ID"}`,
		"POST /api/v1/account/linked-sign-ins":          `{"provider_id": "ID"}`,
		"POST /api/v1/invitation-checks":                `{"code": "WRONG"}`,
		"POST /api/v1/session/invitation":               `{"code": "WRONG", "password": "a long way round"}`,
		"POST /api/v1/password-reset-requests":          `{"email": "ada@example.com"}`,
		"POST /api/v1/password-resets":                  `{"token": "wrong", "password": "a long way round"}`,
		"POST /api/v1/session/confirmation":             `{}`,
		"POST /api/v1/account/pin-removal":              `{}`,
		"PUT /api/v1/account/password":                  `{"password": "short"}`,
		"PUT /api/v1/account/email":                     `{"email": "none"}`,
		"PUT /api/v1/account/two-step":                  `{"code": "0"}`,
		"POST /api/v1/profiles/{id}/invitation":         `{"email": "kit@example.com"}`,
		"POST /api/v1/profiles/{id}/temporary-password": `{}`,
		"PATCH /api/v1/profiles/{id}/account":           `{"enabled": false}`,
		"POST /api/v1/folders/{id}/kind-change":         `{"kind": "comics", "library_name": "two\nlines"}`,
		"POST /api/v1/works/{id}/deletion":              `{"confirmation": "stale"}`,
		"POST /api/v1/excluded-files/add-back":          `{"excluded_ids": ["ID"]}`,
		"POST /api/v1/view/contribution-previews":       `{"item_ids": ["ID"]}`,
		"POST /api/v1/view/contributions":               `{"item_ids": ["ID"], "idempotency_key": "walked"}`,
		"POST /api/v1/view/contributions/{id}/decision": `{"accept": true, "revision": 1}`,
		"POST /api/v1/view/trash-previews":              `{"space": "mine", "item_ids": ["ID"]}`,
		"POST /api/v1/view/trash-emptyings":             `{"space": "mine", "item_ids": ["ID"]}`,
		"POST /api/v1/view/duplicates/{id}/cleanup":     `{"keep_file_id": "` + absentID + `"}`,
		"PUT /api/v1/view/sources/{id}/tidy-schedule":   `{"nightly": true}`,
		"PUT /api/v1/profiles/{id}/view-policy":         `{"open_shared_library": true, "send_to_shared_library": true, "share_galleries": true, "photos": true, "personal_videos": true, "documents": true}`,
		"PUT /api/v1/mail":                              `{"host": "/", "port": 1, "security": "none", "username": "", "sender": "", "link_address": ""}`,
		"PUT /api/v1/openid-providers/{id}":             `{"name": "None", "client_id": "none"}`,
		"POST /api/v1/mail/test":                        `{"to": "nobody"}`,
		"POST /api/v1/openid-providers":                 `{"name": "None", "issuer": "none", "client_id": "none"}`,
		"PUT /api/v1/session/profile":                   `{"profile_id": "ID"}`,
		"PUT /api/v1/profiles/{id}/look":                `{"name": "Renamed", "avatar_color": "#336699"}`,
		"PUT /api/v1/profiles/{id}/photo":               `"not a picture"`,
		"PUT /api/v1/profiles/{id}/pin":                 `{"pin": ""}`,
		"POST /api/v1/session/admin-unlock":             `{"pin": "0000"}`,
		"PUT /api/v1/admin-pin":                         `{"mode": "off"}`,
		"PATCH /api/v1/households/{id}":                 `{"name": "Renamed"}`,
		"POST /api/v1/profiles":                         `{"name": "Walked", "avatar_color": "#336699", "household_id": "ID"}`,
		"PUT /api/v1/profiles/{id}/access":              `{"kids": true, "server_admin": false, "household_admin": false, "content_limit": 0, "allow_unrated": false, "areas": [], "hidden_library_ids": []}`,
		"PUT /api/v1/libraries/{id}/audience":           `{"selected": true, "profile_ids": []}`,
		"PATCH /api/v1/folders/{id}":                    `{"suits_children": true}`,
		"PUT /api/v1/works/{id}/progress":               `{"finished": true}`,
		"POST /api/v1/folders":                          `{"path": "not from the top"}`,
		"PUT /api/v1/libraries/{id}/write-back":         `{"enabled": false}`,
		"PUT /api/v1/write-back/schedule":               `{"interval_minutes": 60}`,
		"PATCH /api/v1/libraries/{id}":                  `{"name": "Renamed"}`,
		"PATCH /api/v1/organise/folders/{id}":           `{"exact_copies": "keep_one"}`,
		"POST /api/v1/organise/runs":                    `{"folder_id": "ID"}`,
		"PUT /api/v1/libraries/{id}/naming":             `{"template": "{"}`,
		"POST /api/v1/libraries/{id}/naming-trials":     `{"template": "{Title}"}`,
		"PUT /api/v1/import-folder":                     `{"path": "not from the top"}`,
		"POST /api/v1/import-folder/choices":            `{"file_ids": ["` + absentID + `"], "library_id": "` + absentID + `"}`,
		"POST /api/v1/import-folder/retries":            `{"file_ids": ["` + absentID + `"]}`,
		"POST /api/v1/folders/{id}/merge":               `{"target_id": "` + absentID + `"}`,
		"POST /api/v1/scan":                             `{"folder_id": "ID"}`,
		"PATCH /api/v1/works/{id}/marks":                `{"liked": true}`,
		"PATCH /api/v1/people/{id}/marks":               `{"liked": true}`,
		"PATCH /api/v1/taste":                           `{"group": "genre", "name": "Walked", "action": "none"}`,
		"PATCH /api/v1/preferences":                     `{}`,
		"PUT /api/v1/queue":                             `{"entries": [{"place": 0, "work_id": "ID"}], "current": 0, "repeat": "off", "shuffled": false}`,
		"POST /api/v1/playlists":                        `{"title": "Walked", "work_ids": ["ID"]}`,
		"POST /api/v1/playlist-imports":                 `"Ada Marsh/Secret Songs/01 Secret.mp3"`,
		"PATCH /api/v1/playlists/{id}":                  `{"title": "Renamed"}`,
		"POST /api/v1/playlists/{id}/items":             `{"work_ids": ["` + absentID + `"]}`,
		"PUT /api/v1/files/{id}/chapters/{index}":       `{"title": "Renamed"}`,
		"PATCH /api/v1/text-tracks/{id}":                `{"rejected": true}`,
		"POST /api/v1/works/{id}/reader-bookmarks":      `{"page": 1, "percent": 1}`,
		"POST /api/v1/works/{id}/highlights":            `{"cfi": "epubcfi(/6/2)", "percent": 1, "text": "Words", "color": "#f5c542"}`,
		"PATCH /api/v1/highlights/{id}":                 `{"note": "Changed"}`,
		"POST /api/v1/works/{id}/bookmarks":             `{"position_seconds": 1}`,
		"PUT /api/v1/bookmarks/{id}":                    `{"position_seconds": 2}`,
		"POST /api/v1/works/{id}/bookmark-packs":        `"not a pack"`,
		"PATCH /api/v1/bookmark-packs/{id}":             `{"enabled": false}`,
		"PUT /api/v1/local-ai/server":                   `{"url": "none"}`,
		"PUT /api/v1/local-ai/features/{feature}":       `{"enabled": false}`,
		"PATCH /api/v1/lookups":                         `{}`,
		"PATCH /api/v1/providers/{provider}":            `{}`,
		"POST /api/v1/reviews/{id}/resolution":          `{}`,
		"PUT /api/v1/works/{id}/match":                  `{"provider": "open_library", "key": "OL2001W"}`,
		"POST /api/v1/works/{id}/match-search":          `{}`,
		"POST /api/v1/works/{id}/lookup":                `{}`,
		"POST /api/v1/works/{id}/text-tracks":           `{}`,
		"PATCH /api/v1/works/{id}/fields":               `{"set": {"title": ["Renamed"]}}`,
		"POST /api/v1/bulk-edits":                       `{"work_ids": ["ID"], "set": {"title": ["Renamed"]}}`,
		"PUT /api/v1/works/{id}/placement":              `{"series": "Moved"}`,
		"POST /api/v1/works/{id}/merge":                 `{"work_ids": ["` + absentID + `"]}`,
		"POST /api/v1/works/{id}/split":                 `{"edition_id": "` + absentID + `"}`,
		"PUT /api/v1/works/{id}/artwork":                `{"slot": "cover"}`,
		"POST /api/v1/works/{id}/artwork":               `"not a picture"`,
		"PUT /api/v1/players/{id}":                      `{"state": "playing", "work_id": "ID"}`,
		"POST /api/v1/players/{id}/commands":            `{"action": "pause"}`,
		"PUT /api/v1/companions/{id}":                   `{"work_id": "ID"}`,
		"PUT /api/v1/spoiler-boundary":                  `{"boundary": "everything"}`,
		"POST /api/v1/universes":                        `{"title": "Walked", "work_ids": ["ID"]}`,
		"PUT /api/v1/universes/{id}":                    `{"title": "Renamed"}`,
		"POST /api/v1/universes/{id}/works":             `{}`,
		"POST /api/v1/works/{id}/links":                 `{"work_id": "` + absentID + `", "type": "none"}`,
		"POST /api/v1/entities":                         `{"type": "place", "name": "Walked", "appearances": [{"work_id": "ID"}], "relations": []}`,
		"PUT /api/v1/entities/{id}":                     `{"type": "place", "name": "Renamed", "appearances": [], "relations": []}`,
		"POST /api/v1/collections":                      `{"title": "Walked", "add": ["ID"]}`,
		"PATCH /api/v1/collections/{id}":                `{"title": "Renamed"}`,
		"POST /api/v1/view/galleries":                   `{"name": "", "add": ["ID"]}`,
		"PATCH /api/v1/view/galleries/{id}":             `{"name": "Renamed"}`,
		"PUT /api/v1/view/gallery-order":                `{"gallery_ids": ["ID"]}`,
		"PUT /api/v1/view/galleries/{id}/shares":        `{"shares": []}`,
		"POST /api/v1/view/galleries/{id}/public-links": `{"days": 1}`,
		"POST /api/v1/view/gallery-previews":            `{"version": 1, "groups": [{"match_mode": "all", "conditions": [{"field": "media_type", "op": "known"}]}]}`,
		"PUT /api/v1/public-link-settings":              `{"allowed": true}`,
		"POST /api/v1/public-link-visits":               `{"token": "wrong"}`,
		"POST /api/v1/files/{id}/segments":              `{"kind": "intro", "start_seconds": 1, "end_seconds": 3}`,
		"PUT /api/v1/segments/{id}":                     `{"kind": "recap", "start_seconds": 1, "end_seconds": 3}`,
		"POST /api/v1/works/{id}/copies":                `{"quality": "original"}`,
		"POST /api/v1/devices/current/downloads":        `{"copy_id": "ID", "stored_bytes": 1}`,
		"PUT /api/v1/devices/current/profile":           `{"profile_id": "ID"}`,
		"POST /api/v1/pairing-checks":                   `{"code": "WRONG"}`,
		"POST /api/v1/pairing-decisions":                `{"code": "WRONG", "approve": false}`,
		"POST /api/v1/applications":                     `{"name": "Walked", "client_id": "", "permissions": []}`,
		"POST /api/v1/webhooks":                         `{"name": "", "events": []}`,
		"PUT /api/v1/webhooks/{id}":                     `{"name": "", "events": []}`,
		"PATCH /api/v1/webhooks/{id}":                   `{"enabled": false}`,
		"PUT /api/v1/webhook-consents/{id}":             `{"shared": false}`,
		"POST /api/v1/plugins":                          `"not a plugin"`,
		"PUT /api/v1/plugins/{plugin}/file":             `"not a plugin"`,
		"PATCH /api/v1/plugins/{plugin}":                `{}`,
		"PUT /api/v1/providers/{provider}/libraries":    `{"library_ids": []}`,
		"POST /api/v1/notifications/read":               `{"through": "2001-01-01T00:00:00Z"}`,
		"PUT /api/v1/plugin-connections/{plugin}":       `{}`,
		"PATCH /api/v1/notifications/{id}":              `{"read": false}`,
		"PATCH /api/v1/notification-settings":           `{}`,
		"POST /api/v1/notification-channels":            `{"kind": "ntfy", "name": ""}`,
		"PUT /api/v1/notification-channels/{channel}":   `{"kind": "ntfy", "name": ""}`,
		"PATCH /api/v1/notification-channels/{channel}": `{"enabled": true}`,
		"PATCH /api/v1/applications/{id}":               `{}`,
		"POST /api/v1/view/import-areas":                `{"profile_id": "ID"}`,
		"POST /api/v1/view/photo-downloads":             `{"item_id": "ID", "stored_bytes": 1}`,
		"PUT /api/v1/backup-schedule":                   `{"frequency": "off", "time": "02:00", "keep": 10}`,
		"PUT /api/v1/backup-passphrase":                 `{"passphrase": "short"}`,
		"POST /api/v1/backup-destinations":              `{"name": "None", "kind": "folder", "path": "not from the top"}`,
		"PUT /api/v1/backup-destinations/{id}":          `{"name": "None", "kind": "folder", "path": "not from the top"}`,
		"POST /api/v1/restore-previews":                 `{"name": "absent.alcove-backup"}`,
		"POST /api/v1/backup-uploads":                   `"not a backup"`,
		"POST /api/v1/setup/backup-uploads":             `"not a backup"`,
		"POST /api/v1/personal-imports":                 `"not an export"`,
		"POST /api/v1/restores":                         `{"name": "absent.alcove-backup"}`,
		"POST /api/v1/setup/restore-previews":           `{"name": "absent.alcove-backup"}`,
		"POST /api/v1/setup/restores":                   `{"name": "absent.alcove-backup"}`,
		"POST /api/v1/backup/checks":                    `{"sha256": []}`,
		"PUT /api/v1/backup-devices/{id}":               `{"profile_id": null}`,
		"POST /api/v1/app-passwords":                    `{"label": ""}`,
		"POST /kosync/users/create":                     `{"username": "nobody", "password": "wrong"}`,
		"PUT /kosync/syncs/progress":                    `{"document": "walked", "progress": "1", "percentage": 0.5, "device": "Walked", "device_id": "1"}`,
		"PATCH /api/v1/view/items":                      `{"item_ids": ["ID"], "favorite": true}`,
		"POST /api/v1/view/sources":                     `{"path": "not from the top", "kind": "photos"}`,
		"PATCH /api/v1/view/preferences":                `{}`,
		"POST /api/v1/view/zips":                        `{"item_ids": ["ID"]}`,
		"PATCH /api/v1/view/sources/{id}":               `{"name": "Renamed"}`,
		"POST /api/v1/keys":                             `{"label": "", "role": "consumer"}`,
		"PUT /api/v1/profiles/{id}/vault-mode":          `{"mode": "off", "idle_lock_minutes": 5}`,
		"POST /api/v1/session/vault":                    `{}`,
		"POST /api/v1/vault/excluded-files/add-back":    `{"excluded_ids": ["ID"]}`,
		"PATCH /api/v1/vault/titles/{id}":               `{"title": "Renamed"}`,
		"PUT /api/v1/vault/titles/{id}/cover":           `"not a picture"`,
		"POST /api/v1/vault/titles/{id}/match-search":   `{}`,
		"PUT /api/v1/vault/titles/{id}/match":           `{"record_id": "1", "fields": []}`,
		"POST /api/v1/vault/folders":                    `{"path": "not from the top", "kind": "books", "adults_confirmed": true}`,
		"PUT /api/v1/vault/libraries/{id}":              `{"name": "Renamed", "server_id": null}`,
		"POST /api/v1/vault/servers":                    `{"name": "None", "endpoint": "none", "send_fingerprints": false}`,
		"PUT /api/v1/vault/servers/{id}":                `{"name": "None", "endpoint": "none", "send_fingerprints": false}`,
		"POST /api/v1/collection-previews":              everythingRule,
	}
	// alsoWith is laid over every request to a route, so that filters meet each order.
	alsoWith = map[string][]string{
		"GET /api/v1/works":             {"", "sort=played&limit=7", "type=episode&sort=added"},
		"GET /stream/artwork/{id}":      {"size=tiny"},
		"GET /stream/provider-pictures": {"provider=open_library&address=https://covers.openlibrary.org/1.jpg"},
		"GET /opds/artwork/{id}":        {"size=small"},
		"DELETE /api/v1/activity":       {"before=2001-01-01T00:00:00Z"},
	}
	// unrepeatable routes end the caller's session or app passwords, lock their Vault, or answer with a new secret and nothing else.
	// Those of backups queue a task, or date their reply.
	unrepeatable = []string{
		"DELETE /api/v1/local-ai/server", // whose models are then to be listed
		"POST /api/v1/backups", "POST /api/v1/trial-restores", "GET /stream/personal-export",
		"DELETE /api/v1/session", "DELETE /api/v1/account/sessions", "DELETE /api/v1/session/vault", "POST /api/v1/account/two-step", "POST /api/v1/account/recovery-codes",
	}
	// costly routes run ffmpeg or draw a page, so of the ids that the caller sees they get only enough for one success.
	costly = regexp.MustCompile(`/hls/|/sound|/preview|/subtitles/|/converted|/stream/view/documents/.*/pages/`)
)

const (
	idMark         = "ID"
	absentID       = "01890000-0000-7000-8000-000000000001"
	everythingRule = `{"version": 1, "groups": [{"match_mode": "all", "conditions": [{"field": "title", "op": "known"}]}]}`
)

// request is a way to call a route. If idSort is set, idMark stands for an id of that sort.
type request struct {
	route, method, target, body, idSort string
	// via is set for another app's protocol, and has the app passwords.
	via *walk
}

type schema struct {
	Type  string
	Enum  []any
	Items *schema
}

func (s schema) values() (all []string) {
	for _, value := range s.Enum {
		all = append(all, fmt.Sprint(value))
	}
	return all
}

type parameter struct {
	Name, In string
	Schema   schema
}

type operation struct {
	Parameters  []parameter
	RequestBody any
	Responses   map[string]struct{ Content map[string]any }
}

// walk is every way to call every route.
type walk struct {
	t        *testing.T
	a        *apptest.Alcove
	policies map[string]access.Policy
	requests []request
	// streams never end, so they are followed rather than called.
	streams []string
	apps    map[db.ID]*apptest.App
}

func newWalk(t *testing.T, a *apptest.Alcove) *walk {
	t.Helper()
	w := &walk{t: t, a: a, policies: a.Router(nil).Routes()}
	document := apptest.Get[struct {
		Paths map[string]map[string]operation
	}](a.Client, "openapi.json")
	for _, route := range slices.Sorted(maps.Keys(w.policies)) {
		method, path, found := strings.Cut(route, " ")
		if !found {
			method, path = http.MethodPost, route+"anything"
		}
		if w.policies[route] == access.OtherApps {
			w.addProtocol(route, method, path)
			continue
		}
		op := document.Paths[path][strings.ToLower(method)]
		if _, endless := op.Responses["200"].Content["text/event-stream"]; endless {
			w.streams = append(w.streams, route)
			continue
		}
		w.add(request{route: route, method: method, target: path}, op)
	}
	w.connectApps()
	// A task that is queued stays so, whether the walk asks for it again or its hour comes.
	for _, task := range apptest.Items[tasks.ScheduledTask](a.Client, "system/scheduled-tasks") {
		a.Act(http.MethodPost, "system/scheduled-tasks/"+task.Key+"/runs", nil)
	}
	apptest.Equal(t, "the streams that the walk knows how to follow", w.streams, []string{"GET /api/v1/events"})
	return w
}

var (
	pathParameter = regexp.MustCompile(`([^/]*)/\{([^}]*)\}`)
	idField       = regexp.MustCompile(`"(\w+)": \[?"` + idMark + `"`)
)

func (w *walk) add(base request, op operation) {
	if strings.Contains(base.target, "{item}") {
		w.addForEachHolder(base, op)
		return
	}
	unknown := func(what string) { w.t.Fatalf("the walk does not know how to fill %s of %s", what, base.route) }
	sortOf := func(name string) string {
		if idSorts[name] == "" {
			unknown("the id in " + name)
		}
		return idSorts[name]
	}
	for _, match := range pathParameter.FindAllStringSubmatch(base.target, -1) {
		value := idMark
		switch name := match[2]; {
		case name == "id":
			base.idSort = sortOf(match[1])
		case name == "provider" && base.method == http.MethodGet:
			value = "tmdb" // the other methods would change or ask a real one
		case len(parameterValues[name]) > 0:
			value = parameterValues[name][0]
		default:
			unknown(name)
		}
		base.target = strings.Replace(base.target, "{"+match[2]+"}", value, 1)
	}
	if base.body = cmp.Or(bodies[base.route], documentBodies[base.route]); op.RequestBody != nil && base.body == "" {
		unknown("the body")
	}
	if match := idField.FindStringSubmatch(base.body); match != nil {
		base.idSort = sortOf(match[1])
	}
	overlays := slices.Concat(alsoWith[base.route], documentsAlsoWith(base.route))
	if strings.HasSuffix(base.route, "/family") || strings.HasSuffix(base.route, "/path") {
		pair := w.a.Strings(`SELECT lower(hex(id)) FROM fictional_entities WHERE label IN ('Harbour Pilot', 'Harbour Master')`)
		overlays = []string{"entity=" + cmp.Or(pair...) + "&other=" + cmp.Or(pair[min(len(pair), 1):]...)}
	}
	if strings.HasSuffix(base.route, "/merge-preview") {
		overlays = w.a.Strings(`SELECT 'target_id=' || lower(hex(id)) FROM library_folders WHERE managed_since IS NOT NULL UNION ALL SELECT ''`)
	}
	if overlays == nil {
		overlays = []string{""}
	}
	for _, overlay := range overlays {
		with := func(name, value, idSort string) {
			query, _ := url.ParseQuery(overlay)
			if name != "" && query.Has(name) {
				return
			} else if name != "" {
				query.Set(name, value)
			}
			w.requests = append(w.requests, request{base.route, base.method, base.target + "?" + query.Encode(), base.body, idSort, base.via})
		}
		with("", "", base.idSort)
		for _, parameter := range op.Parameters {
			values, known := parameterValues[parameter.Name]
			if named, isName := viewNames[parameter.Name]; isName && strings.Contains(base.route, "/view/") {
				values, known = named, true
			}
			switch s := parameter.Schema; {
			case parameter.In == "path":
				continue
			case parameter.Name == "space" && documentBodies[base.route] != "":
				continue // an administrator would change the Shared Library, which the walk then reads; anyone else is refused
			case parameter.In != "query":
				unknown(parameter.Name)
			case known:
			case s.Type == "boolean":
				values = []string{"true"}
			case s.Enum != nil:
				values = s.values()
			case s.Items != nil && s.Items.Enum != nil:
				values = s.Items.values()
			case base.idSort == "":
				with(parameter.Name, idMark, sortOf(parameter.Name))
			default:
				unknown(parameter.Name)
			}
			for _, value := range values {
				with(parameter.Name, value, base.idSort)
			}
		}
	}
}

// ids returns every id in the store, by sort.
func (w *walk) ids() map[string][]string {
	all := map[string][]string{}
	for sort, query := range idSources {
		ids, err := db.Column[db.ID](w.a.Store.Read(w.t.Context()).Query(query))
		apptest.Must(w.t, err)
		for _, id := range ids {
			all[sort] = append(all[sort], id.String())
		}
	}
	w.protocolIDs(all)
	return all
}

// scanTime is all in a reply that any scan or retry changes, whatever it finds.
var scanTime = regexp.MustCompile(`"(last_scanned_at|last_tried_at|next_retry_at)":"[^"]*"`)

// measured is what the server tells of its machine, its traffic and the size of its store, which no two calls need agree on.
var measured = regexp.MustCompile(`"store_bytes":\d+|(?m)^(# \w+ )?(go_|process_|alcove_http_|alcove_store_bytes).*\n`)

// call returns all that the caller can tell from a reply, and from the pages that follow it.
func (r request) call(c *apptest.Client, id string) string {
	var body any
	if r.body != "" {
		body = json.RawMessage(strings.Replace(r.body, `"`+idMark+`"`, `"`+id+`"`, 1))
	}
	if r.method != http.MethodGet { // from one address, the ways in would soon be refused as too many
		c = c.Elsewhere()
	}
	var told strings.Builder
	first := strings.Replace(r.target, idMark, absent(r.idSort, id), 1)
	if r.via != nil {
		c, first = r.via.asApp(c, first)
	}
	for target := first; ; {
		reply := c.Do(r.method, target, body)
		contents := measured.ReplaceAllString(scanTime.ReplaceAllString(reply.Body.String(), ""), "")
		if !strings.Contains(reply.Header().Get("Content-Type"), "json") && r.route != "GET /metrics" {
			contents = fmt.Sprintf("%x", sha256.Sum256(reply.Body.Bytes()))
		}
		fmt.Fprintln(&told, reply.Code, contents, reply.Header())
		var page struct {
			NextCursor string `json:"next_cursor"`
		}
		if json.Unmarshal(reply.Body.Bytes(), &page) != nil || page.NextCursor == "" {
			return told.String()
		}
		target = first + "&cursor=" + page.NextCursor
	}
}

// replies calls every route, reading with each of ids and changing nothing.
func (w *walk) replies(c *apptest.Client, ids map[string][]string) map[request]map[string]string {
	replies := map[request]map[string]string{}
	for _, r := range w.requests {
		if slices.Contains(unrepeatable, r.route) {
			continue
		}
		replies[r] = map[string]string{absentID: r.call(c, absentID)}
		if r.method == http.MethodGet {
			for _, id := range ids[r.idSort] {
				if replies[r][id] = r.call(c, id); costly.MatchString(r.route) && strings.HasPrefix(replies[r][id], "200 ") {
					break
				}
			}
		}
	}
	return replies
}
