import { useInfiniteQuery } from '@tanstack/react-query'
import { Copy } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { formatBytes, formatCount, joinFacts } from '../../ui/format'
import { PagedList } from '../../ui/PagedList'
import { Panel } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { useAnnounce } from '../../ui/Toasts'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { byId, keyOf, paging, type Space, touches } from '../family/queries'
import { ownItems } from '../photos/feed'
import { Thumbnail } from '../photos/Thumbnail'
import { useSpace } from '../photos/useSpace'
import styles from './Declutter.module.css'

type ExactCopy = Schemas['ExactCopy']

export function DuplicatesPage() {
  useDocumentTitle('Duplicates')
  const { space, changeable } = useSpace()
  if (changeable) return <Groups space={space} />
  return <EmptyState icon={Copy} title="An administrator looks after the Shared Library’s duplicates" />
}

function Groups({ space }: { space: Space }) {
  const query = useInfiniteQuery({
    queryKey: keyOf('duplicates', space),
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/view/duplicates', { params: { query: { space, cursor, limit: 20 } }, signal })),
    ...paging,
  })
  const empty = (
    <EmptyState icon={Copy} title="No duplicates">
      A photo that is on the disk more than once is shown once, and listed here.
    </EmptyState>
  )
  return (
    <PagedList query={query} empty={empty}>
      {(groups) => (
        <ul className={styles.groups}>
          {groups.map((group) => (
            <Group key={group.item.id} {...group} />
          ))}
        </ul>
      )}
    </PagedList>
  )
}

function Group({ item, copies }: Schemas['DuplicatedItem']) {
  const [kept, setKept] = useState<ExactCopy>()
  const announce = useAnnounce()
  const dismiss = useChange(() => unwrap(api.POST('/api/v1/view/duplicates/{id}/dismissal', byId(item.id))), {
    touches,
  })
  const sparesOf = (copy: ExactCopy) =>
    copies.filter((other) => other.managed && other.file_id !== copy.file_id)
  async function keep(keep_file_id: string) {
    const done = await unwrap(
      api.POST('/api/v1/view/duplicates/{id}/cleanup', { ...byId(item.id), body: { keep_file_id } }),
    )
    const stayed =
      done.kept_count > 0 ? ` ${done.kept_count} stayed, having something that the kept one lacks.` : ''
    announce(`${formatCount(done.removed_count, 'copy', 'copies')} deleted.${stayed}`)
  }
  return (
    <li>
      <Panel className={styles.group}>
        <span className={styles.picture}>
          <Thumbnail item={item} feed={ownItems} />
        </span>
        <div className={styles.heading}>
          <h2 dir="auto">
            {item.file_name}{' '}
            <small>
              {joinFacts(
                formatCount(copies.length, 'copy', 'copies'),
                `${formatBytes(copies[0]?.size_bytes ?? 0)} each`,
              )}
            </small>
          </h2>
          <Button size="small" variant="ghost" isPending={dismiss.isPending} onPress={() => dismiss.mutate()}>
            Keep them all
          </Button>
        </div>
        <ul className={styles.copies}>
          {copies.map((copy) => (
            <li key={copy.file_id}>
              <span>
                {copy.path}{' '}
                <small>{joinFacts(copy.source, !copy.managed && 'Linked, so never deleted')}</small>
              </span>
              {sparesOf(copy).length > 0 && (
                <Button size="small" aria-label={`Keep this one: ${copy.path}`} onPress={() => setKept(copy)}>
                  Keep this one…
                </Button>
              )}
            </li>
          ))}
        </ul>
      </Panel>
      {kept && (
        <Confirm
          title="Delete the spare copies?"
          action="Delete copies"
          send={() => keep(kept.file_id)}
          touches={touches}
          onClose={() => setKept(undefined)}
        >
          <p>{kept.path} stays. These are deleted, if every byte still agrees with it:</p>
          <ul className={styles.lines}>
            {sparesOf(kept).map((copy) => (
              <li key={copy.file_id}>{joinFacts(copy.source, copy.path)}</li>
            ))}
          </ul>
        </Confirm>
      )}
    </li>
  )
}
