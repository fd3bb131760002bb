package access

import (
	"context"
	"path"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// viewScope is View's part of scopeTemplate. A Personal Space is its owner's alone, whoever administers.
const viewScope = `
view_policies AS {view} main.view_policies t WHERE EXISTS (SELECT 1 FROM known_profiles p WHERE p.id = t.profile_id)),
profile_view_preferences AS {view} main.profile_view_preferences t WHERE {own}),
own_view_policy AS MATERIALIZED (SELECT * FROM main.view_policies WHERE profile_id = {keeper}),
open_spaces AS MATERIALIZED (
	SELECT {own_space} AS id WHERE {own_space} <> zeroblob(16)
	UNION ALL SELECT {shared_space} FROM own_view_policy WHERE open_shared_library AND {shared_space} <> zeroblob(16)),
view_spaces AS {view} main.view_spaces t WHERE t.id IN (SELECT id FROM open_spaces)),
view_sources AS {view} main.view_sources t WHERE t.space_id IN (SELECT id FROM open_spaces) AND (t.content_kind IS NULL OR ` + ofAllowedKind + `)),
view_directories AS {view} main.view_directories t WHERE EXISTS (SELECT 1 FROM view_sources s WHERE s.id = t.source_id)),
local_items AS {view} main.local_items t WHERE {in_gallery}+t.state <> 'missing' AND ` + ofAllowedKind + ` AND (+t.space_id = {own_space} OR (
	+t.space_id = {shared_space} AND (SELECT open_shared_library FROM own_view_policy) AND ({keeps_shared} OR +t.state NOT IN ('hidden', 'trashed'))){submitted})),
local_item_metadata AS {view} main.local_item_metadata t WHERE {item} t.item_id)),
local_files AS {view} main.local_files t WHERE +t.missing_since IS NULL AND {item} t.item_id)),
local_item_tag_links AS {view} main.local_item_tag_links t WHERE +t.source <> 'removed' AND {item} t.item_id)),
local_item_annotations AS {view} main.local_item_annotations t WHERE +t.source <> 'removed' AND {item} t.item_id)),
tags AS {view} main.tags t WHERE EXISTS (SELECT 1 FROM local_item_tag_links l WHERE l.tag_id = t.id)),` + sharedLibraryScope

const ofAllowedKind = `CASE t.content_kind
	WHEN 'photos' THEN (SELECT photos_enabled FROM own_view_policy) ELSE (SELECT personal_videos_enabled FROM own_view_policy) END`

// HouseholdID is that of the Viewer's profile.
func (v *Viewer) HouseholdID() db.ID { return v.sight.household }

// ItemFile issues a Handle for one of the files of a photo or home video that the Viewer sees. Of exact copies it takes one that can be reached.
func (v *Viewer) ItemFile(ctx context.Context, item db.ID, role string) (Handle, error) {
	return v.localFile(ctx, `f.item_id = ? AND +f.role = ?`, item, role)
}

// LocalFile is ItemFile by the file's own id.
func (v *Viewer) LocalFile(ctx context.Context, file db.ID) (Handle, error) {
	return v.localFile(ctx, `f.id = ?`, file)
}

func (v *Viewer) localFile(ctx context.Context, condition string, args ...any) (Handle, error) {
	var folder, directory, name string
	err := v.Read(ctx).Query(`
		SELECT s.path, d.path, f.file_name FROM local_files f
		CROSS JOIN main.view_directories d ON d.id = f.directory_id CROSS JOIN main.view_sources s ON s.id = d.source_id
		WHERE `+condition+` AND +f.missing_since IS NULL ORDER BY s.offline_since IS NOT NULL, f.id`, args...).Scan(&folder, &directory, &name)
	return Handle{folder, path.Join(directory, name)}, err
}
