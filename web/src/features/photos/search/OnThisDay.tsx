import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { History } from 'lucide-react'
import { formatCount, joinFacts } from '../../../ui/format'
import { Section } from '../../../ui/Page'
import { Cover } from '../Cover'
import { today } from '../dates'
import { useSpace } from '../useSpace'
import styles from '../View.module.css'
import { facetsQuery } from './facets'

/** What the timeline has from today's date in earlier years, if anything. */
export function OnThisDay() {
  const { space } = useSpace()
  const [year, on_day] = [Number(today().slice(0, 4)), today().slice(5)]
  const years = useQuery(facetsQuery({ space, on_day, to: `${year - 1}-12-31`, only: ['years'] })).data?.years
  if (!years?.length) return null
  return (
    <Section title="On this day">
      <ul className={styles.strip}>
        {years.map(({ name, count, cover }) => (
          <li key={name}>
            <Link to="/view/search" search={{ space, on_day, from: `${name}-01-01`, to: `${name}-12-31` }}>
              <Cover
                item={cover}
                icon={History}
                name={`${formatCount(year - Number(name), 'year')} ago`}
                note={joinFacts(name, formatCount(count, 'item'))}
              />
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  )
}
