import { expect, test } from 'vitest'
import { localPath, parseSearch, stringifySearch } from './address'
import { parseAreaSearch } from './features/browse/areaSearch'

test.each(['1984', '2E345678', 'true', '"quoted"', '{"a":1}', 'a & b = c + d', '100%', '千と千尋', ' '])(
  'the text %j comes back from the address unchanged',
  (q) => {
    expect(parseSearch(stringifySearch({ q }))).toEqual({ q })
  },
)

test('what is unset stays out of the address', () => {
  expect(stringifySearch({ genre: undefined, reverse: false, q: '' })).toBe('')
})

test('a grid survives the trip through its address', () => {
  const search = { library: 'a', sort: 'year', reverse: true, genre: 'R&B', decade: 1990, state: 'finished' }
  expect(parseAreaSearch(parseSearch(stringifySearch(search)))).toEqual(search)
})

test('a mangled grid address loses only what makes no sense', () => {
  const search = parseSearch('?sort=colour&decade=1995&state=x&reverse=maybe&genre=Drama')
  expect(parseAreaSearch(search)).toEqual({ genre: 'Drama' })
})

test('sign-in may lead on to a page of the app', () => {
  expect(localPath('/watch?genre=Drama')).toBe('/watch?genre=Drama')
})

test.each(['https://example.com', '//example.com', '/\\example.com', '/\t/example.com', 'watch', ''])(
  'sign-in does not lead on to %j',
  (next) => {
    expect(localPath(next)).toBeUndefined()
  },
)
