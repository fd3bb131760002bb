import { afterEach, expect, test, vi } from 'vitest'
import { distinct, formatDay, withPoint } from './words'

afterEach(() => vi.unstubAllEnvs())

test.each(['Pacific/Kiritimati', 'Pacific/Pago_Pago'])('a day is the same day in %s', (zone) => {
  vi.stubEnv('TZ', zone)
  expect(formatDay('2024-04-04')).toBe('4 April 2024')
})

test('only a comma that must be a decimal one becomes a point', () => {
  expect(['12,5', ' -0,99', '1,234', '1.5'].map(withPoint)).toEqual(['12.5', '-0.99', '1,234', '1.5'])
})

test('a name that both libraries have is offered once', () => {
  expect(distinct(['Ärzte', 'Bank', 'ärzte', 'Water'])).toEqual(['Ärzte', 'Bank', 'Water'])
})
