package access

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// sight is what a profile may see. Its zero value is nothing.
type sight struct {
	profile, household db.ID
	// keeper is the profile too, even for an app that may not see what is personal.
	keeper db.ID
	// libraries has had areas, hidden and selected libraries applied.
	libraries []db.ID
	// vault holds the Vault's libraries while it is open. The scope takes no notice of them until they are put among the others.
	vault []db.ID
	// inside is true of the sight that has the Vault's libraries and no other.
	inside bool
	// ownSpace and sharedSpace are the ids of View's two spaces. Each is zero where the credential, or the lack of the area, shuts it.
	ownSpace, sharedSpace db.ID
	// keepsShared lets them see what has been hidden or trashed in the Shared Library.
	keepsShared bool
	// orInGallery is set only in a Visit, whose sight has nothing else: a condition on the item t, and an OR.
	orInGallery string
	// reviews is the household whose waiting contributions it sees: see Viewer.Reviewing.
	reviews db.ID
	// audiences lists, as SQL, the audiences of plugins that it is in.
	audiences string
	// ageLimit is nil for no limit.
	ageLimit     *int
	allowUnrated bool
	administers  bool
	curates      bool
	unmatched    bool
}

func (s sight) ages() []int {
	var ages []int
	if s.ageLimit == nil || s.allowUnrated {
		ages = append(ages, Unrated)
	}
	for age := 0; age <= AdultsOnly && (s.ageLimit == nil || age <= *s.ageLimit); age++ {
		ages = append(ages, age)
	}
	return ages
}

