import { expect, test } from 'vitest'
import { replayGain, runsInto } from './sound'

test.each([
  [{ track_gain: -6.02, album_gain: -12.04 }, 'track', 0.5],
  [{ track_gain: -6.02, album_gain: -12.04 }, 'album', 0.25],
  [{ track_gain: -6.02 }, 'album', 0.5],
  [{ track_gain: 12, track_peak: 0.8 }, 'track', 1.25],
  [undefined, 'track', 1],
])('%j by %s gives %d', (replay_gain, by, factor) => {
  expect(replayGain({ replay_gain }, by)).toBeCloseTo(factor, 2)
})

test('a song runs only into the next of its own album', () => {
  const song = (parent_id, disc, position) => ({
    id: `${parent_id}${disc}${position}`,
    parent_id,
    disc,
    position,
  })
  const others = [song('a', 1, 5), song('a', 2, 1), song('a', 1, 6), song('b', 1, 5), undefined]
  expect(others.map((next) => runsInto(song('a', 1, 4), next))).toEqual([true, true, false, false, false])
})
