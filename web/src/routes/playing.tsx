import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { lazy, type ReactNode } from 'react'
import { flag, type RawSearch, text } from '../address'
import { inShell, signedIn } from './frames'

const WatchPage = lazy(async () => ({ default: (await import('../features/watch/WatchPage')).WatchPage }))
const ReadPage = lazy(async () => ({ default: (await import('../features/read/ReadPage')).ReadPage }))

function parseOpening(raw: RawSearch): { edition?: string; restart?: boolean; at?: number } {
  const at = Number.parseFloat(String(raw.at))
  return { edition: text(raw.edition), restart: flag(raw.restart), at: at >= 0 ? at : undefined }
}

const play = createRoute({
  getParentRoute: () => signedIn,
  path: 'play/$workId',
  validateSearch: parseOpening,
  component: function Play(): ReactNode {
    const { workId } = play.useParams()
    const { edition, restart, at } = play.useSearch()
    return <WatchPage key={workId} workId={workId} editionId={edition} fromStart={restart} at={at} />
  },
})

const open = createRoute({
  getParentRoute: () => signedIn,
  path: 'open/$workId',
  validateSearch: parseOpening,
  component: function Open(): ReactNode {
    const { workId } = open.useParams()
    const { edition, restart } = open.useSearch()
    return <ReadPage key={workId} workId={workId} editionId={edition} fromStart={restart} />
  },
})

export const companionRoute = createRoute({
  ...inShell,
  path: 'companion',
  validateSearch: (raw: RawSearch): { follow?: string } => ({ follow: text(raw.follow) }),
  component: lazyRouteComponent(() => import('../features/companion/CompanionPage'), 'CompanionPage'),
})

export const playingRoutes = [play, open] as const
