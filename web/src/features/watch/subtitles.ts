import type { TextTrackInfo } from '../../playback/textTracks'
import { joinFacts } from '../../ui/format'

export const off = 'off'

function languageName(code: string | undefined): string | undefined {
  try {
    return code && new Intl.DisplayNames('en-GB', { type: 'language' }).of(code)
  } catch {
    return code
  }
}

/** Its name in the menu. A choice is remembered by this name, which carries over to other files. */
export function subtitleLabel({ language, title, forced, hearing_impaired }: TextTrackInfo): string {
  const name = joinFacts(languageName(language), title) || 'Unknown language'
  return joinFacts(name, forced && 'forced', hearing_impaired && 'SDH')
}

/**
 * The track that best suits the last choice: the same one, else a full one in its language.
 * Someone who has never chosen gets only forced subtitles in the language that is spoken.
 */
export function chooseSubtitles(tracks: TextTrackInfo[], choice: string, spoken: string | undefined) {
  if (choice === off) return undefined
  if (!choice) return tracks.find(({ forced, language }) => forced && (!language || language === spoken))
  const [chosenLanguage] = choice.split(' · ')
  return (
    tracks.find((track) => subtitleLabel(track) === choice) ??
    tracks.find(({ forced, language }) => !forced && languageName(language) === chosenLanguage)
  )
}
