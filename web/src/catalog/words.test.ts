import { expect, test } from 'vitest'
import { actionLabel, byline, describeProgress, describeRoles, episodeCode, placeInSeries } from './words'

const work = (type, rest = {}) => ({ type, creators: [], year: null, position: null, edition: null, ...rest })
const at = (percent, rest = {}) => ({ progress: { percent, finished: percent === 100, ...rest } })
const episode = (season, position, rest = {}) =>
  work('episode', { position, parent: { type: 'season', position: season }, ...rest })

test.each([
  ['Play', work('movie')],
  ['Resume', work('movie', at(40))],
  ['Play', work('movie', at(100))],
  ['Play', work('audiobook', at(0))],
  ['Read', work('book')],
  ['Continue reading', work('comic', at(10))],
  ['Read again', work('book', at(100))],
  ['Play S2 E1', work('show', at(50)), episode(2, 1)],
  ['Resume S1 E3', work('show'), episode(1, 3, at(20))],
  ['Resume', work('album'), work('track', at(20))],
])('action %# is "%s"', (label, title, resume = undefined) => {
  expect(actionLabel(title, resume)).toBe(label)
})

test.each([
  [episode(0, 2), 'Special E2'],
  [episode(1, 0), 'S1 E0'],
  [episode(2020, null), 'S2020'],
  [work('episode', { position: 4, parent: { type: 'show', position: 9 } }), 'E4'],
])('episode code %#', (title, code) => {
  expect(episodeCode(title)).toBe(code)
})

test.each([
  [work('movie', { duration_seconds: 6000, ...at(75) }), '25 min left'],
  [work('comic', at(30, { page: 7 })), 'Page 7'],
  [work('book', at(0.2)), '1% read'],
  [work('book', at(100)), undefined],
  [work('book'), undefined],
])('progress %#', (title, words) => {
  expect(describeProgress(title)).toBe(words)
})

test('a place in a Series keeps its fraction, and zero is a place', () => {
  expect(placeInSeries(work('book', { position: 2.5 }))).toBe('Book 2.5')
  expect(placeInSeries(work('comic', { position: 0 }))).toBe('Issue 0')
})

test('two albums of one name are told apart by their edition', () => {
  expect(byline(work('album', { creators: ['Band'], edition: 'Deluxe' }))).toBe('Band · Deluxe')
})

test('roles are in plain words, each once', () => {
  expect(describeRoles(['album_artist', 'artist', 'cast_member', 'narrator'])).toBe('Artist, Cast, Narrator')
})
