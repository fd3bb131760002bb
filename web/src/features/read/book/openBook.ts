import { ApiError } from '../../../api/errors'
import type { MediaFile } from '../../../api/types'
import { fileUrl } from '../../../api/urls'
import { type Failure, offline } from '../../../playback/failure'
import { fetchBytes } from '../../../playback/fetchBytes'
import type { SavedPlace } from '../useSavePlace'
import { BookView, type Target } from './BookView'

export async function fetchBook(file: MediaFile, signal: AbortSignal): Promise<BookView> {
  const bytes = await fetchBytes(fileUrl(file.id), signal)
  // FB2 is recognised by its name, and the server knows the format whatever the file is called.
  const isZipped = (await bytes.slice(0, 2).text()) === 'PK'
  const extension = file.container === 'fb2' && isZipped ? 'fb2.zip' : file.container
  return BookView.read(new File([bytes], `book.${extension}`))
}

export function describeFailure(error: unknown, file: MediaFile): Failure {
  if (error instanceof ApiError) return file.offline ? offline(file) : { message: error.message }
  const message = `This ${file.container.toUpperCase()} file is damaged or protected, or is not a kind that Alcove reads.`
  return { message, download: file }
}

/** Where to resume, best first. A CFI belongs to one file; a percentage carries over to any other. */
export function resumeTargets(saved: SavedPlace | undefined, fileId: string): Target[] {
  if (!saved) return []
  const exact = saved.cfi && (saved.file_id ?? fileId) === fileId ? [saved.cfi] : []
  return saved.percent > 0 ? [...exact, { fraction: saved.percent / 100 }] : exact
}
