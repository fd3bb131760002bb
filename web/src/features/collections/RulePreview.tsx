import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { CardFace, cardClass } from '../../catalog/Cards'
import { Cover } from '../../catalog/Cover'
import { typeAndYear } from '../../catalog/words'
import type { Rule } from '../../rules/draft'
import { FormError } from '../../ui/Field'
import { formatCount } from '../../ui/format'
import styles from './Collections.module.css'

const countedAtMost = 100
const coversShown = 6
const typingPauseMs = 200

/** What a rule picks, as it is built. */
export function RulePreview({ rule }: { rule: Rule | undefined }) {
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: keys.collectionPreview(rule),
    queryFn: rule
      ? async ({ signal }) => {
          // The next keystroke cancels this query while it waits.
          await new Promise((resume) => setTimeout(resume, typingPauseMs))
          const params = { query: { limit: countedAtMost } }
          return unwrap(api.POST('/api/v1/collection-previews', { params, body: rule, signal }))
        }
      : skipToken,
    placeholderData: keepPreviousData,
    gcTime: 60_000,
  })
  const found = rule && data
  function summary() {
    if (!rule) return 'Give each condition a value to see what it picks.'
    if (!found) return 'Looking…'
    if (found.next_cursor) return `More than ${countedAtMost} titles match`
    return found.items.length > 0
      ? formatCount(found.items.length, 'title matches', 'titles match')
      : 'No title matches yet'
  }
  if (error) return <FormError error={error} />
  return (
    <div aria-busy={Boolean(rule) && isPlaceholderData} className={styles.preview}>
      <p role="status">{summary()}</p>
      {found && found.items.length > 0 && (
        <ul aria-label="Preview">
          {found.items.slice(0, coversShown).map((work) => (
            <li key={work.id} className={cardClass}>
              <CardFace title={work.title} note={typeAndYear(work)}>
                <Cover work={work} frame="poster" />
              </CardFace>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
