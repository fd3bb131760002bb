// Where the programs under test are.
import { existsSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'

export function findOnPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
}

export function findChromium(): string {
  const path =
    process.env.CHROMIUM ||
    findOnPath('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome')
  if (!path) throw new Error('Chromium is not on PATH. Install it, or set CHROMIUM to its path.')
  return path
}

export function findAlcove(): string {
  const path = process.env.ALCOVE_BINARY
  if (!path || !existsSync(path)) {
    throw new Error('Set ALCOVE_BINARY to a built alcove, or run these tests with `make test`.')
  }
  return resolve(path)
}

/** One of the programs in tools/, built beside the binary. */
export function findTool(name: string): string {
  const path = join(dirname(findAlcove()), name)
  if (!existsSync(path))
    throw new Error(`Build tools/${name} as ${path}, or run these tests with \`make test\`.`)
  return path
}
