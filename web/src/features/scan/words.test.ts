import { expect, test } from 'vitest'
import { splitPath } from './words'

test.each([
  ['/media/Music/a.mp3', '/media/Music', 'a.mp3'],
  ['/media/AC\\DC.mp3', '/media', 'AC\\DC.mp3'],
  ['D:\\Music\\a.mp3', 'D:\\Music', 'a.mp3'],
  ['a.mp3', '', 'a.mp3'],
])('%s lies in %j as %s', (path, folder, name) => {
  expect(splitPath(path)).toEqual({ folder, name })
})
