import { expect, test } from 'vitest'
import { lyricLines } from './lyricLines'

test('timed lyrics keep their times, and their text as text', () => {
  const lyrics =
    'WEBVTT\n\n00:00:01.500 --> 00:00:04.000\nSalt &amp; <i>tar</i> &lt;3\n\n01:02:03.000 --> 01:02:04.000 line:0\nOne\nTwo\n'
  expect(lyricLines(lyrics)).toEqual([
    { start: 1.5, text: 'Salt & tar <3' },
    { start: 3723, text: 'One\nTwo' },
  ])
})

test('untimed lyrics keep the gaps between verses', () => {
  expect(lyricLines('One\r\n\r\n<Two>\n')).toEqual([{ text: 'One' }, { text: '' }, { text: '<Two>' }])
})
