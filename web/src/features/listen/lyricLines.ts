import { parseCues } from '../../playback/cues'

export interface LyricLine {
  /** On the file's clock. Absent in lyrics that have no times. */
  start?: number
  text: string
}

const escapes: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&nbsp;': ' ' }

/** Reads lyrics as the server gives them: its own plain WebVTT, or bare text. */
export function lyricLines(lyrics: string): LyricLine[] {
  if (!lyrics.startsWith('WEBVTT')) {
    return lyrics
      .trim()
      .split(/\r\n?|\n/)
      .map((text) => ({ text }))
  }
  return parseCues(lyrics).map(({ start, text }) => ({
    start,
    text: text.replace(/<[^>]*>|&\w+;/g, (mark) => escapes[mark] ?? '').trim(),
  }))
}
