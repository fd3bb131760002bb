package access

// segmentScope is the part of scopeTemplate for what can be skipped in a video.
const segmentScope = `,
media_segments AS {view} main.media_segments t WHERE ({curates} OR +t.status = 'applied') AND {file} t.asset_id)),
profile_skip_settings AS {view} main.profile_skip_settings t WHERE {own})`
