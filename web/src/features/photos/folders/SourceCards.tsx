import { Link } from '@tanstack/react-router'
import { Folder, Unplug } from 'lucide-react'
import { formatCount, joinFacts } from '../../../ui/format'
import { Cover } from '../Cover'
import type { Space } from '../feed'
import styles from '../View.module.css'
import { describeSource, type Source } from './queries'

export function SourceCards({ sources, space }: { sources: Source[]; space: Space }) {
  return (
    <ul className={styles.grid}>
      {sources.map((source) => (
        <li key={source.id}>
          <Link to="/view/folders" search={{ space, source: source.id }}>
            <Cover
              item={source.offline ? undefined : source.cover}
              icon={source.offline ? Unplug : Folder}
              name={source.name}
              note={joinFacts(
                describeSource(source),
                source.skipped_count > 0 && `${source.skipped_count.toLocaleString('en-GB')} skipped`,
                source.problems.length > 0 && formatCount(source.problems.length, 'problem'),
              )}
            />
          </Link>
        </li>
      ))}
    </ul>
  )
}
