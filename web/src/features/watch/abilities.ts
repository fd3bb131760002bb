import { mediaSourceClass } from '../../playback/feed'

const containers = {
  mp4: 'video/mp4',
  mov: 'video/mp4',
  webm: 'video/webm',
  mkv: 'video/x-matroska',
  ogg: 'video/ogg',
}

/** By the server's names. */
const codecs = {
  h264: 'video/mp4; codecs="avc1.640028"',
  h264_10: 'video/mp4; codecs="avc1.6e0028"',
  hevc: 'video/mp4; codecs="hvc1.1.6.L120.90"',
  hevc_10: 'video/mp4; codecs="hvc1.2.4.L120.90"',
  dolby_vision: 'video/mp4; codecs="dvh1.05.06"',
  av1: 'video/mp4; codecs="av01.0.08M.08"',
  vp9: 'video/webm; codecs="vp9"',
  vp8: 'video/webm; codecs="vp8"',
  aac: 'audio/mp4; codecs="mp4a.40.2"',
  ac3: 'audio/mp4; codecs="ac-3"',
  eac3: 'audio/mp4; codecs="ec-3"',
  flac: 'audio/mp4; codecs="flac"',
  opus: 'audio/webm; codecs="opus"',
  vorbis: 'audio/webm; codecs="vorbis"',
  mp3: 'audio/mpeg',
}

/** What this browser says that it can play. */
export function abilities(media: HTMLMediaElement): string[] {
  return Object.entries({ ...containers, ...codecs })
    .filter(([, type]) => media.canPlayType(type) || mediaSourceClass()?.isTypeSupported(type))
    .map(([name]) => name)
}
