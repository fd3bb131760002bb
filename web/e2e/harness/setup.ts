// Writes the invented libraries once for all the workers.
import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { writeShelf } from '../players/shelf'
import { findAlcove } from './programs'

/** Gives the step that removes them. */
export default async function writeLibraries() {
  const root = mkdtempSync(join(tmpdir(), 'alcove-libraries-'))
  const [demo, shelf] = [join(root, 'demo'), join(root, 'shelf')]
  Object.assign(process.env, { ALCOVE_TEST_DEMO: demo, ALCOVE_TEST_SHELF: shelf })
  const writing = promisify(execFile)(findAlcove(), ['demo', '--write-to', demo])
  writeShelf(shelf)
  await writing
  return () => rmSync(root, { recursive: true })
}
