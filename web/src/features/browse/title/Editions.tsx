import { BookOpen, Play } from 'lucide-react'
import type { Edition, WorkDetail } from '../../../api/types'
import { areaOf } from '../../../catalog/areas'
import { useStart } from '../../../catalog/useStart'
import { Section } from '../../../ui/Page'
import { describeFiles, filesOf, isOffline, resolutionName } from './facts'
import styles from './Sections.module.css'

/** A film's versions and extras, or a book's formats. */
export function Editions({ work }: { work: WorkDetail }) {
  const area = areaOf(work.type)
  const versions = work.editions.filter((edition) => !edition.is_extra)
  const extras = work.editions.filter((edition) => edition.is_extra)
  return (
    <>
      {versions.length > 1 && (
        <EditionList work={work} title={area === 'watch' ? 'Versions' : 'Formats'} editions={versions} />
      )}
      {extras.length > 0 && <EditionList work={work} title="Extras" editions={extras} />}
    </>
  )
}

function EditionList({ work, title, editions }: { work: WorkDetail; title: string; editions: Edition[] }) {
  const start = useStart()
  const reading = areaOf(work.type) === 'read'
  return (
    <Section title={title}>
      <ul className={styles.editions}>
        {editions.map((edition) => {
          const files = filesOf(work, edition.id)
          const [file] = files
          if (!file) return null
          const offline = isOffline(files)
          return (
            <li key={edition.id}>
              <button
                type="button"
                disabled={offline}
                className={styles.edition}
                onClick={() => start(work, { edition: edition.id })}
              >
                <span className={styles.badge}>
                  {reading ? <BookOpen size={18} /> : <Play size={16} fill="currentColor" />}
                  <span className="visually-hidden">{reading ? 'Read' : 'Play'} </span>
                </span>
                <span className={styles.lines}>
                  {edition.title || (!reading && resolutionName(file)) || file.container.toUpperCase()}{' '}
                  <small>{offline ? 'Drive offline' : describeFiles(files)}</small>
                </span>
              </button>
            </li>
          )
        })}
      </ul>
    </Section>
  )
}
