import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Check, CircleHelp, History, Plus, ScanSearch, TriangleAlert } from 'lucide-react'
import { formatAgo, joinFacts } from '../../ui/format'
import { PagedList } from '../../ui/PagedList'
import { EmptyState } from '../../ui/States'
import { activityQuery } from './queries'
import styles from './Vault.module.css'
import { VaultPage } from './VaultFrame'

const icons = {
  added: Plus,
  matched: Check,
  unmatched: CircleHelp,
  identified: ScanSearch,
  failed: TriangleAlert,
}

export function ActivityPage() {
  const empty = (
    <EmptyState icon={History} title="Nothing has happened yet">
      New files and their lookups are listed here for 90 days. What anyone plays never is.
    </EmptyState>
  )
  return (
    <VaultPage>
      <PagedList query={useInfiniteQuery(activityQuery)} empty={empty}>
        {(entries) => (
          <ul aria-label="Activity" className={styles.column}>
            {entries.map(({ id, kind, file_name, work_id, detail, at }) => {
              const Icon = icons[kind]
              return (
                <li key={id} className={styles.row}>
                  <Icon size={18} />
                  <Link to="/vault/titles/$workId" params={{ workId: work_id }} className={styles.lines}>
                    <strong>{file_name}</strong> <small>{joinFacts(formatAgo(at), detail)}</small>
                  </Link>
                </li>
              )
            })}
          </ul>
        )}
      </PagedList>
    </VaultPage>
  )
}
