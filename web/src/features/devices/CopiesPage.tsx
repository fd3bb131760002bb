import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Download, Luggage, RotateCw, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { serverUrl } from '../../api/urls'
import { useChange } from '../../api/useChange'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { Button, buttonClass, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { formatBytes, formatDate, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Note } from '../../ui/Panel'
import { ProgressBar } from '../../ui/ProgressBar'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import styles from './Devices.module.css'
import { type Copy, copiesQuery, isUnderWay, requestCopies } from './queries'
import { Row } from './Rows'
import { fullTitle, qualityNames } from './words'

export function CopiesPage() {
  useDocumentTitle('Offline copies')
  return (
    <div className={styles.column}>
      <Section title="Offline copies">
        <PagedList
          query={useInfiniteQuery(copiesQuery)}
          empty={
            <EmptyState icon={Luggage} title="Nothing packed">
              Going somewhere? Choose “Prepare a smaller copy” in the menu of a film, a show, an album or an
              audiobook, and download it here.
            </EmptyState>
          }
        >
          {(copies) => (
            <ul className={styles.rows}>
              {copies.map((copy) => (
                <CopyRow key={copy.id} copy={copy} />
              ))}
            </ul>
          )}
        </PagedList>
      </Section>
    </div>
  )
}

function standing({ state, percent, size_bytes, expires_at }: Copy): string {
  if (state === 'waiting') return 'Waiting its turn'
  if (state === 'preparing') return `Preparing, ${percent}%`
  if (state !== 'ready') return ''
  return joinFacts(formatBytes(size_bytes ?? 0), expires_at && `Kept until ${formatDate(expires_at)}`)
}

function CopyRow({ copy }: { copy: Copy }) {
  const { id, work, name, state, quality, file_id } = copy
  const [asking, setAsking] = useState(false)
  const again = useChange(() => requestCopies(work.id, { quality, file_id }), {
    touches: copiesQuery.queryKey,
  })
  const trouble = state === 'outdated' ? 'The file has changed since this copy was asked for.' : copy.failure
  return (
    <Row
      picture={<Artwork id={work.artwork_id} shape={shapeOf(work.type)} size="tiny" />}
      title={
        <Link to="/titles/$workId" params={{ workId: work.id }}>
          {fullTitle(work)}
        </Link>
      }
      facts={joinFacts(
        copy.original && quality !== 'original'
          ? 'The original, which is small enough'
          : qualityNames[quality],
        standing(copy),
      )}
      actions={
        <>
          {state === 'ready' && (
            <a
              href={serverUrl(`stream/copies/${id}`)}
              download
              aria-label={`Download ${name}`}
              className={buttonClass({ size: 'small' })}
            >
              <Download />
              Download
            </a>
          )}
          {trouble && (
            <Button size="small" icon={RotateCw} isPending={again.isPending} onPress={() => again.mutate()}>
              Prepare again
            </Button>
          )}
          <IconButton icon={Trash2} size="small" label={`Delete ${name}`} onPress={() => setAsking(true)} />
        </>
      }
    >
      {work.type === 'audiobook' && <Note>{name}</Note>}
      {state === 'preparing' && <ProgressBar label={`Preparing ${name}`} percent={copy.percent} />}
      {trouble && <Note warning>{trouble}</Note>}
      {asking && (
        <Confirm
          title={isUnderWay(copy) ? 'Stop preparing this copy?' : 'Delete this copy?'}
          action={isUnderWay(copy) ? 'Stop' : 'Delete'}
          send={() => unwrap(api.DELETE('/api/v1/copies/{id}', { params: { path: { id } } }))}
          onClose={() => setAsking(false)}
        >
          <p>
            Your copy of {work.title} goes from this list. The original in the library is not touched, nor is
            anything that you have downloaded.
          </p>
        </Confirm>
      )}
    </Row>
  )
}
