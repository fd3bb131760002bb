import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Sparkles } from 'lucide-react'
import { WorkShelf } from '../../catalog/Cards'
import { typeAndYear } from '../../catalog/words'
import { Button, buttonClass } from '../../ui/Button'
import { FormError } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { Actions, Note } from '../../ui/Panel'
import { Spinner } from '../../ui/Spinner'
import styles from './LocalAI.module.css'
import { intentOnQuery, intentQuery } from './queries'
import { Tags } from './Tags'
import { describeIntent } from './words'

/** The model is asked only at the press of a button, never as one types. */
export function ByIntent({ wish, asked }: { wish: string; asked?: boolean }) {
  const isOn = useQuery(intentOnQuery).data
  if (isOn === undefined || !(isOn || asked)) return null
  return (
    <div className={styles.intent}>
      {asked ? (
        <Section title="From Local AI">
          <Answer wish={wish} />
        </Section>
      ) : (
        <Actions>
          <Link to="/search" search={{ q: wish, ask: true }} className={buttonClass({ size: 'small' })}>
            <Sparkles /> Ask Local AI
          </Link>
          <Note>Describe what you feel like, such as “a short, funny film from the 80s”.</Note>
        </Actions>
      )}
    </div>
  )
}

function Answer({ wish }: { wish: string }) {
  const { data, error, refetch, isFetching } = useQuery(intentQuery(wish))
  if (error && !isFetching) {
    return (
      <Actions>
        <FormError error={error} />
        <Button size="small" onPress={() => refetch()}>
          Try again
        </Button>
      </Actions>
    )
  }
  if (!data) {
    return (
      <p className={styles.mark}>
        <Spinner label="Asking" /> Working out what you mean…
      </p>
    )
  }
  if (!data.intent) return <Note>Search by intent is switched off.</Note>
  const understood = describeIntent(data.intent)
  if (understood.length === 0) return <Note>It could not tell what you are after. Try other words.</Note>
  return (
    <>
      <div className={styles.understood}>
        <Note>Understood as</Note>
        <Tags label="Understood as" tags={understood} />
      </div>
      {data.items.length > 0 ? (
        <WorkShelf id="intent" works={data.items} note={typeAndYear} />
      ) : (
        <Note>Nothing in your library fits that.</Note>
      )}
    </>
  )
}
