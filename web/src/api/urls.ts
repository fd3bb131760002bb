// Every address is built on the document's base, so the app also works under a sub-path.

export type ArtworkSize = 'tiny' | 'small' | 'medium' | 'large'

/** The absolute address of a path on the server, given without its leading slash. */
export function serverUrl(path: string): string {
  return new URL(path, document.baseURI).href
}

/** True of an address that no other device can reach. */
export function isOnlyHere(address: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(new URL(address).hostname)
}

export function artworkUrl(artworkId: string, size: ArtworkSize): string {
  return serverUrl(`stream/artwork/${artworkId}?size=${size}`)
}

export function fileUrl(fileId: string): string {
  return serverUrl(`stream/files/${fileId}`)
}

export function downloadUrl(fileId: string): string {
  return `${fileUrl(fileId)}?download=true`
}

/** Pages count from 1. */
export function pageUrl(fileId: string, page: number): string {
  return `${fileUrl(fileId)}/pages/${page}`
}
