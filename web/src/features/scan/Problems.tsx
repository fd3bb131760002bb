import { useInfiniteQuery } from '@tanstack/react-query'
import { FileWarning } from 'lucide-react'
import { Button } from '../../ui/Button'
import { FormError } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { Spinner } from '../../ui/Spinner'
import { problemsQuery } from './queries'
import styles from './Settings.module.css'

export function Problems() {
  const query = useInfiniteQuery(problemsQuery)
  const problems = query.data?.pages.flatMap((page) => page.items)
  return (
    <Section title="Problem files">
      {query.isPending && <Spinner />}
      {problems?.length === 0 && (
        <p className={styles.quiet}>None. Files that Alcove cannot read are listed here.</p>
      )}
      {problems && problems.length > 0 && (
        <>
          <p className={styles.quiet}>Alcove could not read these. Mend or replace them, then scan again.</p>
          <ul className={`${styles.card} ${styles.problems}`}>
            {problems.map(({ id, path, reason }) => (
              <li key={id} className={styles.row}>
                <FileWarning size={20} className={styles.offline} />
                <div className={styles.lines}>
                  {path}
                  <small>{reason}</small>
                </div>
              </li>
            ))}
          </ul>
        </>
      )}
      <FormError error={query.error} />
      {query.hasNextPage && (
        <div>
          <Button size="small" isPending={query.isFetchingNextPage} onPress={() => query.fetchNextPage()}>
            Show more
          </Button>
        </div>
      )}
    </Section>
  )
}
