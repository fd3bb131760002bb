import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { ChevronRight, Folder, FolderOpen } from 'lucide-react'
import { Fragment } from 'react'
import { formatCount, joinFacts } from '../../../ui/format'
import { Note } from '../../../ui/Panel'
import { Loading } from '../../../ui/Spinner'
import { EmptyState, ErrorState } from '../../../ui/States'
import { Cover } from '../Cover'
import { sourceActions } from '../parts'
import { SpaceTimeline } from '../SpaceTimeline'
import { useSpace } from '../useSpace'
import styles from '../View.module.css'
import { describeSource, type Source, subFoldersQuery } from './queries'
import { SourceSettings } from './SourceSettings'

/** One folder of a source: its sub-folders, and then what lies in it. */
export function FolderPage({ source, folder }: { source: Source; folder: string }) {
  const { space, changeable } = useSpace()
  const { data: inside, error, refetch } = useQuery(subFoldersQuery(source.id, folder))
  const steps = folder === '.' ? [] : folder.split('/')
  const trail = [source.name, ...steps].map((name, depth) => ({
    name,
    path: steps.slice(0, depth).join('/'),
  }))
  const at = (path: string) => ({ space, source: source.id, folder: path || undefined })
  return (
    <>
      <div className={styles.head}>
        <nav aria-label="Folders above" className={styles.trail}>
          <Link to="/view/folders" activeOptions={{ exact: true }}>
            All folders
          </Link>
          {trail.map(({ name, path }, depth) => (
            <Fragment key={path}>
              <ChevronRight size={16} />
              {depth === steps.length ? (
                <h2 dir="auto">{name}</h2>
              ) : (
                <Link to="/view/folders" search={at(path)} activeOptions={{ exact: true }}>
                  {name}
                </Link>
              )}
            </Fragment>
          ))}
        </nav>
        {changeable && steps.length === 0 && (
          <>
            {[...sourceActions.entries()].map(([place, Action]) => (
              <Action key={place} source={source} space={space} />
            ))}
            <SourceSettings source={source} />
          </>
        )}
      </div>
      {steps.length === 0 && <Condition source={source} />}
      {!inside && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
      {inside && inside.length > 0 && (
        <ul aria-label="Folders inside" className={styles.grid}>
          {inside.map(({ name, path, item_count, cover }) => (
            <li key={path}>
              <Link to="/view/folders" search={at(path)}>
                <Cover item={cover} icon={Folder} name={name} note={formatCount(item_count, 'item')} />
              </Link>
            </li>
          ))}
        </ul>
      )}
      {inside && (
        <SpaceTimeline filter={{ source: source.id, folder }}>
          {inside.length === 0 && <EmptyState icon={FolderOpen} title="Nothing is in this folder" />}
        </SpaceTimeline>
      )}
    </>
  )
}

function Condition({ source }: { source: Source }) {
  const { kind, skipped_count: skipped, managed } = source
  const other = kind === 'photos' ? 'video' : 'picture'
  return (
    <div>
      <Note>{joinFacts(describeSource(source), source.path)}</Note>
      {source.offline && (
        <Note warning>
          This folder cannot be reached. Nothing is forgotten, and it is read again once its drive is back.
        </Note>
      )}
      {skipped > 0 && (
        <Note warning>
          {formatCount(skipped, other)} skipped, since this folder does not take {other}s.{' '}
          {!managed &&
            `To see them, link it a second time, as ${kind === 'photos' ? 'Home videos' : 'Photos'}.`}
        </Note>
      )}
      {source.problems.map((problem) => (
        <Note key={problem} warning>
          {problem}
        </Note>
      ))}
    </div>
  )
}
