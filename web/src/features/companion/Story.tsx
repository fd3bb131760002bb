import { Link } from '@tanstack/react-router'
import { ChevronDown } from 'lucide-react'
import { Caption, titleLink } from '../../catalog/Cards'
import { UniverseLink } from '../../catalog/UniverseLink'
import { episodeCode } from '../../catalog/words'
import { Artwork } from '../../ui/Artwork'
import { Section } from '../../ui/Page'
import styles from './Companion.module.css'
import { Face, Particulars } from './Introduction'
import type { Met, Scene } from './queries'

const notes: Partial<Record<Scene['basis'], string>> = {
  indexing: 'Alcove is looking through this title for names. That takes a moment the first time.',
  universe:
    'There are no subtitles or text to go by here, so this is only where the Universe says that each comes in.',
  unreadable:
    'Its subtitles or text could not be read, so this is only where the Universe says that each comes in.',
  no_cast: 'Alcove does not know who is in this title. Lookups, a lore file or a curator can tell it.',
}

/** Who has come into the story so far, what went before, and the world around it. */
export function Story({ scene }: { scene: Scene }) {
  const { work, basis, cast, previous, universe } = scene
  const people = cast.filter(({ type }) => type === 'character')
  const things = cast.filter(({ type }) => type !== 'character')
  const latest = people[0]?.just_named ? people[0] : undefined
  const others = people.filter((met) => met !== latest)
  const note = work.type !== 'track' && notes[basis]

  return (
    <div className={styles.story}>
      {note && <p className={styles.note}>{note}</p>}
      {!notes[basis] && people.length === 0 && (
        <div className={styles.waiting}>
          <h2>Nobody has been named yet</h2>
          <p>Each character appears here as the {basis === 'text' ? 'text names' : 'subtitles name'} them.</p>
        </div>
      )}
      {latest && (
        <section key={latest.id} aria-label="Just named" className={styles.spotlight}>
          <p className={styles.eyebrow}>Just named</p>
          <Face met={latest} as="h2" />
          <Particulars met={latest} scene={scene} />
        </section>
      )}
      <Roll title={latest ? 'Also met so far' : 'Met so far'} cast={others} scene={scene} />
      {previous && (
        <Section title="Previously">
          <Link {...titleLink(previous.work)} className={styles.previous}>
            <Artwork id={previous.work.artwork_id} shape="wide" />
            <Caption title={previous.work.title} note={episodeCode(previous.work)} />
            {previous.description && <p>{previous.description}</p>}
          </Link>
        </Section>
      )}
      <Roll title="Places and things" cast={things} scene={scene} />
      {universe && <UniverseLink universe={universe} />}
    </div>
  )
}

function Roll({ title, cast, scene }: { title: string; cast: Met[]; scene: Scene }) {
  if (cast.length === 0) return null
  return (
    <Section title={title}>
      <ul className={styles.roll}>
        {cast.map((met) => (
          <li key={met.id}>
            <details>
              <summary>
                <Face met={met} as="b" />
                <ChevronDown />
              </summary>
              <Particulars met={met} scene={scene} />
            </details>
          </li>
        ))}
      </ul>
    </Section>
  )
}
