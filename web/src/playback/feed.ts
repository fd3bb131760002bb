import type { MediaFile } from '../api/types'
import { fileUrl } from '../api/urls'
import type { Failure } from './failure'

/** What supplies a media element with a file, as it is or converted. */
export interface Feed {
  /** Where the file's second 0 is on the element's clock. */
  readonly origin: number
  /** Where the file ends on that clock, when another is joined on there. */
  readonly joinsAt?: number
  /** The element's own duration is then the file's. */
  readonly isDirect?: boolean
  /** Whether it holds this file, which then becomes its current one. */
  takeUp(file: MediaFile): boolean
  /** Joins a file on after the current one, or takes the joined one off. */
  follow?(file: MediaFile | undefined): void
  close(): void
}

export interface FeedRequest {
  media: HTMLMediaElement
  file: MediaFile
  /** The second of the file that is wanted first. */
  from: number
  /** Given the server's reason, if it gave one. */
  onError: (refusal?: Failure) => void
}

/** One way to play a file. A player lists several, and they are tried in turn. */
export type Way = (request: FeedRequest) => Feed

export const direct: Way = ({ media, file }) => {
  media.src = fileUrl(file.id)
  return { origin: 0, isDirect: true, takeUp: ({ id }) => id === file.id, close() {} }
}

/** An iPhone has only the managed sort. */
export function mediaSourceClass(): typeof MediaSource | undefined {
  return window.MediaSource ?? (window as { ManagedMediaSource?: typeof MediaSource }).ManagedMediaSource
}