// scopeTemplate is the one definition of what is visible. Each expression takes
// its table's name, so a query that says `works` gets only visible works, and
// there is no filter to forget. The real table is `main.works`.
//
// A unary plus keeps the planner off the list indexes when a query has a better
// way in. Each `listed_by` is the same rows through one of those indexes, which
// the planner cannot tell apart: it would pick any, and sort the whole shelf.
const scopeTemplate = `
known_profiles AS {view} main.profiles t WHERE t.household_id = {household} OR {administers}),
profile_photos AS {view} main.profile_photos t WHERE EXISTS (SELECT 1 FROM known_profiles p WHERE p.id = t.profile_id)),
libraries AS {view} main.libraries t WHERE +t.id IN ({libraries})),
listed_by_title AS {view} main.works t INDEXED BY works_by_title WHERE {listed} {family}),
listed_by_added AS {view} main.works t INDEXED BY works_by_added WHERE {listed} {family}),
listed_by_year AS {view} main.works t INDEXED BY works_by_year WHERE {listed} {family}),
listed_by_creator AS {view} main.works t INDEXED BY works_by_creator WHERE {listed} AND t.sort_creator IS NOT NULL {family}),
works AS {view} main.works t WHERE +t.library_id IN ({libraries}) AND {rated} AND {ready} {family}),
tracks_of_visible_album AS {view} main.works t INDEXED BY works_tracks WHERE t.ready_at IS NOT NULL AND t.work_type = 'track' AND {rated}),
editions AS {view} main.editions t WHERE {work} t.work_id)),
media_assets AS {view} main.media_assets t
	WHERE +t.missing_since IS NULL AND EXISTS (SELECT 1 FROM editions e WHERE e.id = t.edition_id)),
work_owned_assets AS {view} main.work_owned_assets t WHERE {work} t.work_id) AND {file} t.asset_id)),
media_asset_coverage AS {view} main.media_asset_coverage t WHERE {work} t.work_id) AND {file} t.asset_id)),
media_asset_chapters AS {view} main.media_asset_chapters t WHERE {file} t.asset_id)),
text_tracks AS {view} main.text_tracks t WHERE {file} t.asset_id)),
text_track_rejections AS {view} main.text_track_rejections t WHERE {file} t.asset_id)),
audiobook_chapter_title_overrides AS {view} main.audiobook_chapter_title_overrides t WHERE {file} t.asset_id)),
media_inspection_holds AS {view} main.media_inspection_holds t WHERE {file} t.asset_id)),
media_file_write_intents AS {view} main.media_file_write_intents t WHERE {curates} AND {file} t.asset_id)),
write_back_libraries AS {view} main.write_back_libraries t WHERE {curates} AND +t.library_id IN ({libraries})),
unmatched_assets AS {view} main.unmatched_assets t WHERE {file} t.asset_id)),
collection_items AS {view} main.collection_items t WHERE {work} t.work_id) AND NOT EXISTS (
	SELECT 1 FROM main.playlist_files p
	CROSS JOIN main.library_directories d ON d.id = p.directory_id
	CROSS JOIN main.library_folders f ON f.id = d.folder_id
	WHERE p.collection_id = t.collection_id AND f.library_id NOT IN ({libraries}))
	AND NOT EXISTS (SELECT 1 FROM main.profile_playlists p WHERE p.collection_id = t.collection_id AND p.profile_id <> {profile})),
profile_playlists AS {view} main.profile_playlists t WHERE {own}),
collections AS {view} main.collections t
	WHERE EXISTS (SELECT 1 FROM collection_items i WHERE i.collection_id = t.id)
		OR EXISTS (SELECT 1 FROM profile_playlists p WHERE p.collection_id = t.id)
		OR (+t.collection_type = 'Custom' AND {curates})),
person_roles AS {view} main.person_roles t WHERE {work} t.work_id)),
persons AS {view} main.persons t WHERE EXISTS (SELECT 1 FROM person_roles r WHERE r.person_id = t.id)),
metadata_claims AS {view} main.metadata_claims t WHERE {work} t.entity_id)),
canonical_values AS {view} main.canonical_values t WHERE {work} t.entity_id)),
canonical_value_arrays AS {view} main.canonical_value_arrays t WHERE {work} t.entity_id)),
bridge_ids AS {view} main.bridge_ids t WHERE {work} t.entity_id)),
entity_assets AS {view} main.entity_assets t
	WHERE ({work} t.entity_id AND ({chooses} OR t.id IN (w.artwork_id, w.backdrop_id))) AND (t.source <> 'frame' OR {frame}))
		OR (+t.asset_type = 'Headshot' AND EXISTS (SELECT 1 FROM persons p WHERE p.id = t.entity_id))),
person_aliases AS {view} main.person_aliases t WHERE EXISTS (SELECT 1 FROM persons p WHERE p.id = t.person_id)),
person_groups AS {view} main.person_groups t WHERE EXISTS (SELECT 1 FROM persons p WHERE p.id = t.person_id)),
merged_work_keys AS {view} main.merged_work_keys t WHERE {work} t.work_id)),
identity_jobs AS {view} main.identity_jobs t WHERE {work} t.work_id)),
review_queue AS {view} main.review_queue t WHERE {work} t.entity_id)),
folder_first_checks AS {view} main.folder_first_checks t WHERE EXISTS (SELECT 1 FROM library_folders f WHERE f.id = t.source_id)),
series_manifest_hydrations AS {view} main.series_manifest_hydrations t WHERE {collection} t.collection_id AND c.match_key = t.series_key)),
series_manifest_items AS {view} main.series_manifest_items t
	WHERE EXISTS (SELECT 1 FROM series_manifest_hydrations h WHERE h.collection_id = t.collection_id)),
narrative_roots AS {view} main.narrative_roots t WHERE EXISTS (SELECT 1 FROM collections c WHERE c.universe_qid = t.qid)),
work_stories AS {view} main.work_stories t WHERE {work} t.work_id)),
universe_placements AS {view} main.universe_placements t WHERE {work} t.work_id)),
work_links AS {view} main.work_links t WHERE {work} t.work_id) AND {work} t.other_work_id)),
fictional_entity_work_links AS {view} main.fictional_entity_work_links t WHERE ` + ofVisibleStory + `),
character_performer_links AS {view} main.character_performer_links t WHERE ` + ofVisibleStory + `),
fictional_entities AS {view} main.fictional_entities t WHERE EXISTS (SELECT 1 FROM fictional_entity_work_links l WHERE l.entity_id = t.id)),
entity_relationships AS {view} main.entity_relationships t
	WHERE EXISTS (SELECT 1 FROM fictional_entities e WHERE e.wikidata_qid = t.subject_qid)
		AND EXISTS (SELECT 1 FROM fictional_entities e WHERE e.wikidata_qid = t.object_qid)),
profile_spoiler_settings AS {view} main.profile_spoiler_settings t WHERE {own}),
user_states AS {view} main.user_states t WHERE {own} AND {work} t.work_id)),
user_state_history AS {view} main.user_state_history t WHERE {own} AND {work} t.work_id)),
user_marks AS {view} main.user_marks t WHERE {own} AND {work} t.work_id)),
person_marks AS {view} main.person_marks t WHERE {own} AND EXISTS (SELECT 1 FROM persons p WHERE p.id = t.person_id)),
resume_bookmarks AS {view} main.resume_bookmarks t WHERE {own} AND {work} t.work_id)),
music_play_stats AS {view} main.music_play_stats t WHERE {own} AND {work} t.work_id)),
reader_statistics AS {view} main.reader_statistics t WHERE {own} AND {work} t.work_id)),
reader_bookmarks AS {view} main.reader_bookmarks t WHERE {own} AND {work} t.work_id)),
reader_highlights AS {view} main.reader_highlights t WHERE {own} AND {work} t.work_id)),
ereader_documents AS {view} main.ereader_documents t WHERE {work} coalesce(t.work_id, (
	SELECT e.work_id FROM main.media_assets a JOIN main.editions e ON e.id = a.edition_id WHERE a.id = t.asset_id)))),
ereader_places AS {view} main.ereader_places t WHERE {own}),
alignment_jobs AS {view} main.alignment_jobs t WHERE {file} t.asset_id) AND EXISTS (SELECT 1 FROM editions e WHERE e.id = t.edition_id)),
alignment_sentences AS {view} main.alignment_sentences t WHERE EXISTS (SELECT 1 FROM alignment_jobs j WHERE j.id = t.job_id)),
player_queue_items AS {view} main.player_queue_items t WHERE {own} AND {work} t.work_id)),
bookmark_packs AS {view} main.bookmark_packs t WHERE {own} AND {work} t.work_id)),
player_sessions AS {view} main.player_sessions t WHERE {own}),
profile_hero_settings AS {view} main.profile_hero_settings t WHERE {own}),
profile_grid_preferences AS {view} main.profile_grid_preferences t WHERE {own}),
profile_notice_dismissals AS {view} main.profile_notice_dismissals t WHERE {own}),
profile_languages AS {view} main.profile_languages t WHERE {own}),` + tasteScope + `
audiobook_bookmarks AS {view} main.audiobook_bookmarks t WHERE ({own} OR t.is_global) AND {work} t.work_id)),
bookmark_pack_items AS {view} main.bookmark_pack_items t WHERE EXISTS (SELECT 1 FROM bookmark_packs p WHERE p.id = t.pack_id)),
personal_activity AS {view} main.personal_activity t WHERE {own} AND ({work} t.work_id) OR ` + ofGoneTitle + `)),
personal_activity_artwork AS {view} main.personal_activity_artwork t
	WHERE EXISTS (SELECT 1 FROM personal_activity a WHERE a.artwork_key = t.key)),
offline_variants AS {view} main.offline_variants t WHERE t.profile_id = {keeper} AND {file} t.asset_id)),
device_downloads AS {view} main.device_downloads t WHERE EXISTS (SELECT 1 FROM offline_variants v WHERE v.id = t.variant_id)),
client_devices AS {view} main.client_devices t
	WHERE {administers} OR t.profile_id = {keeper} OR t.account_id IN (SELECT id FROM main.accounts WHERE profile_id = {keeper})),
app_passwords AS {view} main.app_passwords t
	WHERE {administers} OR t.profile_id = {keeper} OR t.account_id IN (SELECT id FROM main.accounts WHERE profile_id = {keeper})),
library_folders AS {view} main.library_folders t
	WHERE {administers} AND ((t.library_id IS NULL AND NOT {inside}) OR +t.library_id IN ({libraries}))),
library_directories AS {view} main.library_directories t
	WHERE EXISTS (SELECT 1 FROM library_folders f WHERE f.id = t.folder_id)),
naming_templates AS {view} main.naming_templates t WHERE {administers} AND +t.library_id IN ({libraries})),
folder_organise_log AS {view} main.folder_organise_log t WHERE {administers} AND NOT {inside} AND (
	EXISTS (SELECT 1 FROM library_folders f WHERE f.id = coalesce(t.target_id, t.source_id))
	OR NOT EXISTS (SELECT 1 FROM main.library_folders f WHERE f.id = coalesce(t.target_id, t.source_id)))),
organise_runs AS {view} main.organise_runs t WHERE EXISTS (SELECT 1 FROM library_folders f WHERE f.id = t.folder_id)),
ingestion_log AS {view} main.ingestion_log t
	WHERE EXISTS (SELECT 1 FROM library_directories d WHERE d.id = t.directory_id)),
media_operations AS {view} main.media_operations t
	WHERE {administers} AND (t.profile_id IS NULL OR +t.profile_id = {profile}) AND (t.library_id IS NULL OR +t.library_id IN ({libraries}))
		AND ({unlimited} OR t.operation_type NOT IN ('delete_title', 'restore_title', 'empty_recycle_bin'))),
excluded_source_files AS {view} main.excluded_source_files t
	WHERE {unlimited} AND EXISTS (SELECT 1 FROM library_folders f WHERE f.id = t.source_id) AND (t.library_id IS NULL OR +t.library_id IN ({libraries}))),
recycled_files AS {view} main.recycled_files t WHERE EXISTS (SELECT 1 FROM library_folders f WHERE f.id = t.source_id)),
recycled_titles AS {view} main.recycled_titles t WHERE {administers} AND {unlimited} AND (t.library_id IS NULL OR +t.library_id IN ({libraries}))),
folder_kind_changes AS {view} main.folder_kind_changes t WHERE EXISTS (SELECT 1 FROM library_folders f WHERE f.id = t.source_id)),
playlist_files AS {view} main.playlist_files t
	WHERE EXISTS (SELECT 1 FROM library_directories d WHERE d.id = t.directory_id)),
vault_asset_performers AS {view} main.vault_asset_performers t WHERE {work} t.work_id)),
vault_performers AS {view} main.vault_performers t WHERE EXISTS (SELECT 1 FROM vault_asset_performers l WHERE l.name_id = t.id)),
vault_asset_studios AS {view} main.vault_asset_studios t WHERE {work} t.work_id)),
vault_studios AS {view} main.vault_studios t WHERE EXISTS (SELECT 1 FROM vault_asset_studios l WHERE l.name_id = t.id)),
vault_asset_tags AS {view} main.vault_asset_tags t WHERE {work} t.work_id)),
vault_tags AS {view} main.vault_tags t WHERE EXISTS (SELECT 1 FROM vault_asset_tags l WHERE l.name_id = t.id)),
vault_artwork AS {view} main.vault_artwork t WHERE {work} t.work_id)
	OR EXISTS (SELECT 1 FROM vault_performers n WHERE n.id = t.performer_id) OR EXISTS (SELECT 1 FROM vault_studios n WHERE n.id = t.studio_id)),
vault_matches AS {view} main.vault_matches t WHERE {work} t.work_id)),
vault_field_sources AS {view} main.vault_field_sources t WHERE {work} t.work_id)),
vault_activity AS {view} main.vault_activity t WHERE {administers} AND {file} t.asset_id)),
vault_lookup_servers AS {view} main.vault_lookup_servers t WHERE {inside}),
application_events AS {view} main.application_events t
	WHERE (t.profile_id IS NULL OR t.profile_id = {profile}) AND CASE
		WHEN t.subject_type = 'folder' THEN EXISTS (SELECT 1 FROM library_folders f WHERE f.id = t.subject_id)
		WHEN t.event_type = 'library.item_removed' THEN t.library_id IN ({libraries}) AND {rated}
		WHEN t.subject_type = 'operation' THEN EXISTS (SELECT 1 FROM media_operations o WHERE o.id = t.subject_id)
		WHEN t.subject_type IN ('provider', 'server') THEN {administers}
		WHEN t.event_type = 'metadata.review_required' AND NOT {curates} THEN false
		WHEN t.subject_type = 'profile' THEN t.subject_id = {profile}
		WHEN t.subject_type = 'view_space' THEN t.subject_id IN (SELECT id FROM open_spaces)
		WHEN t.subject_type = 'work' THEN {work} t.subject_id)
	END),` + viewScope + galleryScope + intakeScope + importScope + aiScope + documentScope + companionScope + segmentScope + upkeepScope + backupScope + integrationScope +
	pluginScope + pluginDisplayScope

