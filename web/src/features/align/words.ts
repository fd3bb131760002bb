import type { Alignment } from './queries'

const mismatches: Record<NonNullable<Alignment['mismatch']>, [string, string]> = {
  different: [
    'These do not match',
    'The narrator is not reading this text. It may be another book, translation or language.',
  ],
  language: ['These are in different languages', 'The narrator is not reading this text.'],
  abridged: ['The audiobook is abridged', 'The narrator leaves out too much of this text.'],
  too_short: [
    'The audiobook is too short for this book',
    'It is abridged, incomplete or another book altogether.',
  ],
  audio_missing: [
    'Part of the audiobook is missing',
    'It starts late or stops early. A file may be missing or cut short.',
  ],
  text_missing: [
    'Part of the book is missing',
    'The audiobook has much that this text lacks. The book may be a sample, abridged or another one.',
  ],
}

const apart = 'Your places in the two are kept apart.'

/** A heading and a sentence or two on how a pairing stands. */
export function describe({ status, method, mismatch, error, lacks_tools }: Alignment): [string, string] {
  if (status === 'running') return ['Matching the book to the audiobook', 'A long book takes some minutes.']
  if (status === 'pending') return ['Waiting to be matched', 'Books are matched one at a time.']
  if (status === 'waiting') return ['Waiting for a drive', 'Matching goes on once every file can be reached.']
  if (status === 'failed') return ['These could not be matched', `Alcove stopped at this: ${error}.`]
  if (mismatch) return [mismatches[mismatch][0], `${mismatches[mismatch][1]} ${apart}`]
  if (method === 'rough') {
    const why = lacks_tools
      ? 'It becomes exact once the server has espeak-ng and ffmpeg.'
      : 'There is no voice for this language to make it exact with.'
    return ['Roughly in step', `Matched by chapters and pauses, so your place may be a little out. ${why}`]
  }
  const source = method === 'overlay' ? ' The timings are the book’s own.' : ''
  return ['In step, to the sentence', `Stop in one and pick up in the other, or read along.${source}`]
}
