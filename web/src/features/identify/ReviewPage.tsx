import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link, useSearch } from '@tanstack/react-router'
import { useSession } from '../../api/useSession'
import { Page } from '../../ui/Page'
import { TabCount, Tabs, tabClass } from '../../ui/Tabs'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { ForCurators } from '../editor/ForCurators'
import { Suggestions } from '../pluginclaims/Suggestions'
import { suggestionsQuery } from '../segments/queries'
import { SegmentSuggestions } from '../segments/SegmentSuggestions'
import { LookupsOff } from './LookupsOff'
import { attentionQuery } from './queries'
import styles from './Review.module.css'
import { Reviews } from './Reviews'
import { Unmatched } from './Unmatched'

/** The titles that lookups could not settle without a person. */
export function ReviewPage() {
  useDocumentTitle('Review')
  const { mayCurate } = useSession()
  const { list } = useSearch({ from: '/signed-in/shell/review' })
  const { data: attention } = useQuery({ ...attentionQuery, enabled: mayCurate })
  const { data: skips } = useInfiniteQuery({ ...suggestionsQuery, enabled: mayCurate })
  if (!mayCurate) return <ForCurators />

  const onlySuggestions = !list && attention?.reviews === 0 && attention.suggestions > 0
  const tabs = [
    { id: undefined, name: 'Needs review', count: attention && attention.reviews + attention.suggestions },
    { id: 'unmatched', name: 'Unmatched', count: attention?.unmatched },
    { id: 'kept', name: 'Kept as is', count: 0 },
    { id: 'skips', name: 'Parts to skip', count: skips?.pages[0]?.total },
  ] as const
  return (
    <div className={styles.column}>
      <Page title="Review">
        <Tabs label="Review">
          {tabs.map(({ id, name, count }) => (
            <Link
              key={name}
              to="/review"
              search={{ list: id }}
              activeOptions={{ explicitUndefined: true }}
              className={tabClass}
            >
              {name} {count ? <TabCount count={count} /> : null}
            </Link>
          ))}
        </Tabs>
        {attention?.enabled === false && !onlySuggestions && list !== 'skips' && (
          <LookupsOff>No match can be found or picked, and nothing is tried again.</LookupsOff>
        )}
        {list === 'skips' && <SegmentSuggestions />}
        {(list === 'unmatched' || list === 'kept') && (
          <Unmatched kept={list === 'kept'} count={attention?.unmatched} />
        )}
        {!list && !onlySuggestions && <Reviews />}
        {!list && Boolean(attention?.suggestions) && <Suggestions />}
      </Page>
    </div>
  )
}
