// What a title's page says about it, worked out from the title and its files.
import type { Credit, MediaFile, Stream, Work, WorkDetail } from '../../../api/types'
import { countOf } from '../../../catalog/words'
import { formatBytes, formatCount, formatDuration, joinFacts, languageName } from '../../../ui/format'

/** The files of one edition in playing order; by default, of the edition that the main action opens. */
export function filesOf(work: WorkDetail, editionId = work.editions[0]?.id): MediaFile[] {
  return work.files.filter((file) => file.edition_id === editionId)
}

export function isOffline(files: MediaFile[]): boolean {
  return files.some((file) => file.offline)
}

export function totalSeconds(parts: { duration_seconds: number | null }[]): number {
  return parts.reduce((sum, part) => sum + (part.duration_seconds ?? 0), 0)
}

/** The line under the title. `contents` are its songs, seasons or episodes. */
export function headlineFacts(work: WorkDetail, contents: Work[]): string {
  const first = contents[0]
  const seconds = work.type === 'album' ? totalSeconds(contents) : work.duration_seconds
  const pages = filesOf(work)[0]?.pages
  return joinFacts(
    work.year,
    work.edition,
    first && countOf(contents.filter(({ type }) => type === first.type).length, first.type),
    seconds && formatDuration(seconds),
    pages && formatCount(pages, 'page'),
    work.content_rating,
    work.audience_score && `${work.audience_score.toFixed(1)}/10`,
    work.genres.slice(0, 3).join(', '),
  )
}

const leadRoles: Partial<Record<Work['type'], [Credit['role'], string][]>> = {
  movie: [['director', 'Directed by']],
  album: [['album_artist', '']],
  track: [['artist', '']],
  audiobook: [
    ['author', ''],
    ['narrator', 'Read by'],
  ],
  book: [['author', '']],
  comic: [
    ['author', ''],
    ['illustrator', 'Art by'],
  ],
}

/** The people named under the title, by the words that introduce them. */
export function leadCredits(work: WorkDetail): { lead: string; people: Credit[] }[] {
  return (leadRoles[work.type] ?? [])
    .map(([role, lead]) => ({
      lead,
      people: work.credits.filter((credit) => credit.role === role).slice(0, 3),
    }))
    .filter(({ people }) => people.length > 0)
}

/** Each person once, with all that they did. */
export function peopleOf(credits: Credit[]) {
  const people = new Map<string, { id: string; name: string; roles: string[] }>()
  for (const { person_id: id, name, role } of credits) {
    people.set(id, { id, name, roles: [...(people.get(id)?.roles ?? []), role] })
  }
  return [...people.values()]
}

/** Goes by width as well as height, since a widescreen film is short for its class. */
export function resolutionName({ width, height }: Pick<MediaFile, 'width' | 'height'>): string | undefined {
  if (!width || !height) return undefined
  const lines = Math.max(Math.min(width, height), (Math.max(width, height) * 9) / 16)
  if (lines >= 2000) return '4K'
  return `${[1440, 1080, 720].find((step) => lines >= step * 0.95) ?? Math.min(width, height)}p`
}

/** "MKV · 1080p · 1 hr 48 min · 4.2 GB", for one file or for the parts of an edition together. */
export function describeFiles(files: MediaFile[]): string {
  const first = files[0]
  const seconds = totalSeconds(files)
  return joinFacts(
    first?.container.toUpperCase(),
    first?.streams.some(({ kind }) => kind === 'video') && resolutionName(first),
    files.length > 1 && formatCount(files.length, 'part'),
    seconds > 0 && formatDuration(seconds),
    first?.pages && formatCount(first.pages, 'page'),
    formatBytes(files.reduce((sum, file) => sum + file.size_bytes, 0)),
  )
}

const codecNames: Record<string, string> = {
  h264: 'H.264',
  ac3: 'AC-3',
  eac3: 'E-AC-3',
  opus: 'Opus',
}
const channelNames: Record<number, string> = { 1: 'mono', 2: 'stereo', 6: '5.1', 8: '7.1' }

function describeStream({ kind, codec, language, channels, hdr }: Stream): string {
  const spoken = kind !== 'video' && language && language !== 'und' && languageName(language)
  if (kind === 'subtitle') return spoken || 'unknown language'
  const layout = channels && (channelNames[channels] ?? `${channels} channels`)
  return [spoken, codecNames[codec] ?? codec.toUpperCase(), layout, hdr?.toUpperCase()]
    .filter(Boolean)
    .join(' ')
}

/** What a file holds, counting the subtitles and lyrics that lie beside it. */
export function describeStreams(file: Pick<MediaFile, 'streams' | 'text_tracks'>): string {
  const sidecars = file.text_tracks.filter(({ kind }) => kind === 'subtitles')
  const streams = [
    ...file.streams,
    ...sidecars.map(({ language }, index): Stream => ({ index, kind: 'subtitle', codec: '', language })),
  ]
  const list = (kind: Stream['kind'], label: string) => {
    const names = new Set(streams.filter((stream) => stream.kind === kind).map(describeStream))
    return names.size > 0 && `${label}: ${[...names].join(', ')}`
  }
  return joinFacts(
    list('video', 'Video'),
    list('audio', 'Audio'),
    list('subtitle', 'Subtitles'),
    sidecars.length < file.text_tracks.length && 'Lyrics',
  )
}
