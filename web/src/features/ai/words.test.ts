import { expect, test } from 'vitest'
import { describeGuesses, describeIntent } from './words'

const nothing = {
  types: [],
  vibes: [],
  genres: [],
  topics: [],
  people: [],
  from_year: 0,
  to_year: 0,
  max_minutes: 0,
  unstarted: false,
}

test('an intent is told back part by part', () => {
  expect(describeIntent(nothing)).toEqual([])
  expect(describeIntent({ ...nothing, to_year: 1950, unstarted: true })).toEqual([
    'Up to 1950',
    'Not started',
  ])
  expect(
    describeIntent({
      ...nothing,
      types: ['movie'],
      vibes: ['cosy'],
      topics: ['tides'],
      from_year: 1980,
      to_year: 1989,
    }),
  ).toEqual(['Films', 'Cosy', 'About tides', '1980 to 1989'])
})

test('each guess that is not shown as a tag gets a sentence', () => {
  expect(describeGuesses({ from_local_ai: ['vibe'] })).toEqual([])
  expect(describeGuesses({ from_local_ai: ['series_position', 'title'], likely_type: 'audiobook' })).toEqual([
    'The title was read from the file’s name.',
    'Its number in the Series is a guess.',
    'It looks like an audiobook, so it may be in the wrong library.',
  ])
})
