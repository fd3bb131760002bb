import { expect, test } from 'vitest'
import { rowsOf } from './rows'

test('gaps keep their place, the unnumbered trail, and no owned title is lost', () => {
  const rows = rowsOf(
    [
      { title: 'Loose', position: null, scope: 'Unpositioned', work_ids: [] },
      { title: 'First', position: 1, scope: 'MainSequence', work_ids: ['copy', 'other copy'] },
      { title: 'Second', position: 2, scope: 'MainSequence', work_ids: [] },
      { title: 'Novella', position: 1.5, scope: 'Supplementary', work_ids: [] },
    ],
    [{ id: 'copy' }, { id: 'other copy' }, { id: 'unlisted' }],
  )
  expect(rows.map(({ slots }) => slots.map(({ entry, workId }) => workId ?? entry?.title))).toEqual([
    ['copy', 'other copy', 'Second', 'Loose'],
    ['unlisted'],
    ['Novella'],
  ])
})
