import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Folder, FolderOpen } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages, worksQuery } from '../../api/queries'
import type { Library } from '../../api/types'
import { frameFor } from '../../catalog/Cover'
import { EmptyState, ErrorState } from '../../ui/States'
import { type Selecting, TitleGrid } from './AreaPageGrid'
import styles from './FolderView.module.css'

interface Props {
  library: Library
  path: string | undefined
  selecting: Selecting
}

/** One folder of a library: the way up, the folders inside, and its own titles. No path is the top. */
export function FolderView({ library, path, selecting }: Props) {
  const folders = useQuery({
    queryKey: keys.libraryFolders(library.id, path),
    queryFn: ({ signal }) =>
      allPages((page) =>
        unwrap(
          api.GET('/api/v1/libraries/{id}/folders', {
            params: { path: { id: library.id }, query: { path, ...page } },
            signal,
          }),
        ),
      ),
  })
  const works = useInfiniteQuery(worksQuery({ library: library.id, folder: path ?? '.' }))
  const frame = frameFor(works.data?.pages[0]?.items.map(({ type }) => type) ?? library.types)

  const linkTo = (folder: string | undefined) =>
    ({
      to: `/${library.area}`,
      search: { library: library.id, view: 'folders', folder },
      activeOptions: { explicitUndefined: true },
    }) as const
  const names = path?.split('/') ?? []
  const trail = names.map((name, depth) => ({ name, path: names.slice(0, depth + 1).join('/') }))

  return (
    <>
      {path && (
        <nav aria-label="Folder path">
          <ol className={styles.trail}>
            {[{ name: library.name, path: undefined }, ...trail].map((step) => (
              <li key={step.path ?? ''}>
                <Link {...linkTo(step.path)}>{step.name}</Link>
              </li>
            ))}
          </ol>
        </nav>
      )}
      {folders.isLoadingError && <ErrorState error={folders.error} onRetry={folders.refetch} />}
      {folders.data && folders.data.length > 0 && (
        <ul aria-label="Folders" className={styles.folders}>
          {folders.data.map((folder) => (
            <li key={folder.path}>
              <Link {...linkTo(folder.path)} className={styles.folder}>
                <Folder size={20} />
                {folder.name}
              </Link>
            </li>
          ))}
        </ul>
      )}
      <TitleGrid
        selecting={selecting}
        query={works}
        frame={frame}
        empty={folders.data?.length === 0 && <EmptyState icon={FolderOpen} title="Nothing in this folder" />}
      />
    </>
  )
}
