// How titles are spoken of, in a household's words.
import type { Progress, Series, Universe, Work, WorkType } from '../api/types'
import { formatCount, formatDuration, joinFacts } from '../ui/format'
import { areaOf } from './areas'

export const typeNames: Record<WorkType, { one: string; many: string }> = {
  movie: { one: 'Film', many: 'Films' },
  show: { one: 'Show', many: 'Shows' },
  season: { one: 'Season', many: 'Seasons' },
  episode: { one: 'Episode', many: 'Episodes' },
  video: { one: 'Video', many: 'Videos' },
  album: { one: 'Album', many: 'Albums' },
  track: { one: 'Song', many: 'Songs' },
  audiobook: { one: 'Audiobook', many: 'Audiobooks' },
  book: { one: 'Book', many: 'Books' },
  comic: { one: 'Comic', many: 'Comics' },
}

export const workTypes = Object.keys(typeNames) as WorkType[]

/** The types that stand on their own, rather than inside a show or an album. */
export const topLevelTypes = workTypes.filter((type) => !['season', 'episode', 'track'].includes(type))

export function typeOptions(types: readonly WorkType[]) {
  return types.map((type) => ({ id: type, name: typeNames[type].many }))
}

const roleNames: Record<string, string> = {
  album_artist: 'Artist',
  cast_member: 'Cast',
  screenwriter: 'Writer',
}

export function describeRoles(roles: readonly string[]): string {
  const names = roles.map((role) => roleNames[role] ?? role.charAt(0).toUpperCase() + role.slice(1))
  return [...new Set(names)].join(', ')
}

export function countOf(count: number, type: WorkType): string {
  return formatCount(count, typeNames[type].one.toLowerCase())
}

/** "S2 E5", or as much of that as is known. */
export function episodeCode(episode: Work): string {
  const season = episode.parent?.type === 'season' ? episode.parent.position : null
  return [
    season === 0 ? 'Special' : season && `S${season}`,
    episode.position !== null && `E${episode.position}`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** "Book 2" or "Issue 14": a title's place in its Series. */
export function placeInSeries({ type, position }: Pick<Work, 'type' | 'position'>): string | undefined {
  if (position === null) return undefined
  if (type === 'comic') return `Issue ${position}`
  return `${type === 'book' || type === 'audiobook' ? 'Book' : 'Part'} ${position}`
}

/** The line under a title on a card. */
export function byline(work: Work): string {
  const creators = work.creators.join(', ')
  switch (work.type) {
    case 'episode':
      return joinFacts(work.show?.title, episodeCode(work))
    case 'season':
      return joinFacts(work.parent?.title)
    case 'track':
      return joinFacts(creators, work.parent?.title)
    case 'movie':
    case 'show':
      return joinFacts(work.year, work.edition)
    case 'comic':
      return work.series
        ? joinFacts(placeInSeries(work), work.series.title)
        : creators || joinFacts(work.year)
    default:
      return joinFacts(creators || work.series?.title || work.year, work.edition)
  }
}

/** The line under a title among others by the same person. */
export function typeAndYear({ type, year }: Work): string {
  return joinFacts(typeNames[type].one, year)
}

export function seriesByline(series: Series): string {
  return joinFacts(countOf(series.work_count, series.type), series.creators.join(', '))
}

export function universeByline({ work_count, types }: Universe): string {
  return joinFacts(formatCount(work_count, 'title'), types.map((type) => typeNames[type].one).join(', '))
}

/** Tells a title from the others of its name: "Dune (Film)" or "Dune (Issue 2)". */
export function titleAndFormat(work: Work): string {
  return `${work.title} (${(work.type === 'comic' && placeInSeries(work)) || typeNames[work.type].one})`
}

/** The line under a title among others of the same world. */
export function formatAndYear(work: Work): string {
  return joinFacts(typeNames[work.type].one, work.type === 'comic' && placeInSeries(work), work.year)
}

export function isUnderway(progress: Progress | undefined): progress is Progress {
  return progress !== undefined && !progress.finished && progress.percent > 0
}

/** "24 min left", "Page 12" or "38% read"; nothing unless the title is under way. */
export function describeProgress({ type, progress, duration_seconds }: Work): string | undefined {
  if (!isUnderway(progress)) return undefined
  if (duration_seconds) return `${formatDuration(duration_seconds * (1 - progress.percent / 100))} left`
  if (progress.page) return `Page ${progress.page}`
  const percent = Math.min(99, Math.max(1, Math.round(progress.percent)))
  return `${percent}% ${{ watch: 'watched', listen: 'played', read: 'read' }[areaOf(type)]}`
}

/** The words on a title's one obvious action. `resume` is the episode or song that it would open. */
export function actionLabel(work: Work, resume?: Work): string {
  const underway = isUnderway((resume ?? work).progress)
  if (areaOf(work.type) === 'read') {
    if (underway) return 'Continue reading'
    return work.progress?.finished ? 'Read again' : 'Read'
  }
  const verb = underway ? 'Resume' : 'Play'
  return resume?.type === 'episode' ? `${verb} ${episodeCode(resume)}`.trim() : verb
}

/** What a linked title is to the one in hand. */
export const linkNames = { same_story: 'Same story', original: 'Original', adaptation: 'Adaptation' }
