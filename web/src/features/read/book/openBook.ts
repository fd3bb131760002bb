import { ApiError } from '../../../api/errors'
import type { MediaFile, Progress } from '../../../api/types'
import { fileUrl } from '../../../api/urls'
import { type Failure, offline } from '../../../playback/failure'
import { BookView, type Target } from './BookView'

export async function fetchBook(file: MediaFile, signal: AbortSignal): Promise<BookView> {
  const unanswered = () => Promise.reject(new ApiError(0))
  const response = await fetch(fileUrl(file.id), { signal }).catch(unanswered)
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => undefined))
  const bytes = await response.blob().catch(unanswered)
  // FB2 is recognised by its name, in lower case.
  return BookView.read(new File([bytes], file.name.toLowerCase()))
}

export function describeFailure(error: unknown, file: MediaFile): Failure {
  if (error instanceof ApiError) return file.offline ? offline(file) : { message: error.message }
  const message = `This ${file.container.toUpperCase()} file is damaged or protected, or is not a kind that Alcove reads.`
  return { message, download: file }
}

/** Where to resume, best first. A CFI belongs to one file; a percentage carries over to any other. */
export function resumeTargets(saved: Progress | undefined, fileId: string): Target[] {
  if (!saved) return []
  const exact = saved.cfi && (saved.file_id ?? fileId) === fileId ? [saved.cfi] : []
  return saved.percent > 0 ? [...exact, { fraction: saved.percent / 100 }] : exact
}
