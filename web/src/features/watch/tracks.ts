// A video's sound and subtitles: what there is, what it is called, and which to start with.
import type { Languages, MediaFile, Stream } from '../../api/types'
import { joinFacts, languageName } from '../../ui/format'

export const off = 'off'

export interface SubtitleTrack {
  /** That of a file beside the video, or one made up for a stream inside it. */
  id: string
  stream?: number
  /** It is pictures, which the server has to draw on the video. */
  isBurned?: boolean
  language?: string
  title?: string
  forced?: boolean
  hearing_impaired?: boolean
  rejected?: boolean
  /** Where it was found, if it is not a file of one's own. */
  provider?: string
}

const pictureCodecs = ['hdmv_pgs_subtitle', 'dvd_subtitle', 'dvb_subtitle', 'xsub']
const textCodecs = ['subrip', 'ass', 'webvtt', 'text', 'mov_text']

export function subtitlesOf(file: MediaFile): SubtitleTrack[] {
  const inside = file.streams
    .filter(({ codec }) => [...pictureCodecs, ...textCodecs].includes(codec))
    .map(({ index, codec, language, title, forced }) => ({
      id: `${file.id}/${index}`,
      stream: index,
      isBurned: pictureCodecs.includes(codec),
      language,
      title,
      forced: forced || /\bforced\b/i.test(title ?? ''),
      hearing_impaired: /\b(SDH|CC)\b/.test(title ?? ''),
    }))
  return [...file.text_tracks.filter(({ kind }) => kind === 'subtitles'), ...inside]
}

export function soundsOf(file: MediaFile): Stream[] {
  return file.streams.filter(({ kind }) => kind === 'audio')
}

/** Joins the facts that do not repeat one another. */
function label(...facts: (string | false | undefined)[]): string {
  const known = facts.filter((fact): fact is string => Boolean(fact))
  const says = (other: string, fact: string) => other.toLowerCase().includes(fact.toLowerCase())
  return joinFacts(
    ...known.filter(
      (fact, i) => !known.some((other, j) => says(other, fact) && (j < i || !says(fact, other))),
    ),
  )
}

export function subtitleLabel({
  language,
  title,
  forced,
  hearing_impaired,
  rejected,
}: SubtitleTrack): string {
  const name = language ? languageName(language) : !title && 'Unknown language'
  return label(name, title, forced && 'forced', hearing_impaired && 'SDH', rejected && 'marked wrong')
}

const layouts: Record<number, string> = { 1: 'mono', 2: 'stereo', 6: '5.1', 8: '7.1' }

export function soundLabel({ language, title, commentary, channels = 0 }: Stream, number: number): string {
  const name = language ? languageName(language) : !title && `Track ${number}`
  return label(name, title, commentary && 'commentary', layouts[channels])
}

/** A commentary is never chosen for its language: the film itself comes first. */
export function chooseSound(sounds: Stream[], language: string): Stream | undefined {
  const rank = (sound: Stream) =>
    4 * Number(!sound.commentary) + 2 * Number(sound.language === language) + Number(sound.default ?? false)
  return sounds.toSorted((a, b) => rank(b) - rank(a))[0]
}

/**
 * Full subtitles in the language asked for or, if none was, in the viewer's own when the film
 * is in another. Failing those, only the forced ones that translate signs and foreign lines.
 */
export function chooseSubtitles(
  tracks: SubtitleTrack[],
  wanted: Languages,
  spoken: string | undefined,
  deviceLanguage: string,
): SubtitleTrack | undefined {
  if (wanted.subtitles === off) return undefined
  const own = wanted.audio || deviceLanguage
  const language = wanted.subtitles || (spoken && spoken !== own ? own : undefined)
  const rank = (track: SubtitleTrack) =>
    2 * Number(!track.isBurned) + Number(Boolean(track.hearing_impaired) === wanted.hearing_impaired)
  const usable = tracks.filter(({ rejected }) => !rejected).sort((a, b) => rank(b) - rank(a))
  return (
    usable.find((track) => language && !track.forced && track.language === language) ??
    usable.find((track) => track.forced && (!track.language || track.language === spoken))
  )
}
