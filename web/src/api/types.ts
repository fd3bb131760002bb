import type { components, paths } from './schema.gen'

export type Schemas = components['schemas']

export type Activity = Schemas['Activity']
export type Bookmark = Schemas['Bookmark']
export type Highlight = Schemas['Highlight']
export type Languages = Schemas['Languages']
export type PlaybackPlan = Schemas['PlaybackPlan']
export type Preferences = Schemas['Preferences']
export type ReaderBookmark = Schemas['ReaderBookmark']
export type Chapter = Schemas['Chapter']
export type Credit = Schemas['Credit']
export type Edition = Schemas['Edition']
export type Folder = Schemas['Folder']
export type Library = Schemas['Library']
export type MediaFile = Schemas['File']
export type Person = Schemas['Person']
export type Playlist = Schemas['Playlist']
export type PlaylistChange = Schemas['PlaylistChange']
export type Progress = Schemas['Progress']
export type Row = Schemas['Row']
export type ScanStatus = Schemas['ScanStatus']
export type SearchResults = Schemas['SearchResults']
export type Series = Schemas['Series']
export type Session = Schemas['Session']
export type Slide = Schemas['Slide']
export type Stream = Schemas['Stream']
export type Work = Schemas['Work']
export type WorkDetail = Schemas['WorkDetail']

export type Area = Library['area']
export type Kind = Library['kind']
export type WorkType = Work['type']

export type WorkFilter = Omit<NonNullable<paths['/api/v1/works']['get']['parameters']['query']>, 'cursor'>
export type ProgressUpdate =
  paths['/api/v1/works/{id}/progress']['put']['requestBody']['content']['application/json']
