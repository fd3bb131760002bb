// A visit to an OpenID provider leaves the app, which starts afresh on the way back.
import { localPath, oneOf, type RawSearch } from '../../address'

const destinationKey = 'alcove.after-sign-in'

export type VisitProblem = 'not_linked' | 'linked_elsewhere' | 'failed'

export function parseProblem(raw: RawSearch): { problem?: VisitProblem } {
  return { problem: oneOf(raw.problem, ['not_linked', 'linked_elsewhere', 'failed']) }
}

export function keepDestination(path: string) {
  try {
    sessionStorage.setItem(destinationKey, path)
  } catch {
    // Without storage, signing in leads to Home.
  }
}

/** Where the person was going before the visit. It is given once. */
export function takeDestination(): string | undefined {
  try {
    const path = sessionStorage.getItem(destinationKey)
    sessionStorage.removeItem(destinationKey)
    return localPath(path)
  } catch {
    return undefined
  }
}
