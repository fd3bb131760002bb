export interface LyricLine {
  /** On the file's clock. Absent in lyrics that have no times. */
  start?: number
  text: string
}

const cue = /^(\d+):(\d\d):(\d\d\.\d+) --> .*\n((?:.+\n?)*)/gm
const escapes: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&nbsp;': ' ' }

/** Reads lyrics as the server gives them: its own plain WebVTT, or bare text. */
export function lyricLines(lyrics: string): LyricLine[] {
  if (!lyrics.startsWith('WEBVTT')) {
    return lyrics
      .trim()
      .split(/\r\n?|\n/)
      .map((text) => ({ text }))
  }
  return [...lyrics.matchAll(cue)].map(([, hours, minutes, seconds, text = '']) => ({
    start: Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds),
    text: text.replace(/<[^>]*>|&\w+;/g, (mark) => escapes[mark] ?? '').trim(),
  }))
}
