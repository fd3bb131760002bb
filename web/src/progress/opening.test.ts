import { expect, test, vi } from 'vitest'
import { planOpening } from './opening'

vi.hoisted(() => vi.stubGlobal('document', { baseURI: 'http://localhost/' }))

function film(progress, offline = []) {
  const editions = ['cinema', 'extended', 'trailer'].map((id) => ({ id, is_extra: id === 'trailer' }))
  const files = editions.map(({ id }) => ({ id: `${id}.mkv`, edition_id: id, offline: offline.includes(id) }))
  return { editions, files, progress }
}

const midway = { position_seconds: 60, file_id: 'extended.mkv', finished: false }

test.each([
  ['a new title opens its first edition', film(), {}, 'cinema', undefined],
  ['a started one opens the edition last used', film(midway), {}, 'extended', midway],
  ['an edition that is asked for wins', film(midway), { editionId: 'cinema' }, 'cinema', midway],
  ['an edition whose drive is away is passed over', film(midway, ['extended']), {}, 'cinema', midway],
  ['an extra is never a stand-in', film(undefined, ['cinema', 'extended']), {}, 'cinema', undefined],
  ['an extra does not resume', film(midway), { editionId: 'trailer' }, 'trailer', undefined],
  ['starting over does not resume', film(midway), { fromStart: true }, 'extended', undefined],
  ['a finished title does not resume', film({ ...midway, finished: true }), {}, 'extended', undefined],
])('%s', (_, work, options, edition, saved) => {
  const opening = planOpening(work, options)
  expect(opening.files.map((file) => file.edition_id)).toEqual([edition])
  expect(opening.saved).toEqual(saved)
})
