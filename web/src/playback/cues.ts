export interface Cue {
  start: number
  end: number
  /** As WebVTT, with its tags and escapes. */
  text: string
  onTop: boolean
}

const block = /^(\S+) --> (\S+)(.*)\n((?:.+\n?)*)/gm

function seconds(clock: string): number {
  return clock.split(':').reduce((sum, part) => sum * 60 + Number(part), 0)
}

/** Reads the plain WebVTT that the server writes. */
export function parseCues(vtt: string): Cue[] {
  return [...vtt.matchAll(block)].map(([, start = '', end = '', settings, text = '']) => ({
    start: seconds(start),
    end: seconds(end),
    text: text.trimEnd(),
    onTop: Boolean(settings),
  }))
}
