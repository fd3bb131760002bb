import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { ApiError } from '../api/errors'
import { Outbox, saveEveryMs } from './outbox'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** An outbox whose requests stay open until the test answers them. */
function setUp() {
  const requests = []
  const onSaved = vi.fn()
  const outbox = new Outbox({
    send: (id, { page }) => new Promise((resolve, reject) => requests.push({ id, page, resolve, reject })),
    onSaved,
    stash: { all: () => [], keep() {}, drop() {} },
  })
  const sent = () => requests.map(({ id, page }) => `${id}${page}`)
  const answer = async (status = 200) => {
    if (status === 200) requests.at(-1).resolve()
    else requests.at(-1).reject(new ApiError(status))
    await vi.advanceTimersByTimeAsync(0)
  }
  const flush = async () => {
    void outbox.flush()
    await vi.advanceTimersByTimeAsync(0)
  }
  return { outbox, onSaved, sent, answer, flush }
}

test('only the newest position is sent, a few seconds after the first', async () => {
  const { outbox, sent, answer, onSaved } = setUp()
  outbox.note('a', { page: 1 })
  await vi.advanceTimersByTimeAsync(saveEveryMs - 1)
  outbox.note('a', { page: 2 })
  expect(sent()).toEqual([])
  await vi.advanceTimersByTimeAsync(1)
  await answer()
  expect(sent()).toEqual(['a2'])
  expect(onSaved).toHaveBeenCalledExactlyOnceWith(true)
})

test('a newer position waits for the answer to an older one', async () => {
  const { outbox, sent, answer, flush } = setUp()
  outbox.note('a', { page: 1 })
  await flush()
  outbox.note('a', { page: 2 })
  await flush()
  expect(sent()).toEqual(['a1'])
  await answer()
  expect(sent()).toEqual(['a1', 'a2'])
})

test('titles are saved in the order of their last use', async () => {
  const { outbox, sent, answer, flush } = setUp()
  outbox.note('a', { page: 1 })
  outbox.note('b', { page: 1 })
  outbox.note('a', { page: 2 })
  await flush()
  await answer()
  expect(sent()).toEqual(['b1', 'a2'])
})

test('what an absent server missed is sent again, at its newest', async () => {
  const { outbox, sent, answer, flush, onSaved } = setUp()
  outbox.note('a', { page: 1 })
  await flush()
  await answer(0)
  await vi.runOnlyPendingTimersAsync()
  await answer(502)
  outbox.note('a', { page: 2 })
  await vi.runOnlyPendingTimersAsync()
  await answer()
  expect(sent()).toEqual(['a1', 'a1', 'a2'])
  expect(onSaved).toHaveBeenCalledExactlyOnceWith(false)
  expect(vi.getTimerCount()).toBe(0)
})

test('a refused position is dropped and holds nothing up', async () => {
  const { outbox, sent, answer, flush } = setUp()
  outbox.note('a', { page: 1 })
  outbox.note('b', { page: 1 })
  await flush()
  await answer(404)
  await answer()
  await flush()
  expect(sent()).toEqual(['a1', 'b1'])
})

test('a closing page sends all at once, but nothing that is saved already', async () => {
  const { outbox, sent, answer, flush } = setUp()
  outbox.note('a', { page: 1 })
  await flush()
  await answer()
  outbox.note('b', { page: 1 })
  outbox.note('c', { page: 1 })
  outbox.dispatch(true)
  expect(sent()).toEqual(['a1', 'b1', 'c1'])
})

test('a flush refreshes pages that a routine save had only marked stale', async () => {
  const { outbox, answer, flush, onSaved } = setUp()
  outbox.note('a', { page: 1 })
  await vi.advanceTimersByTimeAsync(saveEveryMs)
  await answer()
  await flush()
  await flush()
  expect(onSaved.mock.calls).toEqual([[true], [false]])
})
