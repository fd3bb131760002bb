import { ApiError } from './errors'

/** The options that send a file as a request's whole body. */
export function asBody(file: Blob, type: string) {
  // The described type is a string, as for any bytes.
  return { body: '', bodySerializer: () => file, headers: { 'Content-Type': type } }
}

/** Saves what an address gives. Unlike a link, it can say why the server refused. */
export async function saveFrom(url: string) {
  const response = await fetch(url).catch(() => Promise.reject(new ApiError(0)))
  if (!response.ok) throw await ApiError.of(response)
  const [, encoded, quoted, bare] =
    response.headers.get('Content-Disposition')?.match(/filename(?:\*=utf-8''(.*)|="(.*)"|=(.*))/i) ?? []
  saveAs(await response.blob(), encoded ? decodeURIComponent(encoded) : (quoted ?? bare))
}

export function saveAs(content: Blob, download: string | undefined) {
  const href = URL.createObjectURL(content)
  Object.assign(document.createElement('a'), { href, download }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
