const steps = [
  'password',
  'profile',
  'admin_pin',
  'confirmation',
  'pin',
  'code',
  'approval',
  'passphrase',
] as const

/** What a caller can do to be let through. */
export type Step = (typeof steps)[number]

interface ProblemBody {
  type?: string
  detail?: string
  errors?: { location?: string; message?: string; value?: unknown }[] | null
}

/** A failed request. Its message is a sentence fit to show; status 0 means that no answer came. */
export class ApiError extends Error {
  readonly status: number
  /** The step that would mend the refusal, if one would. */
  readonly needs: Step | undefined
  /** What the person must be shown to take that step. */
  readonly shown: unknown
  /** Messages about single fields of the request body, by field name. */
  readonly fields: Record<string, string> = {}

  constructor(status: number, body?: unknown) {
    const problem: ProblemBody = typeof body === 'object' && body !== null ? body : {}
    super(problem.detail || fallbackMessage(status))
    this.name = 'ApiError'
    this.status = status
    this.needs = steps.find((step) => problem.type === `urn:alcove:needs:${step}`)
    this.shown = problem.errors?.[0]?.value
    for (const { location, message } of problem.errors ?? []) {
      if (location?.startsWith('body.') && message) this.fields[location.slice('body.'.length)] = message
    }
  }

  static async of(response: Response): Promise<ApiError> {
    return new ApiError(response.status, await response.json().catch(() => undefined))
  }
}

function fallbackMessage(status: number): string {
  return status === 0 || status === 502
    ? 'Alcove is not answering. Check that the server is running and that you are connected.'
    : `The server could not do that (error ${status}).`
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status
}

export function needsStep(error: unknown, step: Step): boolean {
  return error instanceof ApiError && error.needs === step
}

export function errorMessage(error: unknown): string {
  return error instanceof Error && error.message ? error.message : 'Something went wrong.'
}

/** Whether the server has said no, so that asking again is pointless. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ApiError && error.status >= 400 && error.status < 500 && error.status !== 429
}
