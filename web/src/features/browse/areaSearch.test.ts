import { expect, test } from 'vitest'
import { viewOf } from './areaSearch'

test.each([
  ['movies', 0, undefined, 'titles'],
  ['movies', 0, 'folders', 'titles'],
  ['movies', 2, 'unmatched', 'unmatched'],
  ['movies', 0, 'unmatched', 'titles'],
  ['youtube', 0, undefined, 'titles'],
  ['youtube', 0, 'folders', 'folders'],
  ['other_audio', 0, undefined, 'folders'],
  ['other_audio', 0, 'titles', 'titles'],
])('a %s library with %d unmatched, asked for %s, shows %s', (kind, unmatched_count, view, shown) => {
  expect(viewOf({ kind, unmatched_count }, { view })).toBe(shown)
})
