import { ApiError } from '../api/errors'

/** The whole body of a streamed address. Any failure is an ApiError, with the server's own sentence. */
export async function fetchBytes(url: string, signal: AbortSignal): Promise<Blob> {
  const unanswered = () => Promise.reject(new ApiError(0))
  const response = await fetch(url, { signal }).catch(unanswered)
  if (!response.ok) throw await ApiError.of(response)
  return response.blob().catch(unanswered)
}
