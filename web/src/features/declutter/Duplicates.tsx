import { useInfiniteQuery } from '@tanstack/react-query'
import { Copy } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { formatBytes, formatCount, joinFacts } from '../../ui/format'
import { PagedList } from '../../ui/PagedList'
import { Actions, Note } from '../../ui/Panel'
import { useAnnounce } from '../../ui/Toasts'
import styles from '../family/Family.module.css'
import { byId, keyOf, type Space, touches } from '../family/queries'
import { useMayChange } from '../family/useOverview'

type ExactCopy = Schemas['ExactCopy']

export function Duplicates({ space = 'mine' }: { space?: Space }) {
  const [isOpen, setIsOpen] = useState(false)
  if (!useMayChange(space)) return null
  return (
    <>
      <Button size="small" icon={Copy} onPress={() => setIsOpen(true)}>
        Duplicates
      </Button>
      {isOpen && (
        <Dialog title="Duplicates" wide onClose={() => setIsOpen(false)}>
          <Groups space={space} />
        </Dialog>
      )}
    </>
  )
}

function Groups({ space }: { space: Space }) {
  const query = useInfiniteQuery({
    queryKey: keyOf('duplicates', space),
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/view/duplicates', { params: { query: { space, cursor, limit: 20 } }, signal })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor ?? undefined,
  })
  return (
    <PagedList query={query} empty={<Note>There are no spare copies to look at.</Note>}>
      {(groups) => (
        <ul className={styles.cards}>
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
      <div className={styles.pictures}>
        <img
          src={serverUrl(`stream/view/items/${item.id}/picture?v=${item.version}`)}
          alt={item.file_name}
          loading="lazy"
        />
      </div>
      <ul className={styles.lines}>
        {copies.map((copy) => (
          <li key={copy.file_id}>
            {joinFacts(
              copy.source,
              copy.path,
              formatBytes(copy.size_bytes),
              !copy.managed && 'linked, so never deleted',
            )}
            {sparesOf(copy).length > 0 && (
              <Button size="small" onPress={() => setKept(copy)}>
                Keep this one…
              </Button>
            )}
          </li>
        ))}
      </ul>
      <Actions>
        <Button size="small" variant="ghost" isPending={dismiss.isPending} onPress={() => dismiss.mutate()}>
          Keep them all
        </Button>
      </Actions>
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
