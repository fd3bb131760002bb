import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { ChevronRight, FolderCog, FolderLock } from 'lucide-react'
import { classes } from '../../ui/classes'
import { Section } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import settings from '../scan/Settings.module.css'
import { splitPath } from '../scan/words'
import styles from './Organise.module.css'
import { modesQuery } from './queries'
import { describeMode } from './words'

export function OrganisePage() {
  useDocumentTitle('Organise')
  const { data: folders, error, refetch } = useQuery(modesQuery)
  if (!folders) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  if (folders.length === 0)
    return (
      <EmptyState icon={FolderCog} title="No folders yet">
        Add a folder under Libraries, and Alcove can keep it tidy for you.
      </EmptyState>
    )
  return (
    <Section title="Organise">
      <p className={settings.lead}>
        Alcove never changes a read-only folder. Switch one to managed, and it can give your files tidy names.
        You see every move first, and can undo it.
      </p>
      <ul className={classes(settings.card, settings.list)}>
        {folders.map((folder) => (
          <li key={folder.id}>
            <Link
              to="/settings/organise/$folderId"
              params={{ folderId: folder.id }}
              className={classes(settings.row, styles.go)}
            >
              <span className={classes(settings.emblem, !folder.managed && styles.quiet)}>
                {folder.managed ? <FolderCog /> : <FolderLock />}
              </span>
              <div className={settings.lines}>
                <h3>{splitPath(folder.path).name}</h3>
                {describeMode(folder)}
                <small>{folder.path}</small>
              </div>
              <ChevronRight className={styles.onward} />
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  )
}
