import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { typeNames } from '../../catalog/words'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { classes } from '../../ui/classes'
import { formatAgo, formatBytes, formatCount, formatDate, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Actions, Note, Statement } from '../../ui/Panel'
import { useAnnounce } from '../../ui/Toasts'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { operationsQuery } from '../operations/queries'
import settings from '../scan/Settings.module.css'
import { Exclusions } from './Exclusions'
import { FileList } from './FileList'
import { binKey, binQuery } from './queries'
import styles from './Removal.module.css'

type Recycled = Schemas['RecycledTitle']

const binOperations = ['delete_title', 'restore_title', 'empty_recycle_bin']

export function RecycleBinPage() {
  useDocumentTitle('Recycle bin')
  const bin = useInfiniteQuery(binQuery)
  const failed = useInfiniteQuery(operationsQuery(['failed'], 10)).data?.pages[0]?.items
  const [emptyingThrough, setEmptyingThrough] = useState<Recycled>()
  const newest = bin.data?.pages[0]?.items[0]

  return (
    <>
      <Section
        title="Recycle bin"
        aside={
          newest && (
            <Button size="small" onPress={() => setEmptyingThrough(newest)}>
              Empty the bin…
            </Button>
          )
        }
      >
        <p className={settings.lead}>
          The files of a deleted title wait here for 30 days. Restoring brings it back, without anyone’s
          progress.
        </p>
        {failed?.some(({ kind }) => binOperations.includes(kind)) && (
          <Note warning>
            Some files could not be moved or removed.{' '}
            <Link to="/settings/operations" className={settings.link}>
              See why, and retry
            </Link>
            .
          </Note>
        )}
        <PagedList
          query={bin}
          empty={
            <Statement icon={Trash2} title="The bin is empty" level={3}>
              <Note>To delete a title, choose Delete from the menu on its page.</Note>
            </Statement>
          }
        >
          {(titles) => (
            <ul className={classes(settings.card, settings.list)}>
              {titles.map((title) => (
                <Row key={title.id} recycled={title} />
              ))}
            </ul>
          )}
        </PagedList>
      </Section>
      <Exclusions list="deleted" />
      <Exclusions list="merged" />
      {emptyingThrough && (
        <Confirm
          title="Empty the recycle bin?"
          action="Remove for good"
          send={() =>
            unwrap(api.DELETE('/api/v1/recycle-bin', { params: { query: { through: emptyingThrough.id } } }))
          }
          touches={binKey}
          onClose={() => setEmptyingThrough(undefined)}
        >
          <p>
            The files of <strong>{emptyingThrough.title}</strong>, and of every title that was deleted before
            it, are removed from the drive. That cannot be undone.
          </p>
        </Confirm>
      )}
    </>
  )
}

function Row({ recycled }: { recycled: Recycled }) {
  const { id, title, paths, moving } = recycled
  const [destroying, setDestroying] = useState(false)
  const announce = useAnnounce()
  const params = { path: { id } }
  const restore = useChange(() => unwrap(api.POST('/api/v1/recycle-bin/{id}/restore', { params })), {
    touches: binKey,
  })
  return (
    <li className={settings.row}>
      <span className={settings.emblem}>
        <Trash2 />
      </span>
      <div className={classes(settings.lines, styles.body)}>
        <div className={settings.lines}>
          <h3>{title}</h3>
          {joinFacts(
            typeNames[recycled.type].one,
            formatCount(paths.length, 'file'),
            formatBytes(recycled.size_bytes),
          )}
          <small>
            {joinFacts(
              `Deleted by ${recycled.deleted_by} ${formatAgo(recycled.deleted_at)}`,
              moving ? 'its files are being moved' : `kept until ${formatDate(recycled.expires_at)}`,
            )}
          </small>
        </div>
        <Actions>
          <Button
            size="small"
            aria-label={`Restore ${title}`}
            isDisabled={moving}
            isPending={restore.isPending}
            onPress={() => restore.submit(undefined, () => announce(`${title} is on its way back.`))}
          >
            Restore
          </Button>
          <Button
            size="small"
            variant="ghost"
            aria-label={`Remove for good: ${title}`}
            isDisabled={moving}
            onPress={() => setDestroying(true)}
          >
            Remove for good…
          </Button>
        </Actions>
      </div>
      {destroying && (
        <Confirm
          title={`Remove ${title} for good?`}
          action="Remove for good"
          send={() => unwrap(api.DELETE('/api/v1/recycle-bin/{id}', { params }))}
          touches={binKey}
          onClose={() => setDestroying(false)}
        >
          <p>These are removed from the bin on the drive. That cannot be undone.</p>
          <FileList label="Files" paths={paths} />
        </Confirm>
      )}
    </li>
  )
}
