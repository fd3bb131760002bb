import { useQuery } from '@tanstack/react-query'
import { useCanGoBack, useNavigate, useRouter } from '@tanstack/react-router'
import { EyeOff } from 'lucide-react'
import { type ReactNode, useEffect, useId, useMemo, useState } from 'react'
import { onAccessChange } from '../api/access'
import { hasStatus } from '../api/errors'
import { Button } from '../ui/Button'
import { Loading } from '../ui/Spinner'
import { EmptyState, ErrorState } from '../ui/States'
import { useDocumentTitle } from '../ui/useDocumentTitle'
import { fetchCurrentWork, fetchWork, type Opening, type OpenOptions, planOpening } from './opening'
import { useOutbox } from './ProgressProvider'

export interface OpenTitleProps extends OpenOptions {
  workId: string
}

/** Goes back to the page that opened a title, or to its own page when it was opened by address. */
export function useLeave(workId: string): () => void {
  const router = useRouter()
  const canGoBack = useCanGoBack()
  return () => {
    if (canGoBack) router.history.back()
    else void router.navigate({ to: '/titles/$workId', params: { workId }, replace: true })
  }
}

/**
 * Loads a title once for a full-screen player or reader, and saves its place on leaving.
 * Give it a key of the title and edition.
 */
export function OpenTitle({
  workId,
  editionId,
  fromStart,
  at,
  children,
}: OpenTitleProps & { children: (opening: Opening) => ReactNode }) {
  const outbox = useOutbox()
  const navigate = useNavigate()
  const leave = useLeave(workId)
  const [options] = useState({ editionId, fromStart, at })
  const { data, error, refetch } = useQuery({
    queryKey: ['opening', workId, useId()],
    queryFn: () => fetchCurrentWork(outbox, workId),
    staleTime: 'static',
    gcTime: 0,
  })
  const { data: withdrawn } = useQuery({
    queryKey: ['withdrawn', workId],
    queryFn: ({ signal }) =>
      fetchWork(workId, signal).then(
        () => false,
        (error) => hasStatus(error, 404) || Promise.reject(error),
      ),
    ...onAccessChange,
  })
  const opening = useMemo(() => data && planOpening(data, options), [data, options])
  // The browser's history would keep the name of a title in the Vault.
  useDocumentTitle(withdrawn || data?.in_vault ? undefined : data?.title)

  // Left in the address, "start over" would happen again on every reload.
  useEffect(() => {
    if (fromStart || at !== undefined)
      void navigate({ to: '.', search: { edition: editionId }, replace: true })
  }, [fromStart, at, editionId, navigate])

  useEffect(() => () => void outbox.flush(), [outbox])

  if (withdrawn) {
    return (
      <EmptyState
        icon={EyeOff}
        title="This is no longer in your library"
        level={1}
        action={<Button onPress={() => navigate({ to: '/', replace: true })}>Go Home</Button>}
      >
        Your place in it is kept, in case it comes back.
      </EmptyState>
    )
  }
  if (opening) return children(opening)
  if (!error) return <Loading />
  return (
    <ErrorState error={error} level={1} onRetry={refetch} action={<Button onPress={leave}>Back</Button>} />
  )
}
