import { Sparkles } from 'lucide-react'
import type { WorkDetail } from '../../api/types'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import styles from './LocalAI.module.css'
import { Tags } from './Tags'
import { describeGuesses } from './words'

/** What Local AI has made of a title, and which of the page's other facts are its guesses. */
export function Insights({ work }: { work: WorkDetail }) {
  const guesses = describeGuesses(work)
  const lists = Object.entries({
    Vibes: work.vibes ?? [],
    Themes: work.themes ?? [],
    'May contain': work.content_warnings ?? [],
  }).filter(([, tags]) => tags.length > 0)
  if (!work.summary && lists.length + guesses.length === 0) return null
  return (
    <Section
      title="At a glance"
      aside={
        work.from_local_ai && (
          <p className={styles.mark}>
            <Sparkles size={14} /> From Local AI, which can be wrong
          </p>
        )
      }
    >
      {work.summary && (
        <p dir="auto" className={styles.summary}>
          {work.summary}
        </p>
      )}
      {lists.length > 0 && (
        <dl className={styles.lists}>
          {lists.map(([name, tags]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <Tags label={name} tags={tags} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {guesses.length > 0 && <Note>{guesses.join(' ')}</Note>}
    </Section>
  )
}
