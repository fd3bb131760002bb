import { api, unwrap } from '../../api/client'
import type { PlaybackPlan } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { damaged, refusalOf } from '../../playback/failure'
import { type Feed, type FeedRequest, mediaSourceClass } from '../../playback/feed'
import { fetchBytes } from '../../playback/fetchBytes'

export type Quality = 1080 | 720 | 480

/** What the viewer has chosen that changes what the server sends. */
export interface Wishes {
  quality?: Quality
  audio?: number
  burn?: number
}

/** A slow server may take far longer over a segment than a CDN would. */
const patiently = {
  default: {
    maxTimeToFirstByteMs: 180_000,
    maxLoadTimeMs: 300_000,
    timeoutRetry: null,
    errorRetry: { maxNumRetry: 1, retryDelayMs: 500, maxRetryDelayMs: 500 },
  },
}

const stuckAfterSeconds = 6

/** A hole in a stream raises no error: the picture just waits, with nothing on its way. */
function watchForStall(media: HTMLMediaElement, isFetching: () => boolean, onStuck: () => void): () => void {
  let seconds = 0
  const timer = setInterval(() => {
    const waits = !media.paused && !media.ended && media.readyState < media.HAVE_FUTURE_DATA
    seconds = waits && !document.hidden && !isFetching() ? seconds + 1 : 0
    if (seconds === stuckAfterSeconds) onStuck()
  }, 1000)
  return () => clearInterval(timer)
}

async function streamHls({ media, file, from, onError }: FeedRequest, url: string, signal: AbortSignal) {
  const { default: Hls } = await import('hls.js/light')
  if (signal.aborted) return
  const hls = new Hls({
    startPosition: from,
    // The server converts only what is asked for, so this is how far its work runs ahead.
    maxBufferLength: 30,
    maxMaxBufferLength: 30,
    backBufferLength: 60,
    enableWorker: false,
    fragLoadPolicy: patiently,
  })
  const isFetching = () => !hls.latestLevelDetails || hls.inFlightFragments.main.state === 'FRAG_LOADING'
  signal.addEventListener(
    'abort',
    watchForStall(media, isFetching, () => onError(damaged(file))),
  )
  signal.addEventListener('abort', () => hls.destroy())
  hls.on(Hls.Events.ERROR, async (_, { fatal, response, frag }) => {
    if (!fatal) return
    // The library keeps the status of a refusal, but not its sentence.
    const refusal = response?.code
      ? await fetchBytes(frag?.url ?? url, signal).then(() => undefined, refusalOf)
      : undefined
    if (!signal.aborted) onError(refusal)
  })
  hls.loadSource(url)
  hls.attachMedia(media)
}

/** Asks the server for the best way to play a file with these abilities, and takes it. */
export function videoFeed(
  request: FeedRequest,
  query: Wishes & { supports: string[] },
  onPlan: (plan: PlaybackPlan) => void,
): Feed {
  const { media, file, onError } = request
  const open = new AbortController()
  const { signal } = open
  const feed = {
    origin: 0,
    isDirect: false,
    takeUp: ({ id }: { id: string }) => id === file.id,
    close: () => open.abort(),
  }

  async function start() {
    const plan = await unwrap(
      api.GET('/api/v1/files/{id}/playback', { params: { path: { id: file.id }, query }, signal }),
    )
    if (signal.aborted) return
    onPlan(plan)
    feed.isDirect = plan.method === 'direct'
    if (feed.isDirect || !mediaSourceClass()) media.src = serverUrl(plan.url)
    else await streamHls(request, serverUrl(plan.url), signal)
  }
  start().catch((error: unknown) => signal.aborted || onError(refusalOf(error)))
  return feed
}
