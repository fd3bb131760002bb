import type { ImportFile } from './queries'

/** Files of one folder that stand alike, as an album's do. */
export interface Group {
  /** The folder, or the path of a file that is alone. */
  name: string
  first: ImportFile
  files: ImportFile[]
}

export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf('/'), 0))

export function groupFiles(files: ImportFile[]): Group[] {
  const groups = new Map<string, Group>()
  for (const file of files) {
    const key = JSON.stringify([file.loose ? file.id : folderOf(file.path), file.state, file.reason])
    const group = groups.get(key)
    if (!group) groups.set(key, { name: file.path, first: file, files: [file] })
    else {
      group.name = folderOf(file.path)
      group.files.push(file)
    }
  }
  return [...groups.values()]
}
