import { ApiError } from '../../../api/errors'
import { mediaSourceClass } from '../../../playback/feed'

/** The server converts only as fast as this reads, so this is how far its work runs ahead. */
const aheadSeconds = 30
const behindSeconds = 60

const once = (target: EventTarget, type: string, signal: AbortSignal) =>
  new Promise<void>((resolve, reject) => {
    signal.throwIfAborted()
    const abort = () => reject(signal.reason)
    signal.addEventListener('abort', abort, { once: true })
    const heard = () => {
      signal.removeEventListener('abort', abort)
      resolve()
    }
    target.addEventListener(type, heard, { once: true, signal })
  })

/** The end of the buffered stretch that holds a moment. */
function bufferedUntil({ buffered }: HTMLMediaElement, moment: number): number | undefined {
  for (let i = 0; i < buffered.length; i++) {
    if (buffered.start(i) <= moment + 0.1 && moment <= buffered.end(i)) return buffered.end(i)
  }
  return undefined
}

/** Reads as far as the first fragment. What precedes it says whether there is sound, which a buffer must be told. */
async function readHead(reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>>) {
  const chunks: Uint8Array<ArrayBuffer>[] = []
  let text = ''
  while (!text.includes('moof')) {
    const { value } = await reader.read()
    if (!value) break
    chunks.push(value)
    text += new TextDecoder('latin1').decode(value)
  }
  return { chunks, hasSound: Boolean(text.split('moof')[0]?.includes('mp4a')) }
}

/** Plays what the server converts as it goes. A seek beyond what has come starts it again from there. */
export function playConverted(
  video: HTMLVideoElement,
  url: string,
  duration: number | null,
  onError: (error: unknown) => void,
): () => void {
  const Source = mediaSourceClass()
  if (!Source) {
    video.src = url
    return () => undefined
  }
  const source = new Source()
  const whole = new AbortController()
  let run: AbortController | undefined
  let buffer: SourceBuffer | undefined
  let runFrom = 0

  async function stream(from: number, signal: AbortSignal) {
    if (source.readyState === 'closed') await once(source, 'sourceopen', signal)
    const response = await fetch(`${url}?from=${from}`, { signal })
    if (!response.ok || !response.body) throw await ApiError.of(response)
    const reader = response.body.getReader()
    const { chunks, hasSound } = await readHead(reader)
    if (!buffer) {
      buffer = source.addSourceBuffer(`video/mp4; codecs="avc1.640028${hasSound ? ',mp4a.40.2' : ''}"`)
      if (duration) source.duration = duration
    }
    if (buffer.updating) await once(buffer, 'updateend', signal)
    if (source.readyState === 'open') buffer.abort() // the last run may have stopped within a fragment
    buffer.timestampOffset = from
    for (;;) {
      const chunk = chunks.shift() ?? (await reader.read()).value
      signal.throwIfAborted()
      if (!chunk) return source.endOfStream()
      buffer.appendBuffer(chunk)
      await once(buffer, 'updateend', signal)
      if (video.buffered.length > 0 && video.buffered.start(0) < video.currentTime - 2 * behindSeconds) {
        buffer.remove(0, video.currentTime - behindSeconds)
        await once(buffer, 'updateend', signal)
      }
      while ((bufferedUntil(video, video.currentTime) ?? 0) > video.currentTime + aheadSeconds) {
        await once(video, 'timeupdate', signal)
      }
    }
  }
  function start(moment: number) {
    run?.abort()
    run = new AbortController()
    const { signal } = run
    runFrom = Math.max(0, Math.floor(moment - 0.5))
    stream(runFrom, signal).catch((error: unknown) => {
      if (signal.aborted) return
      // A proxy closes a reply that a long pause has left idle.
      const reached = bufferedUntil(video, video.currentTime) ?? 0
      if (error instanceof TypeError && reached > runFrom + aheadSeconds / 2) start(reached)
      else onError(error instanceof TypeError ? new ApiError(0) : error)
    })
  }
  video.addEventListener(
    'seeking',
    () => {
      const until = bufferedUntil(video, video.currentTime)
      const inThisRun =
        until !== undefined &&
        until === bufferedUntil(video, Math.max(runFrom + 0.5, video.buffered.start(0)))
      if (!inThisRun) start(video.currentTime)
    },
    { signal: whole.signal },
  )

  if (!window.MediaSource) video.disableRemotePlayback = true // or the managed sort never opens
  const address = URL.createObjectURL(source)
  video.src = address
  start(0)
  return () => {
    whole.abort()
    run?.abort()
    URL.revokeObjectURL(address)
  }
}
