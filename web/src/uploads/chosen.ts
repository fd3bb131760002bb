/** A file to send, with its path in the folder that was chosen. */
export interface Chosen {
  file: File
  path: string
}

/** What a system hides in a folder is not what the person meant to send. */
const isHidden = (name: string) => name.startsWith('.')

export function fromInput(files: FileList | null): Chosen[] {
  return [...(files ?? [])]
    .filter((file) => !file.webkitRelativePath.split('/').slice(1).some(isHidden))
    .map((file) => ({ file, path: file.webkitRelativePath || file.name }))
}

/** Must be called while the drop is being handled, since the browser then takes its items away. */
export async function fromDrop({ items, files }: DataTransfer): Promise<Chosen[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? [])
  if (entries.length === 0) return fromInput(files)
  const found: Chosen[] = []
  for (const entry of entries) await collect(entry, found)
  return found
}

async function collect(entry: FileSystemEntry, found: Chosen[]) {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    )
    found.push({ file, path: entry.fullPath.slice(1) })
    return
  }
  // A reader gives a folder's entries a hundred or so at a time.
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    )
    if (some.length === 0) return
    await Promise.all(some.filter(({ name }) => !isHidden(name)).map((inner) => collect(inner, found)))
  }
}
