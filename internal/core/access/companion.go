package access

// companionScope is the part of scopeTemplate for the text index and for a profile's devices.
const companionScope = `,
subtitle_index_assets AS {view} main.subtitle_index_assets t WHERE {file} t.asset_id)),
subtitle_index_tracks AS {view} main.subtitle_index_tracks t WHERE {file} t.asset_id)),
subtitle_lines AS {view} main.subtitle_lines t WHERE EXISTS (SELECT 1 FROM subtitle_index_tracks s WHERE s.id = t.track_id)),
subtitle_name_tags AS {view} main.subtitle_name_tags t WHERE EXISTS (SELECT 1 FROM subtitle_index_tracks s WHERE s.id = t.track_id)),
book_index_assets AS {view} main.book_index_assets t WHERE {file} t.asset_id)),
book_name_tags AS {view} main.book_name_tags t WHERE {file} t.asset_id)),
player_device_states AS {view} main.player_device_states t WHERE {own} AND (t.work_id IS NULL OR {work} t.work_id))),
player_device_commands AS {view} main.player_device_commands t WHERE {own}),
companion_sessions AS {view} main.companion_sessions t WHERE {own} AND (t.manual_work_id IS NULL OR {work} t.manual_work_id)))`
