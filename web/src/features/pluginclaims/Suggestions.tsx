import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { api, unwrap } from '../../api/client'
import { byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { hostOf, OutsideLink } from '../../catalog/Attribution'
import { titleLink } from '../../catalog/Cards'
import { typeNames } from '../../catalog/words'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { Button } from '../../ui/Button'
import { joinFacts } from '../../ui/format'
import { PagedList } from '../../ui/PagedList'
import { Actions, Note } from '../../ui/Panel'
import { useAnnounce } from '../../ui/Toasts'
import review from '../identify/Review.module.css'
import styles from './Suggestions.module.css'

/** What plugins were not sure enough of to apply. */
export function Suggestions() {
  const query = useInfiniteQuery({
    queryKey: ['catalog', 'plugin-suggestions'],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/plugin-suggestions', { params: { query: { cursor, limit: 10 } }, signal })),
    staleTime: 0,
    ...byCursor,
  })
  return (
    <PagedList query={query} empty={null}>
      {(all) => all.map((one) => <Suggestion key={one.id} suggestion={one} />)}
    </PagedList>
  )
}

function Suggestion({ suggestion }: { suggestion: Schemas['PluginSuggestion'] }) {
  const { id, work, label, values, current, source, url } = suggestion
  const announce = useAnnounce()
  const resolve = useChange(async (accept: boolean) => {
    await unwrap(
      api.POST('/api/v1/plugin-suggestions/{id}/resolution', { params: { path: { id } }, body: { accept } }),
    )
    announce(`${work.title} is ${accept ? 'changed' : 'kept as it is'}.`)
  })
  const button = (accept: boolean) => ({
    size: 'small' as const,
    isPending: resolve.isPending && resolve.variables === accept,
    onPress: () => resolve.mutate(accept),
  })
  return (
    <article aria-label={`${work.title}: ${label}`} className={review.review}>
      <div className={`${review.owned} ${styles.owned}`}>
        <Artwork id={work.artwork_id} shape={shapeOf(work.type)} className={styles.cover} />
        <div>
          <p className={review.eyebrow}>Your {typeNames[work.type].one.toLowerCase()}</p>
          <h2>
            <Link {...titleLink(work)}>{work.title}</Link>
          </h2>
          <p>{joinFacts((work.show ?? work.parent)?.title, work.creators.join(', '))}</p>
        </div>
      </div>
      <div className={review.question}>
        <div>
          <h3>
            {label}, suggested by {suggestion.plugin_name}
          </h3>
          <Note>
            {joinFacts(
              `${Math.round(suggestion.confidence * 100)}% sure`,
              suggestion.from_local_ai && 'Written by Local AI',
            )}
            {(source || url) && (
              <span className={styles.source}>
                {' · From '}
                <OutsideLink url={url}>{source || (url && hostOf(url))}</OutsideLink>
              </span>
            )}
          </Note>
          <dl className={styles.values}>
            <dt>Now</dt>
            <dd dir="auto">{current.join(', ') || 'Blank'}</dd>
            <dt>Suggested</dt>
            <dd dir="auto">{values.join(', ')}</dd>
          </dl>
        </div>
        <Actions>
          <Button variant="primary" {...button(true)}>
            Accept
          </Button>
          <Button variant="ghost" {...button(false)}>
            Decline
          </Button>
          <Note>What you accept is locked, like an edit of your own.</Note>
        </Actions>
      </div>
    </article>
  )
}
