import createClient from 'openapi-fetch'
import { fetchConfirming } from './confirmation'
import { ApiError } from './errors'
import type { paths } from './schema.gen'
import { serverUrl } from './urls'

export const api = createClient<paths>({
  baseUrl: serverUrl('.'),
  fetch: fetchConfirming,
  querySerializer: { array: { style: 'form', explode: false } },
})

/** The body of a successful reply: `await unwrap(api.GET(...))`. Any failure throws an ApiError. */
export async function unwrap<T>(
  request: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await request.catch((cause: unknown) => {
    if (cause instanceof ApiError) throw cause
    throw cause instanceof DOMException && cause.name === 'AbortError' ? cause : new ApiError(0)
  })
  if (!response.ok) throw new ApiError(response.status, error)
  return data as T
}
