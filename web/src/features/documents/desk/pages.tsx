import { keepPreviousData, useQuery } from '@tanstack/react-query'
import {
  useBlocker,
  useCanGoBack,
  useNavigate,
  useParams,
  useRouter,
  useSearch,
} from '@tanstack/react-router'
import { CheckCheck, ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { api, unwrap } from '../../../api/client'
import { Button, IconButton } from '../../../ui/Button'
import { Dialog } from '../../../ui/Dialog'
import { Form } from '../../../ui/Form'
import { formatCount } from '../../../ui/format'
import { FullPage } from '../../../ui/fullScreen'
import { Loading } from '../../../ui/Spinner'
import { EmptyState, ErrorState } from '../../../ui/States'
import { useAnnounce } from '../../../ui/Toasts'
import { useDocumentTitle } from '../../../ui/useDocumentTitle'
import { useShortcuts } from '../../../ui/useShortcuts'
import { useSpace } from '../../photos/useSpace'
import { documentQuery, keyOf, type Space, spaceOf, useDocumentOverview } from '../queries'
import { Desk } from './Desk'
import styles from './Desk.module.css'
import type { Edits } from './edits'

function useClose(space?: Space) {
  const router = useRouter()
  const navigate = useNavigate()
  const canGoBack = useCanGoBack()
  return () =>
    canGoBack ? router.history.back() : void navigate({ to: '/view/documents', search: { space } })
}

/** The page, which asks before it is left with details that were typed and not saved. */
function Frame({ unsaved, hasDesk, children }: { unsaved: number; hasDesk: boolean; children: ReactNode }) {
  const leaving = useBlocker({ shouldBlockFn: () => true, disabled: unsaved === 0, withResolver: true })
  return (
    <FullPage className={hasDesk ? styles.desk : undefined}>
      {children}
      {leaving.status === 'blocked' && (
        <Dialog title="Leave without saving?" role="alertdialog" onClose={leaving.reset}>
          <Form action="Leave" danger onSubmit={leaving.proceed} onCancel={leaving.reset}>
            <p>What you changed in {formatCount(unsaved, 'document')} has not been saved.</p>
          </Form>
        </Dialog>
      )}
    </FullPage>
  )
}

export function DocumentPage() {
  const { documentId } = useParams({ from: '/signed-in/view/documents/$documentId' })
  const { q, page } = useSearch({ from: '/signed-in/view/documents/$documentId' })
  const { data: doc, error, refetch } = useQuery(documentQuery(documentId))
  const [edits, setEdits] = useState<Edits>({})
  const close = useClose(doc && spaceOf(doc))
  const announce = useAnnounce()
  useDocumentTitle(doc?.title ?? 'Document')
  return (
    <Frame unsaved={Object.keys(edits).length > 0 ? 1 : 0} hasDesk={Boolean(doc)}>
      {doc && (
        <Desk
          doc={doc}
          q={q}
          page={page}
          edits={edits}
          onEdit={setEdits}
          onClose={close}
          onTrashed={close}
          onSaved={() => {
            setEdits({})
            announce('Saved and filed.')
          }}
        />
      )}
      {!doc && !error && <Loading />}
      {!doc && error && (
        <ErrorState
          level={1}
          error={error}
          onRetry={refetch}
          action={<Button onPress={close}>Back</Button>}
        />
      )}
    </Frame>
  )
}

const taken = 50

/** Goes through the Inbox. What has been dealt with keeps its place, so that one can step back to it. */
export function InboxPage() {
  const { space, overview } = useSpace()
  const [queue, setQueue] = useState<string[]>([])
  const [done, setDone] = useState<ReadonlySet<string>>(new Set())
  const [place, setPlace] = useState(0)
  const [drafts, setDrafts] = useState<Record<string, Edits>>({})
  const close = useClose(space)
  const left = useDocumentOverview(space).data?.inbox_count
  // Enough is asked for to get past those that were skipped.
  const limit = Math.min(taken * (1 + Math.ceil((place + 1 - done.size) / taken)), 500)
  const inbox = useQuery({
    queryKey: keyOf('inbox', space, limit),
    queryFn: ({ signal }) => {
      const query = { space, state: 'inbox', sort: 'added', limit: Math.max(limit, taken) } as const
      return unwrap(api.GET('/api/v1/view/documents', { params: { query }, signal }))
    },
    enabled: Boolean(overview.data),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  const waiting = inbox.data?.items ?? []
  const arrived = waiting.map(({ id }) => id).filter((id) => !queue.includes(id))
  if (arrived.length > 0) setQueue([...queue, ...arrived])

  const id = queue[place]
  const current = useQuery({
    ...documentQuery(id ?? ''),
    enabled: Boolean(id),
    placeholderData: waiting.find((doc) => doc.id === id),
  })
  const doc = id ? current.data : undefined
  const step = (by: number) => queue[place + by] && setPlace(place + by)
  function moveOn(from: string) {
    const isOpen = (other: string) =>
      other !== from && !done.has(other) && waiting.some((doc) => doc.id === other)
    const next = [
      queue.findIndex((other, at) => at > place && isOpen(other)),
      queue.findIndex(isOpen),
      queue.length,
    ]
    setPlace(next.find((at) => at >= 0) ?? 0)
    setDone(new Set([...done, from]))
    setDrafts(({ [from]: _, ...others }) => others)
  }
  useShortcuts({ j: () => step(1), ArrowRight: () => step(1), k: () => step(-1), ArrowLeft: () => step(-1) })
  useDocumentTitle('Inbox')
  const error = overview.error ?? inbox.error ?? current.error
  const back = (
    <Button variant="primary" autoFocus onPress={close}>
      Back to documents
    </Button>
  )

  return (
    <Frame
      unsaved={Object.values(drafts).filter((edits) => Object.keys(edits).length > 0).length}
      hasDesk={Boolean(doc)}
    >
      {doc && (
        <Desk
          doc={doc}
          edits={drafts[doc.id] ?? {}}
          onEdit={(edits) => setDrafts({ ...drafts, [doc.id]: edits })}
          onSaved={() => moveOn(doc.id)}
          onTrashed={() => moveOn(doc.id)}
          onClose={close}
          stepper={
            <div className={styles.stepper}>
              <IconButton
                icon={ChevronLeft}
                label="Previous document"
                size="small"
                isDisabled={place === 0}
                onPress={() => step(-1)}
              />
              <span role="status">
                {doc.filing_state === 'filed' && 'Filed · '}
                {left?.toLocaleString('en-GB')}
                {left === 1000 && '+'} to go
              </span>
              <IconButton
                icon={ChevronRight}
                label="Next document"
                size="small"
                isDisabled={!queue[place + 1]}
                onPress={() => step(1)}
              />
            </div>
          }
          keys={
            <p className={styles.keys}>
              <span>
                <kbd>S</kbd> suggestions
              </span>
              <span>
                <kbd>Tab</kbd> edit
              </span>
              <span>
                <kbd>Enter</kbd> file
              </span>
              <span>
                <kbd>J</kbd> <kbd>K</kbd> skip
              </span>
            </p>
          }
        />
      )}
      {!doc && error && <ErrorState level={1} error={error} onRetry={inbox.refetch} action={back} />}
      {!doc && !error && (id || !inbox.data) && <Loading />}
      {!id && !error && inbox.data && (
        <EmptyState level={1} icon={CheckCheck} title="All is filed" action={back}>
          Nothing waits in the Inbox.
        </EmptyState>
      )}
    </Frame>
  )
}
