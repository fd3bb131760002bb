import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { throttle } from './throttle'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

test('a flood of calls runs once at its start and once after its end', () => {
  const run = vi.fn()
  const { call } = throttle(run, 1000)
  for (let i = 0; i < 5000; i++) call()
  expect(run).toHaveBeenCalledTimes(1)
  vi.runAllTimers()
  expect(run).toHaveBeenCalledTimes(2)
})

test('a run can put itself off until the next interval', () => {
  const run = vi.fn().mockImplementationOnce(() => throttled.call())
  const throttled = throttle(run, 1000)
  throttled.call()
  expect(run).toHaveBeenCalledTimes(1)
  vi.advanceTimersByTime(1000)
  expect(run).toHaveBeenCalledTimes(2)
})

test('cancelling drops the waiting call', () => {
  const run = vi.fn()
  const { call, cancel } = throttle(run, 1000)
  call()
  call()
  cancel()
  vi.runAllTimers()
  expect(run).toHaveBeenCalledTimes(1)
})
