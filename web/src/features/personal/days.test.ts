import { expect, test } from 'vitest'
import { byDay } from './days'

test('history falls into days, and a music session stays whole across midnight', () => {
  const at = (day, hour, music_session_id = null) => ({
    started_at: new Date(2026, 2, day, hour).toISOString(),
    music_session_id,
  })
  const days = byDay(
    [at(10, 9), at(10, 0, 'a'), at(9, 23, 'a'), at(9, 20, 'b'), at(2, 12)],
    new Date(2026, 2, 10, 12),
  )
  expect(days.map(({ name, runs }) => [name, runs.map((run) => run.length)])).toEqual([
    ['Today', [1, 2]],
    ['Yesterday', [1]],
    ['2 March 2026', [1]],
  ])
})
