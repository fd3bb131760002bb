import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Undo2 } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { worksQuery } from '../../api/queries'
import type { Work } from '../../api/types'
import { WorkTile } from '../../catalog/Cards'
import { typeAndYear } from '../../catalog/words'
import { Button, IconButton } from '../../ui/Button'
import { Section } from '../../ui/Page'
import { Actions, Note, Panel } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { useMarks } from '../personal/Marks'
import styles from './Taste.module.css'
import { LikingList, TasteGroup } from './TasteGroup'

/** What Alcove has learned of a person, and their own word on it. */
export function TastePage() {
  useDocumentTitle('Taste')
  const { data, error, refetch } = useQuery({
    queryKey: ['catalog', 'taste'],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/taste', { signal })),
  })
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return (
    <>
      <Note>
        Alcove learns this from what you finish, play, like, rate and give up on, and uses it for the For you
        row on Home. Nobody else sees it.
      </Note>
      <div className={styles.groups}>
        <TasteGroup group="genre" likings={data.genres} />
        <TasteGroup group="mood" likings={data.moods} />
        <TasteGroup group="era" likings={data.eras} />
        {data.creators.length > 0 && (
          <Section title="Authors, artists and directors">
            <Panel>
              <LikingList liked={data.creators} />
            </Panel>
          </Section>
        )}
        <NotForMe />
      </div>
    </>
  )
}

function NotForMe() {
  const query = useInfiniteQuery(worksQuery({ marked: 'disliked', sort: 'added' }))
  const works = query.data?.pages.flatMap(({ items }) => items) ?? []
  if (works.length === 0) return null
  return (
    <Section title="Not for me">
      <Panel>
        <ul className={styles.titles}>
          {works.map((work) => (
            <Disliked key={work.id} work={work} />
          ))}
        </ul>
      </Panel>
      {query.hasNextPage && (
        <Actions>
          <Button size="small" isPending={query.isFetchingNextPage} onPress={() => query.fetchNextPage()}>
            Show more
          </Button>
        </Actions>
      )}
    </Section>
  )
}

function Disliked({ work }: { work: Work }) {
  const { mark } = useMarks(work)
  return (
    <li>
      <WorkTile work={work} note={typeAndYear(work)} />
      <IconButton
        icon={Undo2}
        size="small"
        label={`Undo “Not for me” for ${work.title}`}
        onPress={() => mark({ disliked: false })}
      />
    </li>
  )
}