// ofVisibleStory is for a row that names a story by its QID, or a Work by its id.
const ofVisibleStory = `(EXISTS (SELECT 1 FROM work_stories s WHERE s.work_qid = t.work_qid) OR {work} unhex(substr(t.work_qid, 7))))`

// orUnmatched lets through a Work that is off the shelves only because its file is unidentified.
const orUnmatched = `(t.ready_at IS NOT NULL OR EXISTS (
	SELECT 1 FROM main.editions e
	JOIN main.media_assets a ON a.edition_id = e.id AND a.missing_since IS NULL
	JOIN main.unmatched_assets u ON u.asset_id = a.id
	WHERE e.work_id = t.id))`

// withinFamily is for a profile with a limit, which alone can see part of a show
// or an album. Nothing shows below what is hidden, and nothing that holds only
// hidden parts shows at all. A part is never rated below its parent, so each
// direction has one bound to check.
const withinFamily = `
	AND (t.parent_id IS NULL OR EXISTS (
		SELECT 1 FROM main.works above LEFT JOIN main.works top ON top.id = above.parent_id
		WHERE above.id = t.parent_id AND coalesce(top.rating_age, above.rating_age) >= {youngest}))
	AND (+t.work_type NOT IN ('show', 'season', 'album') OR EXISTS (
		SELECT 1 FROM main.works below
		WHERE below.parent_id = t.id AND +below.ready_at IS NOT NULL AND +below.rating_age <= {oldest}
			AND (+below.work_type <> 'season' OR EXISTS (
				SELECT 1 FROM main.works part
				WHERE part.parent_id = below.id AND +part.ready_at IS NOT NULL AND +part.rating_age <= {oldest}))))`

