// A stand-in for the types that `npm run api` generates from the server's OpenAPI document.
type WorkType = 'movie'|'show'|'season'|'episode'|'video'|'album'|'track'|'audiobook'|'book'|'comic'
type Kind = 'movies'|'tv'|'youtube'|'other_videos'|'adult_content'|'music'|'audiobooks'|'other_audio'|'books'|'comics'|'other_reading'
type S = components['schemas']
type Json<T> = { content: { 'application/json': T } }
type Replies<T> = { 200: Json<T>; default: { content: { 'application/problem+json': { detail?: string } } } }
type Get<T, P = { query?: never }> = { parameters: P; responses: Replies<T> }
type Send<B, T, P = { query?: never }> = { parameters: P; requestBody: Json<B>; responses: Replies<T> }
type Id = { path: { id: string } }
type List<T> = { items: T[]; next_cursor: string|null }
type Q<T> = { query?: T & { limit?: number; cursor?: string } }
export interface components { schemas: {
WorkRef: { id: string; type: WorkType; title: string; position: number|null }
SeriesRef: { id: string; title: string }
Progress: { position_seconds: number|null; cfi: string|null; page: number|null; percent: number; finished: boolean; file_id: string|null; updated_at: string|null }
Work: { id: string; type: WorkType; title: string; creators: string[]; year: number|null; position: number|null; disc: number|null; parent_id: string|null; parent?: S['WorkRef']; show?: S['WorkRef']; series?: S['SeriesRef']; edition: string|null; library_id: string; artwork_id: string; backdrop_id: string|null; duration_seconds: number|null; added_at: string; progress?: S['Progress'] }
Credit: { person_id: string; name: string; role: 'author'|'narrator'|'translator'|'illustrator'|'artist'|'album_artist'|'composer'|'director'|'screenwriter'|'producer'|'cast_member' }
Identifier: { type: string; value: string }
Edition: { id: string; title: string|null; is_extra: boolean }
Chapter: { title: string; start_seconds: number }
Stream: { index: number; kind: 'video'|'audio'|'subtitle'; codec: string; language?: string; title?: string; channels?: number; hdr?: string }
File: { id: string; name: string; edition_id: string; container: string; mime_type: string; size_bytes: number; duration_seconds: number|null; start_seconds: number; work_start_seconds: number|null; work_end_seconds: number|null; pages: number|null; width: number|null; height: number|null; streams: S['Stream'][]; offline: boolean }
WorkDetail: S['Work'] & { description: string|null; tagline: string|null; genres: string[]; content_rating: string|null; language: string|null; publisher: string|null; right_to_left: boolean; credits: S['Credit'][]; identifiers: S['Identifier'][]; editions: S['Edition'][]; files: S['File'][]; chapters: S['Chapter'][]; resume?: S['Work']; next?: S['Work'] }
Series: { id: string; title: string; type: WorkType; work_count: number; artwork_ids: string[]; creators: string[] }
Person: { id: string; name: string; roles: string[]; artwork_id: string|null }
Library: { id: string; name: string; kind: Kind; area: 'watch'|'listen'|'read'; types: WorkType[]; title_count: number }
Folder: { id: string; path: string; library_id: string|null; offline: boolean; file_count: number; problem_count: number; last_scanned_at: string|null }
Session: { profile: {id: string; name: string; avatar_color: string}; email: string|null; role: 'administrator'|'curator'|'consumer'; areas: ('watch'|'listen'|'read'|'view')[]; version: string }
ScanStatus: { running: boolean; folder_id: string|null; path: string|null; found: number; done: number; added: number; changed: number; moved: number; unchanged: number; missing: number; failed: number; walking: boolean }
Problem: { id: string; folder_id: string; path: string; reason: string; noticed_at: string }
Slide: { work: S['Work']; description: string|null; resume?: S['Work'] }
Row: { id: 'continue'|'recently_added'|'watch'|'read'|'listen'|'series'; title: string; items: S['Work'][]; series: S['Series'][] }
} }
export interface paths {
'/api/v1/setup': { get: Get<{needed: boolean}>; post: Send<{code: string; name: string; email: string; password: string}, S['Session']> }
'/api/v1/session': { get: Get<S['Session']>; post: Send<{email: string; password: string}, S['Session']>; delete: Get<undefined> }
'/api/v1/session/link': { post: Send<{token: string}, S['Session']> }
'/api/v1/home': { get: Get<{hero: S['Slide'][]; rows: S['Row'][]; types: WorkType[]}> }
'/api/v1/works': { get: Get<List<S['Work']>, Q<{type?: WorkType[]; parent?: string; library?: string; series?: string; person?: string; genre?: string; decade?: number; state?: 'unstarted'|'in_progress'|'finished'; sort?: 'title'|'added'|'year'|'played'|'position'; reverse?: boolean}>> }
'/api/v1/filters': { get: Get<{genres: string[]; decades: number[]}, {query?: {type?: WorkType[]; library?: string}}> }
'/api/v1/works/{id}': { get: Get<S['WorkDetail'], Id> }
'/api/v1/works/{id}/progress': { get: Get<S['Progress'], Id>; put: Send<{position_seconds?: number; cfi?: string; page?: number; percent?: number; finished?: boolean; file_id?: string}, S['Progress'], Id> }
'/api/v1/series': { get: Get<List<S['Series']>, Q<{type?: WorkType[]; library?: string}>> }
'/api/v1/series/{id}': { get: Get<S['Series'], Id> }
'/api/v1/people/{id}': { get: Get<S['Person'], Id> }
'/api/v1/search': { get: Get<List<S['Work']> & {people: S['Person'][]; series: S['Series'][]; groups: string[]}, Q<{q: string; type?: WorkType[]}>> }
'/api/v1/artwork/{id}': { get: Get<{width: number; height: number; palette: {primary: string; secondary: string; accent: string}}, Id> }
'/api/v1/libraries': { get: Get<List<S['Library']>, Q<object>> }
'/api/v1/libraries/{id}': { patch: Send<{name: string}, S['Library'], Id> }
'/api/v1/folders': { get: Get<List<S['Folder']>, Q<object>>; post: Send<{path: string; kind?: Kind; library_name?: string}, {items: S['Folder'][]}> }
'/api/v1/folders/{id}': { delete: Get<undefined, Id> }
'/api/v1/server-folders': { get: Get<{path: string; parent: string|null; kind: Kind|null; items: {name: string; path: string; kind: Kind|null}[]}, {query?: {path?: string}}> }
'/api/v1/scan': { get: Get<S['ScanStatus']>; post: Send<{folder_id?: string}, undefined> }
'/api/v1/scan/problems': { get: Get<List<S['Problem']>, Q<object>> }
}
