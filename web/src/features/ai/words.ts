import type { Schemas, WorkDetail } from '../../api/types'
import { typeNames } from '../../catalog/words'
import { formatDuration, formatList } from '../../ui/format'

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

function describeYears(from: number, to: number): string {
  if (from && to) return from === to ? `${from}` : `${from} to ${to}`
  return from ? `${from} or later` : to ? `Up to ${to}` : ''
}

/** What the model made of a wish, a phrase for each part. */
export function describeIntent(intent: Schemas['Intent']): string[] {
  const phrases = [
    ...intent.types.map((type) => typeNames[type].many),
    ...intent.genres,
    ...intent.vibes,
    ...intent.topics.map((topic) => `About ${topic}`),
    ...intent.people,
    describeYears(intent.from_year, intent.to_year),
    intent.max_minutes ? `Up to ${formatDuration(60 * intent.max_minutes)}` : '',
    intent.unstarted ? 'Not started' : '',
  ]
  return [...new Set(phrases.filter(Boolean).map(capitalised))]
}

/** A sentence for each guess that stands elsewhere on a title's page, or nowhere. */
export function describeGuesses(work: Pick<WorkDetail, 'from_local_ai' | 'likely_type'>): string[] {
  const guessed = (field: string) => work.from_local_ai?.includes(field)
  const read = ['title', 'year'].filter(guessed)
  const likely = work.likely_type && typeNames[work.likely_type].one.toLowerCase()
  return [
    read.length > 0 &&
      `The ${formatList(read)} ${read.length > 1 ? 'were' : 'was'} read from the file’s name.`,
    guessed('series_position') && 'Its number in the Series is a guess.',
    likely &&
      `It looks like ${/^[aeiou]/.test(likely) ? 'an' : 'a'} ${likely}, so it may be in the wrong library.`,
  ].filter((sentence) => typeof sentence === 'string')
}
