import type { DetailedError, HttpResponse } from 'tus-js-client'
import { ApiError } from '../api/errors'
import type { Chosen } from './chosen'
import { type Destination, uploadsUrl } from './destination'

/** It fits through a proxy that caps a request at 100 MB. */
export const largestPiece = 64 * 2 ** 20
/** It fits through nginx as that is first set up. */
export const smallestPiece = 2 ** 19
/** An hour's patience, which starts again whenever more gets through. */
const retryDelays = [0, 1000, 2000, ...Array<number>(720).fill(5000)]
const triesAfterAnError = 3

export interface Sending extends Chosen {
  to: Destination
  /** Where the server keeps what it has of the file. */
  url?: string
}

interface Options {
  profileId: string
  /** Shared, so that what one file learns of a proxy serves the rest. */
  pieces: { bytes: number }
  signal: AbortSignal
  onProgress: (sentBytes: number) => void
  onStall: () => void
}

const isAway = (status: number) => [0, 502, 503, 504].includes(status)
const isFromAlcove = (reply: HttpResponse) => Boolean(reply.getHeader('Tus-Resumable'))

/** Sends a file, carrying on from its `url` if it has one. It gives the last reply, or nothing if it was stopped. */
export async function send(sending: Sending, options: Options): Promise<HttpResponse | undefined> {
  const { Upload } = await import('tus-js-client')
  const { file, path, to } = sending
  const { pieces, signal } = options
  if (signal.aborted) return
  // One that has been changed or deleted since it was chosen would look like a lost connection.
  const isReadable = () =>
    file
      .slice(0, 1)
      .arrayBuffer()
      .then(
        () => true,
        () => false,
      )

  return new Promise((resolve, reject) => {
    const upload: InstanceType<typeof Upload> = new Upload(file, {
      endpoint: uploadsUrl(to),
      uploadUrl: sending.url,
      metadata: { ...to.metadata, relativePath: path, lastModified: String(file.lastModified) },
      headers: { 'Alcove-Profile': options.profileId },
      chunkSize: pieces.bytes,
      retryDelays,
      // The server lists what is unfinished, so no name is left in a browser that others share.
      storeFingerprintForResuming: false,
      onUploadUrlAvailable() {
        sending.url = upload.url ?? undefined
      },
      onProgress: options.onProgress,
      onAfterResponse(request, reply) {
        // The library would start the file again from its first byte.
        if (request.getMethod() === 'HEAD' && isAway(reply.getStatus())) throw new ApiError(0)
      },
      onShouldRetry({ originalRequest, originalResponse: reply }, attempt) {
        const status = reply?.getStatus() ?? 0
        const wasPiece = originalRequest.getMethod() === 'PATCH'
        const wasCapped = reply && status === 413 && !isFromAlcove(reply)
        // Some proxies hang up on a request that is too large, and say nothing.
        if (wasPiece && (wasCapped || (status === 0 && attempt > 0))) {
          const tried = upload.options.chunkSize ?? largestPiece
          upload.options.chunkSize = Math.max(Math.floor(Math.min(tried, file.size) / 4), smallestPiece)
          if (wasCapped) {
            pieces.bytes = Math.min(pieces.bytes, upload.options.chunkSize)
            return tried > smallestPiece
          }
        }
        if (!isAway(status) && status !== 423) {
          return [400, 408, 409, 429, 500].includes(status) && attempt < triesAfterAnError
        }
        options.onStall()
        void isReadable().then((readable) => {
          if (readable) return
          void upload.abort()
          reject(new Error('It has been moved or changed since you chose it. Choose it again.'))
        })
        return true
      },
      onSuccess: ({ lastResponse }) => resolve(lastResponse),
      onError: (error) => reject(explain((error as DetailedError).originalResponse)),
    })
    signal.addEventListener('abort', () => {
      void upload.abort()
      resolve(undefined)
    })
    upload.start()
  })
}

function explain(reply: HttpResponse | null | undefined): Error {
  if (!reply) return new ApiError(0)
  if (reply.getStatus() === 413 && !isFromAlcove(reply))
    return new Error('A proxy in front of Alcove refuses even small pieces. Raise its limit on uploads.')
  const isProblem = reply.getHeader('Content-Type')?.includes('json') && reply.getBody()
  return new ApiError(reply.getStatus(), isProblem ? JSON.parse(reply.getBody()) : undefined)
}
