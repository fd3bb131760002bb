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

/** Sound that some browsers drop silently while the picture plays, by its name in `canPlayType`. */
const optionalSound: Record<string, string> = { ac3: 'ac-3', eac3: 'ec-3', dts: 'dtsc', truehd: 'mlpa' }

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

/** A warning for a film none of whose sound tracks this browser can decode. */
export function missingSound(file: MediaFile, media: HTMLMediaElement): string | undefined {
  const tracks = file.streams.filter(({ kind }) => kind === 'audio')
  const isSilent = ({ codec }: Stream) =>
    codec in optionalSound && !media.canPlayType(`audio/mp4; codecs="${optionalSound[codec]}"`)
  if (!tracks[0] || !tracks.every(isSilent)) return undefined
  return `There is no sound, because this browser cannot play ${codecName(tracks[0])}.`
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
