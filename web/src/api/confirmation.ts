// Any request may be refused until its sender shows again who they are. That is answered here, once for all.
import { ApiError } from './errors'

/** Settles once the person has confirmed, and fails with an ApiError if they have not. */
type Ask = () => Promise<void>

let ask: Ask | undefined
let asking: Promise<void> | undefined

/** Says how to ask, until the function that it returns is called. */
export function confirmBy(way: Ask): () => void {
  ask = way
  return () => {
    ask = undefined
  }
}

/** Sends a request, and once more if it had to be confirmed. Requests that are refused together share one question. */
export async function fetchConfirming(request: Request): Promise<Response> {
  // One that may outlive its page has nobody to ask, and is sent as it is.
  if (request.keepalive) return fetch(request)
  const spare = request.clone()
  const response = await fetch(request)
  if (response.status !== 403 || (await ApiError.of(response.clone())).needs !== 'confirmation' || !ask) {
    return response
  }
  asking ??= ask().finally(() => {
    asking = undefined
  })
  await asking
  return fetch(spare)
}