// ofGoneTitle lets history outlive its title, unless the profile could not see
// that title were it back.
const ofGoneTitle = `(
	NOT EXISTS (SELECT 1 FROM main.works w WHERE w.id = t.work_id AND w.ready_at IS NOT NULL) AND {rated}
	AND (+t.library_id IN ({libraries}) OR t.library_id NOT IN (SELECT id FROM main.libraries)))`

// ofVisibleFile keeps a frame of a hidden episode from showing as its show's
// picture. Trimming a path of all but slashes leaves its directory.
const ofVisibleFile = `EXISTS (
	SELECT 1 FROM main.library_directories d CROSS JOIN media_assets a ON a.directory_id = d.id
	WHERE d.folder_id = t.folder_id
		AND d.path = coalesce(nullif(rtrim(rtrim(t.source_path, replace(t.source_path, '/', '')), '/'), ''), '.')
		AND t.source_path IN (a.file_name, d.path || '/' || a.file_name))`

func (s sight) scope() db.Scope {
	libraries := make([]string, len(s.libraries))
	for i, id := range s.libraries {
		libraries[i] = blob(id)
	}
	if len(libraries) == 0 {
		libraries = []string{blob(db.ID{})} // no library has it, and an empty list would leave an index unusable
	}
	var ages []string
	for _, age := range s.ages() {
		ages = append(ages, strconv.Itoa(age))
	}
	ready := "+t.ready_at IS NOT NULL"
	if s.unmatched {
		ready = orUnmatched
	}
	youngest, oldest, family, frame := ages[0], ages[len(ages)-1], "", "true"
	if s.ageLimit != nil {
		family = strings.NewReplacer("{youngest}", youngest, "{oldest}", oldest).Replace(withinFamily)
		frame = ofVisibleFile
	}
	return db.Scope(fill(scopeTemplate, map[string]string{
		"view":       "NOT MATERIALIZED (SELECT t.* FROM",
		"work":       "EXISTS (SELECT 1 FROM works w WHERE w.id =",
		"file":       "EXISTS (SELECT 1 FROM media_assets a WHERE a.id =",
		"libraries":  strings.Join(libraries, ","),
		"listed":     "t.library_id IN (" + strings.Join(libraries, ",") + ") AND t.rating_age IN (" + strings.Join(ages, ",") + ") AND t.ready_at IS NOT NULL",
		"ages":       strings.Join(ages, ","),
		"frame":      frame,
		"rated":      "+t.rating_age BETWEEN " + youngest + " AND " + oldest,
		"family":     family,
		"ready":      ready,
		"own":        "t.profile_id = " + blob(s.profile),
		"keeper":     blob(s.keeper),
		"household":  blob(s.household),
		"profile":    blob(s.profile),
		"collection": "EXISTS (SELECT 1 FROM collections c WHERE c.id =",
		"curates":    strconv.FormatBool(s.curates),
		// The pictures that were passed over may come from an episode that a limit hides.
		"chooses":      strconv.FormatBool(s.curates && s.ageLimit == nil),
		"unlimited":    strconv.FormatBool(s.ageLimit == nil),
		"own_space":    blob(s.ownSpace),
		"shared_space": blob(s.sharedSpace),
		"keeps_shared": strconv.FormatBool(s.keepsShared),
		"in_gallery":   s.orInGallery,
		"item":         "EXISTS (SELECT 1 FROM local_items i WHERE i.id =",
		"submitted":    s.submitted(),
		"audiences":    s.audiences,
		"inside":       strconv.FormatBool(s.inside),
		"administers":  strconv.FormatBool(s.administers),
	}))
}

// fill puts each value in place of its name in braces. Every request runs it, so it does without a strings.Replacer's set-up.
func fill(template string, values map[string]string) string {
	var filled strings.Builder
	filled.Grow(2 * len(template))
	for template != "" {
		var text, name string
		text, template, _ = strings.Cut(template, "{")
		name, template, _ = strings.Cut(template, "}")
		filled.WriteString(text)
		value, known := values[name]
		if !known && name != "" {
			panic("the scope has no value for " + name)
		}
		filled.WriteString(value)
	}
	return filled.String()
}

func blob(id db.ID) string { return "x'" + hex.EncodeToString(id[:]) + "'" }
