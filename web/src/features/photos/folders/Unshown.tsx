import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import { byCursor } from '../../../api/queries'
import { Section } from '../../../ui/Page'
import { PagedList } from '../../../ui/PagedList'
import { Note } from '../../../ui/Panel'
import type { Space } from '../feed'
import styles from '../View.module.css'

/** The files that cannot be shown, if there are any. Each opens in the viewer, to be traced, downloaded or trashed. */
export function Unshown({ space }: { space: Space }) {
  const query = useInfiniteQuery({
    queryKey: [...keys.view, 'unshown', space],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET('/api/v1/view/items', {
          params: { query: { space, problem: true, cursor, limit: 20 } },
          signal,
        }),
      ),
    ...byCursor,
  })
  if (!query.error && !query.data?.pages[0]?.items.length) return null
  return (
    <Section title="Files that cannot be shown">
      <Note>They are kept as they are, and can still be downloaded.</Note>
      <PagedList query={query} empty={null}>
        {(items) => (
          <ul className={styles.unshown}>
            {items.map(({ id, file_name, problem, captured_at }) => {
              const day = captured_at.slice(0, 10)
              return (
                <li key={id}>
                  <Link
                    to="/view/search"
                    search={{ space, from: day, to: day, photo: `${day.slice(0, 7)}.${id}` }}
                  >
                    {file_name}
                  </Link>
                  <small>{problem}</small>
                </li>
              )
            })}
          </ul>
        )}
      </PagedList>
    </Section>
  )
}
