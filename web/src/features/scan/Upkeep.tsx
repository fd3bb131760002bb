// The parts of Settings that report on the library's health.
import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { CircleCheck, Copy, FileQuestion, FileWarning, Wrench } from 'lucide-react'
import { classes } from '../../ui/classes'
import { formatAgo, formatBytes, formatCount, formatDate, joinFacts } from '../../ui/format'
import { EmptyState } from '../../ui/States'
import { duplicatesQuery, missingQuery, problemsQuery, toolsQuery } from './queries'
import { Report } from './Report'
import styles from './Settings.module.css'
import { splitPath } from './words'

export function Problems() {
  return (
    <Report
      title="Problem files"
      lead="Alcove could not read all of these. Mend or replace one, and it leaves this list at the next scan."
      query={useInfiniteQuery(problemsQuery)}
      empty={
        <EmptyState icon={CircleCheck} title="No problem files">
          A file that Alcove cannot read is listed here, with the reason.
        </EmptyState>
      }
    >
      {({ id, path, reason }) => (
        <li key={id} className={styles.row}>
          <span className={classes(styles.emblem, styles.warning)}>
            <FileWarning />
          </span>
          <div className={styles.lines}>
            <h3>{splitPath(path).name}</h3>
            {reason}
            <small>{splitPath(path).folder}</small>
          </div>
        </li>
      )}
    </Report>
  )
}

export function Missing() {
  return (
    <Report
      title="Missing files"
      lead="These files have gone from their folders. Put one back, anywhere in its library, and it returns with everyone’s progress."
      query={useInfiniteQuery(missingQuery)}
      empty={
        <EmptyState icon={CircleCheck} title="No missing files">
          A file that goes from its folder is listed here for 90 days.
        </EmptyState>
      }
    >
      {({ id, path, missing_since, forgotten_at }) => (
        <li key={id} className={styles.row}>
          <span className={styles.emblem}>
            <FileQuestion />
          </span>
          <div className={styles.lines}>
            <h3>{splitPath(path).name}</h3>
            {joinFacts(`Went ${formatAgo(missing_since)}`, `remembered until ${formatDate(forgotten_at)}`)}
            <small>{splitPath(path).folder}</small>
          </div>
        </li>
      )}
    </Report>
  )
}

export function Duplicates() {
  return (
    <Report
      title="Duplicates"
      lead="These files are exact copies of each other. Alcove leaves them where they are, unless you organise their folder."
      query={useInfiniteQuery(duplicatesQuery)}
      empty={
        <EmptyState icon={Copy} title="No duplicates found">
          Alcove looks for exact copies in the background after each scan.
        </EmptyState>
      }
    >
      {({ fingerprint, copies, size_bytes }) => (
        <li key={fingerprint} className={styles.row}>
          <span className={styles.emblem}>
            <Copy />
          </span>
          <div className={styles.lines}>
            <h3>{copies[0]?.title}</h3>
            {copies.length} copies, {formatBytes(size_bytes)} each
            {copies.map(({ file_id, work_id: workId, path }) => (
              <Link key={file_id} to="/titles/$workId" params={{ workId }} className={styles.copy}>
                <small>{path}</small>
              </Link>
            ))}
          </div>
        </li>
      )}
    </Report>
  )
}

export function Tools() {
  const query = useInfiniteQuery(toolsQuery)
  const lacksFfmpeg = query.data?.pages.some(({ items }) =>
    items.some(({ name, installed }) => !installed && ['ffmpeg', 'ffprobe'].includes(name)),
  )
  return (
    <Report
      title="Media tools"
      lead="Alcove runs without these, and uses them when they are installed on the server."
      query={query}
      footer={lacksFfmpeg && <InstallFfmpeg />}
    >
      {({ name, purpose, installed, waiting_files: waiting }) => (
        <li key={name} className={styles.row}>
          <span className={classes(styles.emblem, installed && styles.good)}>
            {installed ? <CircleCheck /> : <Wrench />}
          </span>
          <div className={styles.lines}>
            <h3>{name}</h3>
            {joinFacts(
              installed ? 'Installed' : 'Not installed',
              waiting > 0 && `${formatCount(waiting, 'file')} waiting`,
            )}
            <small>{purpose}</small>
          </div>
        </li>
      )}
    </Report>
  )
}

const installCommands = {
  'Debian, Ubuntu': 'sudo apt install ffmpeg',
  macOS: 'brew install ffmpeg',
  Windows: 'winget install ffmpeg',
}

function InstallFfmpeg() {
  return (
    <div className={styles.howTo}>
      <h3>Install ffmpeg, then scan again</h3>
      <dl>
        {Object.entries(installCommands).map(([system, command]) => (
          <div key={system}>
            <dt>{system}</dt>
            <dd>
              <code>{command}</code>
            </dd>
          </div>
        ))}
      </dl>
    </div>
  )
}
