import { expect, test } from 'vitest'
import { chooseSound, chooseSubtitles, soundLabel, subtitleLabel } from './tracks'

const tracks = [
  { id: 'forced', language: 'en', forced: true, title: 'Forced' },
  { id: 'pictures', language: 'en', isBurned: true, title: 'English (Blu-ray)' },
  { id: 'sdh', language: 'en', hearing_impaired: true },
  { id: 'wrong', language: 'fr', rejected: true },
  { id: 'french', language: 'fr' },
  { id: 'odd', language: 'not a code' },
  { id: 'bare' },
]

test('tracks are named for people, without repeats', () => {
  expect(tracks.map(subtitleLabel)).toEqual([
    'English · Forced',
    'English (Blu-ray)',
    'English · SDH',
    'French · marked wrong',
    'French',
    'not a code',
    'Unknown language',
  ])
  expect(soundLabel({ language: 'de', title: 'Commentary', commentary: true, channels: 2 }, 2)).toBe(
    'German · Commentary · stereo',
  )
  expect(soundLabel({ channels: 6 }, 2)).toBe('Track 2 · 5.1')
})

test.each([
  ['', '', 'en', 'forced'],
  ['', '', undefined, undefined],
  ['', '', 'de', 'sdh'],
  ['fr', '', 'de', 'french'],
  ['fr', '', 'fr', undefined],
  ['fr', 'off', 'en', undefined],
  ['', 'fr', 'fr', 'french'],
  ['', 'de', 'en', 'forced'],
])(
  'wanting sound in "%s" and subtitles in "%s", an English device shows a film in %s with %s',
  (audio, subtitles, spoken, id) => {
    expect(chooseSubtitles(tracks, { audio, subtitles, hearing_impaired: false }, spoken, 'en')?.id).toBe(id)
  },
)

test.each([
  ['', 2],
  ['fr', 3],
  ['de', 2],
])('wanting "%s" plays sound %i, and never a commentary', (language, index) => {
  const sounds = [
    { index: 1, language: 'de', commentary: true, default: true },
    { index: 2, language: 'ja' },
    { index: 3, language: 'fr' },
  ]
  expect(chooseSound(sounds, language)?.index).toBe(index)
})
