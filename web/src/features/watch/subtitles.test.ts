import { expect, test } from 'vitest'
import { chooseSubtitles, subtitleLabel } from './subtitles'

const tracks = [
  { id: 'forced', language: 'en', forced: true },
  { id: 'sdh', language: 'en', hearing_impaired: true },
  { id: 'french', language: 'fr' },
  { id: 'odd', language: 'not a code' },
  { id: 'bare' },
]

test('tracks are named for people', () => {
  expect(tracks.map(subtitleLabel)).toEqual([
    'English · forced',
    'English · SDH',
    'French',
    'not a code',
    'Unknown language',
  ])
})

test.each([
  ['', 'en', 'forced'],
  ['', 'de', undefined],
  ['off', 'en', undefined],
  ['French', 'en', 'french'],
  ['English', 'en', 'sdh'],
  ['English · forced', 'en', 'forced'],
  ['German', 'en', undefined],
])('after choosing "%s", a film in %s shows %s', (choice, spoken, id) => {
  expect(chooseSubtitles(tracks, choice, spoken)?.id).toBe(id)
})
