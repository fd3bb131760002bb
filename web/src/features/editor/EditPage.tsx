import { useQuery } from '@tanstack/react-query'
import { Link, useBlocker, useParams, useSearch } from '@tanstack/react-router'
import { useState } from 'react'
import { hasStatus } from '../../api/errors'
import { workQuery } from '../../api/queries'
import type { WorkDetail } from '../../api/types'
import { useSession } from '../../api/useSession'
import { titleLink } from '../../catalog/Cards'
import { byline, topLevelTypes, typeNames } from '../../catalog/words'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { buttonClass } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Form } from '../../ui/Form'
import { Page } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { Tabs, tabClass } from '../../ui/Tabs'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { PageFallback } from '../browse/PageFallback'
import { ConnectionsEditor } from '../universe/ConnectionsEditor'
import { FilesPart } from '../writeback/FilesPart'
import { ArtworkPart } from './ArtworkPart'
import { DetailsPart } from './DetailsPart'
import { changesOf, type Drafts } from './drafts'
import styles from './Editor.module.css'
import { ForCurators } from './ForCurators'
import { MatchPart } from './MatchPart'
import { PlacePart } from './PlacePart'
import { fieldsQuery } from './queries'

const route = '/signed-in/shell/titles/$workId/edit'

const parts = [
  { id: undefined, name: 'Details' },
  { id: 'match', name: 'Match' },
  { id: 'artwork', name: 'Artwork' },
  { id: 'place', name: 'Place' },
  { id: 'files', name: 'Files' },
  { id: 'connections', name: 'Connections' },
] as const

export function EditPage() {
  return useSession().mayCurate ? <Editor /> : <ForCurators />
}

function Editor() {
  const { workId } = useParams({ from: route })
  const search = useSearch({ from: route })
  const title = useQuery(workQuery(workId))
  const fields = useQuery(fieldsQuery(workId))
  // Held here, so that a look at another part loses nothing.
  const [drafts, setDrafts] = useState<Drafts>({})
  const work = hasStatus(title.error, 404) ? undefined : title.data
  useDocumentTitle(work && `Edit ${work.title}`)

  if (!work || !fields.data) {
    const refetch = () => [title, fields].map((query) => query.refetch())
    return <PageFallback query={{ error: title.error ?? fields.error, refetch }} />
  }
  const offered = parts.filter(({ id }) => id !== 'connections' || topLevelTypes.includes(work.type))
  const part = offered.find(({ id }) => id === search.part)?.id
  return (
    <div className={styles.column}>
      <Page>
        <Heading work={work} />
        <Tabs label="Edit">
          {offered.map(({ id, name }) => (
            <Link
              key={name}
              to="/titles/$workId/edit"
              params={{ workId }}
              search={{ part: id }}
              activeOptions={{ explicitUndefined: true }}
              replace
              className={tabClass}
            >
              {name}
            </Link>
          ))}
        </Tabs>
        {!part && (
          <DetailsPart workId={workId} fields={fields.data.items} drafts={drafts} setDrafts={setDrafts} />
        )}
        {part === 'match' && <MatchPart work={work} />}
        {part === 'artwork' && <ArtworkPart work={work} />}
        {part === 'place' && <PlacePart work={work} fields={fields.data} />}
        {part === 'connections' && (
          <ConnectionsEditor work={work} universeLocked={fields.data.universe_locked} />
        )}
        {part === 'files' && <FilesPart workId={workId} />}
        {Object.keys(changesOf(fields.data.items, drafts)).length > 0 && <UnsavedGuard />}
      </Page>
    </div>
  )
}

function Heading({ work }: { work: WorkDetail }) {
  return (
    <div className={styles.heading}>
      <Artwork id={work.artwork_id} shape={shapeOf(work.type)} eager className={styles.cover} />
      <div className={styles.names}>
        <p className={styles.eyebrow}>Edit {typeNames[work.type].one}</p>
        <h1>{work.title}</h1>
        <Note>{byline(work)}</Note>
      </div>
      <Link {...titleLink(work)} activeOptions={{ exact: true }} className={buttonClass({ size: 'small' })}>
        Done
      </Link>
    </div>
  )
}

function UnsavedGuard() {
  const blocker = useBlocker({
    shouldBlockFn: ({ current, next }) => current.pathname !== next.pathname,
    withResolver: true,
  })
  if (blocker.status !== 'blocked') return null
  return (
    <Dialog title="Leave without saving?" role="alertdialog" onClose={blocker.reset}>
      <Form action="Leave" danger onSubmit={blocker.proceed} onCancel={blocker.reset}>
        <p>What you have typed under Details will be lost.</p>
      </Form>
    </Dialog>
  )
}
