import { expect, test } from 'vitest'
import { endsTitle, stretchAt, stretchesOf, timeInFile } from './stretches'

const segment = (file_id, kind, start_seconds, end_seconds, status = 'applied') => ({
  file_id,
  kind,
  start_seconds,
  end_seconds,
  status,
})
const spans = (stretches) => stretches.map(({ segment, from, to }) => [segment.kind, from, to])

test('the second episode of a file gets only its own segments, on its own clock', () => {
  const part = { file: { id: 'a' }, start: 0, from: 600, to: 1200 }
  const all = [
    segment('a', 'intro', 10, 40),
    segment('a', 'credits', 570, 600.2),
    segment('a', 'intro', 610, 640),
    segment('a', 'credits', 1170, 1230),
    segment('another edition', 'recap', 700, 720),
  ]
  expect(spans(stretchesOf(all, { parts: [part] }))).toEqual([
    ['intro', 10, 40],
    ['credits', 570, 600],
  ])
  expect(timeInFile(part, 10)).toBe(610)
})

test('credits in the last reel end the film, unless a scene follows', () => {
  const parts = [
    { file: { id: 'a' }, start: 0, from: 0 },
    { file: { id: 'b' }, start: 3000, from: 0 },
  ]
  const [credits] = stretchesOf([segment('b', 'credits', 900, 997)], { parts })
  expect(spans([credits])).toEqual([['credits', 3900, 3997]])
  expect([endsTitle(credits, 4000), endsTitle(credits, 4060), endsTitle(credits, 0)]).toEqual([
    true,
    false,
    false,
  ])
})

test('nothing is offered for a suggestion, or where a skip has just landed', () => {
  const stretches = stretchesOf(
    [segment('a', 'intro', 10, 40), segment('a', 'advert', 100, 200, 'suggested')],
    {
      parts: [{ file: { id: 'a' }, start: 0, from: 0 }],
    },
  )
  const offered = [5, 10, 38, 39.96, 150].map((time) => stretchAt(stretches, time)?.segment.kind)
  expect(offered).toEqual([undefined, 'intro', 'intro', undefined, undefined])
})
