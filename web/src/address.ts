// What the app keeps in the address. Values are plain text, never JSON: a search for "1e3" stays "1e3".

export type RawSearch = Record<string, unknown>

export function parseSearch(query: string): RawSearch {
  return Object.fromEntries(new URLSearchParams(query))
}

export function stringifySearch(search: RawSearch): string {
  const params = new URLSearchParams()
  for (const [name, value] of Object.entries(search)) {
    if (value !== undefined && value !== false && value !== '') params.set(name, String(value))
  }
  const query = params.toString()
  return query && `?${query}`
}

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}

export function flag(value: unknown): true | undefined {
  return String(value) === 'true' || undefined
}

export function oneOf<T extends string>(value: unknown, choices: readonly T[]): T | undefined {
  return choices.find((choice) => choice === value)
}

/** A path inside the app, so that a crafted sign-in link cannot lead to another site. */
export function localPath(value: unknown): string | undefined {
  const path = text(value)
  return path && /^\/(?!\/)[^\\\s]*$/.test(path) ? path : undefined
}
