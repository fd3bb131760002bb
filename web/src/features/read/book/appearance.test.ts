import { expect, test } from 'vitest'
import { relativeTextSizes } from './appearance'

test.each([
  ['p { font-size: 12px; margin: 12px }', 'p { font-size: 0.75rem; margin: 12px }'],
  ['p{FONT-SIZE:18PT!important}', 'p{FONT-SIZE:1.5rem!important}'],
  ['p { font-size : x-large }', 'p { font-size : 1.5rem }'],
  ['p { font-size: smaller } b { font-size: 1.2em }', 'p { font-size: smaller } b { font-size: 1.2em }'],
])('%s', (css, expected) => {
  expect(relativeTextSizes(css)).toBe(expected)
})
