import { Ellipsis, type LucideIcon, Pencil, RefreshCw, Shapes, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Folder, Library } from '../../api/types'
import { areas } from '../../catalog/areas'
import { IconButton } from '../../ui/Button'
import { formatCount, joinFacts } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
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
  const [removing, setRemoving] = useState<Folder>()

  const rows = (own: Folder[]) =>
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
        return (
          <Card
            key={library.id}
            icon={areas[library.area].icon}
            title={library.name}
            note={joinFacts(
              kind !== library.name && kind,
              formatCount(library.title_count, 'title'),
              library.unmatched_count > 0 && `${library.unmatched_count.toLocaleString('en-GB')} unmatched`,
              own.length === 0 && library.title_count > 0 && 'from mixed folders',
            )}
            action={
              <IconButton
                icon={Pencil}
                label={`Rename ${library.name}`}
                onPress={() => setRenaming(library)}
              />
            }
          >
            {rows(own)}
          </Card>
        )
      })}
      {mixed.length > 0 && (
        <Card icon={Shapes} title="Mixed folders" note="Each file goes to the library that suits it">
          {rows(mixed)}
        </Card>
      )}
      {renaming && <RenameLibraryDialog library={renaming} onClose={() => setRenaming(undefined)} />}
      {removing && <RemoveFolderDialog folder={removing} onClose={() => setRemoving(undefined)} />}
    </>
  )
}

interface CardProps {
  icon: LucideIcon
  title: string
  note: string
  action?: ReactNode
  children: ReactNode[]
}

function Card({ icon: Icon, title, note, action, children }: CardProps) {
  return (
    <div className={styles.card}>
      <div className={styles.row}>
        <span className={styles.emblem}>
          <Icon />
        </span>
        <div className={styles.lines}>
          <h3>{title}</h3>
          <small>{note}</small>
        </div>
        {action}
      </div>
      {children.length > 0 && <ul className={styles.folders}>{children}</ul>}
    </div>
  )
}
