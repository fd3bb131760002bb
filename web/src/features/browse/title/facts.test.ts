import { expect, test } from 'vitest'
import { describeFiles, describeStreams, peopleOf, resolutionName } from './facts'

test.each([
  [3840, 1600, '4K'],
  [1920, 800, '1080p'],
  [1440, 1080, '1080p'],
  [1080, 1920, '1080p'],
  [1280, 720, '720p'],
  [720, 576, '576p'],
  [null, null, undefined],
])('%s by %s is %s', (width, height, name) => {
  expect(resolutionName({ width, height })).toBe(name)
})

test('the parts of an edition are added up', () => {
  const part = { container: 'mp3', duration_seconds: 1800, size_bytes: 30e6, streams: [] }
  expect(describeFiles([part, part, part])).toBe('MP3 · 3 parts · 1 hr 30 min · 90 MB')
})

test('streams are grouped by kind, without repeats', () => {
  const streams = [
    { kind: 'subtitle', codec: 'subrip', language: 'fr' },
    { kind: 'subtitle', codec: 'ass', language: 'fr' },
    { kind: 'audio', codec: 'ac3', language: 'eng', channels: 6 },
    { kind: 'video', codec: 'hevc', language: 'eng', hdr: 'hdr10' },
  ]
  const text_tracks = [{ kind: 'subtitles', language: 'de' }]
  expect(describeStreams({ streams, text_tracks })).toBe(
    'Video: HEVC HDR10 · Audio: English AC-3 5.1 · Subtitles: French, German',
  )
})

test('a person with two credits is listed once', () => {
  const credits = ['director', 'screenwriter'].map((role) => ({ person_id: 'p', name: 'Name', role }))
  expect(peopleOf(credits)).toEqual([{ id: 'p', name: 'Name', roles: ['director', 'screenwriter'] }])
})
