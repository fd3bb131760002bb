// What plugins put on Alcove's own surfaces. It is all plain text, and is loaded only where there is some.
import {
  Award,
  BookOpen,
  Calendar,
  Check,
  Clock,
  Film,
  Flame,
  Heart,
  Info,
  type LucideIcon,
  Music,
  Sparkles,
  Star,
  Tag,
  TriangleAlert,
} from 'lucide-react'
import type { Schemas } from '../../api/types'
import { joinFacts } from '../../ui/format'
import styles from './Contributions.module.css'

export type Contribution = Schemas['PluginContribution']

const icons = new Map<string | undefined, LucideIcon>([
  ['award', Award],
  ['book', BookOpen],
  ['calendar', Calendar],
  ['check', Check],
  ['clock', Clock],
  ['film', Film],
  ['flame', Flame],
  ['heart', Heart],
  ['info', Info],
  ['music', Music],
  ['star', Star],
  ['tag', Tag],
  ['warning', TriangleAlert],
])

export const iconOf = ({ icon }: Contribution) => icons.get(icon)

export const keyOf = ({ plugin_id, key }: Contribution) => `${plugin_id} ${key}`

export function creditOf({
  plugin_name,
  from_local_ai,
}: Pick<Contribution, 'plugin_name' | 'from_local_ai'>): string {
  return joinFacts(`From ${plugin_name}`, from_local_ai && 'Written by Local AI')
}

/** The sparkles are kept for Local AI, and take the place of any other icon. */
function Words({ said }: { said: Contribution }) {
  const Icon = iconOf(said)
  return (
    <>
      {said.from_local_ai ? <Sparkles role="img" aria-label="Written by Local AI" /> : Icon && <Icon />}
      <span dir="auto">
        {said.title && <strong>{said.title} </strong>}
        {said.text}
      </span>
    </>
  )
}

export function Badge({ badge }: { badge: Contribution }) {
  return (
    <span title={joinFacts(badge.text, creditOf(badge))} className={styles.badge}>
      <Words said={badge} />
    </span>
  )
}

export function ChipList({ chips }: { chips: Contribution[] }) {
  return (
    <ul aria-label="From plugins" className={styles.chips}>
      {chips.map((chip) => (
        <li key={keyOf(chip)} title={creditOf(chip)}>
          <Words said={chip} />
        </li>
      ))}
    </ul>
  )
}

export function HeroLines({ lines }: { lines: Contribution[] }) {
  return lines.map((line) => (
    <p key={keyOf(line)} title={creditOf(line)} className={styles.line}>
      <Words said={line} />
    </p>
  ))
}
