// Why a file does not play, in words for the person in front of it.
import { ApiError } from '../api/errors'
import type { MediaFile, Stream } from '../api/types'
import { fileUrl } from '../api/urls'

export interface Failure {
  message: string
  /** The file, when downloading it would help. */
  download?: MediaFile
}

const codecNames: Record<string, string> = {
  h264: 'H.264',
  mpeg4: 'MPEG-4',
  mpeg2video: 'MPEG-2',
  vc1: 'VC-1',
  prores: 'ProRes',
  theora: 'Theora',
  ac3: 'Dolby Digital',
  eac3: 'Dolby Digital Plus',
  truehd: 'Dolby TrueHD',
  alac: 'Apple Lossless',
  vorbis: 'Vorbis',
  opus: 'Opus',
}

function codecName({ codec }: Stream): string {
  return codecNames[codec] ?? codec.toUpperCase()
}

/** "MKV with HEVC video and DTS sound", or just "APE". */
export function formatName(file: MediaFile): string {
  const container = file.container.toUpperCase()
  const video = file.streams.find(({ kind }) => kind === 'video')
  const audio = file.streams.find(({ kind }) => kind === 'audio')
  const contents = [
    video && `${codecName(video)} video`,
    audio && codecName(audio).toUpperCase() !== container && `${codecName(audio)} sound`,
  ].filter(Boolean)
  return contents.length > 0 ? `${container} with ${contents.join(' and ')}` : container
}

export function undecodable(file: MediaFile): Failure {
  return { message: `This browser cannot play this file (${formatName(file)}).`, download: file }
}

export function damaged(file: MediaFile): Failure {
  return {
    message: `This browser cannot play on from here. The file (${formatName(file)}) may be damaged.`,
    download: file,
  }
}

export function offline(file: MediaFile): Failure {
  return { message: `Drive offline. Connect the drive that holds “${file.name}”, then try again.` }
}

/** The server's own reason for not giving something. A server that is away, or its proxy, has none. */
export function refusalOf(error: unknown): Failure | undefined {
  const answered = error instanceof ApiError && error.status > 0 && ![502, 504].includes(error.status)
  return answered ? { message: error.message } : undefined
}

/** A media element reports a lost server as it does a bad format, so the server is asked which. */
export async function probe(file: MediaFile): Promise<'served' | 'unreachable' | Failure> {
  const response = await fetch(fileUrl(file.id), {
    headers: { Range: 'bytes=0-0' },
    cache: 'no-store',
  }).catch(() => undefined)
  if (response?.ok) return 'served'
  const problem: unknown = await response?.json().catch(() => undefined)
  // An error without a problem document comes from a proxy whose server is away.
  if (!response || (response.status >= 500 && !problem)) return 'unreachable'
  return { message: new ApiError(response.status, problem).message }
}
