import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Ellipsis, type LucideIcon, Merge, Pencil, RefreshCw, Shapes, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { worksQuery } from '../../api/queries'
import type { Folder, Kind, Library } from '../../api/types'
import { useChange } from '../../api/useChange'
import { areas } from '../../catalog/areas'
import { FanPicture } from '../../catalog/Cards'
import { IconButton } from '../../ui/Button'
import { formatCount, joinFacts } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { Switch } from '../../ui/Switch'
import { KeepGoing } from '../identify/KeepGoing'
import { pausedFoldersQuery } from '../identify/queries'
import { describePause } from '../identify/words'
import { MergeDialog } from '../merge/MergeDialog'
import { AudienceButton } from '../profiles/Audience'
import { ChangeKindDialog } from './ChangeKindDialog'
import { RemoveFolderDialog, RenameLibraryDialog } from './LibraryDialogs'
import styles from './Settings.module.css'
import { describeFolder, kindNames } from './words'

interface Props {
  libraries: Library[]
  folders: Folder[]
  onScan: (folderId: string) => void
}

export function Libraries({ libraries, folders, onScan }: Props) {
  const [renaming, setRenaming] = useState<Library>()
  const [changing, setChanging] = useState<Folder>()
  const [merging, setMerging] = useState<Folder>()
  const [removing, setRemoving] = useState<Folder>()

  const rows = (own: Folder[], kind?: Kind) =>
    own.map((folder) => (
      <li key={folder.id} className={styles.row}>
        <div className={styles.lines}>
          {folder.path}
          <small>
            {folder.offline && <span className={styles.warning}>Drive offline · </span>}
            {describeFolder(folder)}
          </small>
          {folder.missing_count > 0 && (
            <small className={styles.advice}>
              {formatCount(folder.missing_count, 'file is', 'files are')} gone. Alcove keeps everyone’s
              progress for 90 days, in case of a return.
            </small>
          )}
          <Paused folder={folder} />
          {(kind === 'other_videos' || kind === 'youtube') && <SuitsChildren folder={folder} />}
          {folder.polled && (
            <small className={styles.advice}>
              The system would not watch this folder, so it is checked every minute. On Linux, raise{' '}
              <code>fs.inotify.max_user_watches</code>.
            </small>
          )}
        </div>
        <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${folder.path}`} />}>
          <MenuItem icon={RefreshCw} onAction={() => onScan(folder.id)}>
            Scan this folder
          </MenuItem>
          <MenuItem icon={Shapes} onAction={() => setChanging(folder)}>
            Change what it is…
          </MenuItem>
          {kind && own.length > 1 && (
            <MenuItem icon={Merge} onAction={() => setMerging(folder)}>
              Merge into another folder…
            </MenuItem>
          )}
          <MenuItem icon={Trash2} onAction={() => setRemoving(folder)}>
            Remove from Alcove…
          </MenuItem>
        </Menu>
      </li>
    ))
  const mixed = folders.filter((folder) => !libraries.some(({ id }) => id === folder.library_id))

  return (
    <>
      {libraries.map((library) => {
        const own = folders.filter((folder) => folder.library_id === library.id)
        const kind = kindNames[library.kind]
        const grid = { to: `/${library.area}`, search: { library: library.id } } as const
        return (
          <Card
            key={library.id}
            picture={<LibraryPicture library={library} />}
            title={<Link {...grid}>{library.name}</Link>}
            note={
              <>
                {joinFacts(
                  kind !== library.name && kind,
                  formatCount(library.title_count, 'title'),
                  own.length === 0 && library.title_count > 0 && 'from mixed folders',
                )}
                {library.unmatched_count > 0 && (
                  <>
                    {' · '}
                    <Link to={grid.to} search={{ ...grid.search, view: 'unmatched' }} className={styles.link}>
                      {library.unmatched_count.toLocaleString('en-GB')} unmatched
                    </Link>
                  </>
                )}
              </>
            }
            audience={<AudienceButton library={library} />}
            action={
              <IconButton
                icon={Pencil}
                label={`Rename ${library.name}`}
                onPress={() => setRenaming(library)}
              />
            }
          >
            {rows(own, library.kind)}
          </Card>
        )
      })}
      {mixed.length > 0 && (
        <Card
          picture={<Blank icon={Shapes} />}
          title="Mixed folders"
          note="Each file goes to the library that suits it"
        >
          {rows(mixed)}
        </Card>
      )}
      {renaming && <RenameLibraryDialog library={renaming} onClose={() => setRenaming(undefined)} />}
      {changing && <ChangeKindDialog folder={changing} onClose={() => setChanging(undefined)} />}
      {merging && (
        <MergeDialog
          source={merging}
          targets={folders.filter(
            ({ id, library_id, managed }) =>
              managed && library_id === merging.library_id && id !== merging.id,
          )}
          onClose={() => setMerging(undefined)}
        />
      )}
      {removing && <RemoveFolderDialog folder={removing} onClose={() => setRemoving(undefined)} />}
    </>
  )
}

function SuitsChildren({ folder }: { folder: Folder }) {
  const mark = useChange((suits_children: boolean) =>
    unwrap(
      api.PATCH('/api/v1/folders/{id}', { params: { path: { id: folder.id } }, body: { suits_children } }),
    ),
  )
  return (
    <div className={styles.option}>
      <Switch
        isSelected={mark.isPending ? mark.variables : folder.suits_children}
        onChange={mark.mutate}
        hint="Its unrated videos count as being for all ages."
      >
        Suits children
      </Switch>
    </div>
  )
}

function Paused({ folder }: { folder: Folder }) {
  const check = useQuery(pausedFoldersQuery).data?.find(({ folder_id }) => folder_id === folder.id)
  if (!check) return null
  return (
    <>
      <small className={styles.advice}>
        <span className={styles.warning}>Lookups paused.</span> {describePause(check)}
      </small>
      <div className={styles.advice}>
        <KeepGoing check={check} />
      </div>
    </>
  )
}

/** The covers that came in last. */
function LibraryPicture({ library }: { library: Library }) {
  const { data } = useInfiniteQuery(worksQuery({ library: library.id, sort: 'added', limit: 3 }))
  const latest = data?.pages[0]?.items ?? []
  if (!latest[0]) return <Blank icon={areas[library.area].icon} />
  return <FanPicture covers={{ type: latest[0].type, artwork_ids: latest.map((work) => work.artwork_id) }} />
}

function Blank({ icon: Icon }: { icon: LucideIcon }) {
  return (
    <span className={styles.blank}>
      <Icon strokeWidth={1.5} />
    </span>
  )
}

interface CardProps {
  picture: ReactNode
  title: ReactNode
  note: ReactNode
  audience?: ReactNode
  action?: ReactNode
  children: ReactNode[]
}

function Card({ picture, title, note, audience, action, children }: CardProps) {
  return (
    <div className={styles.card}>
      <div className={styles.row}>
        <div className={styles.picture}>{picture}</div>
        <div className={styles.lines}>
          <h3 className={styles.name}>{title}</h3>
          <small>{note}</small>
          {audience}
        </div>
        {action}
      </div>
      {children.length > 0 && <ul className={styles.folders}>{children}</ul>}
    </div>
  )
}
