// The parts of Settings that report on the library's health.
import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { CircleAlert, CircleCheck, Copy, FileWarning } from 'lucide-react'
import { formatBytes, formatCount, joinFacts } from '../../ui/format'
import { PagedSection } from './PagedSection'
import { duplicatesQuery, problemsQuery, toolsQuery } from './queries'
import styles from './Settings.module.css'

export function Problems() {
  return (
    <PagedSection
      title="Problem files"
      query={useInfiniteQuery(problemsQuery)}
      empty="None. Files that Alcove cannot read are listed here."
      lead="Alcove could not read these. Mend or replace them, then scan again."
    >
      {({ id, path, reason }) => (
        <li key={id} className={styles.row}>
          <FileWarning size={20} className={styles.warning} />
          <div className={styles.lines}>
            {path}
            <small>{reason}</small>
          </div>
        </li>
      )}
    </PagedSection>
  )
}

export function Duplicates() {
  return (
    <PagedSection
      title="Duplicates"
      query={useInfiniteQuery(duplicatesQuery)}
      empty="None found. Alcove looks for exact copies in the background after each scan."
      lead="These files are exact copies of each other. Alcove leaves them all where they are."
    >
      {({ fingerprint, copies, size_bytes }) => (
        <li key={fingerprint} className={styles.row}>
          <Copy size={20} className={styles.quiet} />
          <div className={styles.lines}>
            {joinFacts(copies[0]?.title, `${copies.length} copies of ${formatBytes(size_bytes)}`)}
            {copies.map(({ file_id, work_id: workId, path }) => (
              <Link key={file_id} to="/titles/$workId" params={{ workId }} className={styles.copy}>
                <small>{path}</small>
              </Link>
            ))}
          </div>
        </li>
      )}
    </PagedSection>
  )
}

export function Tools() {
  return (
    <PagedSection
      title="Media tools"
      query={useInfiniteQuery(toolsQuery)}
      empty="This server needs none."
      lead="Alcove runs without these, and uses them when they are installed on the server."
    >
      {({ name, purpose, installed, waiting_files: waiting }) => (
        <li key={name} className={styles.row}>
          {installed ? (
            <CircleCheck size={20} className={styles.good} />
          ) : (
            <CircleAlert size={20} className={styles.warning} />
          )}
          <div className={styles.lines}>
            {joinFacts(
              name,
              installed ? 'installed' : 'not installed',
              waiting > 0 && `${formatCount(waiting, 'file')} waiting`,
            )}
            <small>{purpose}</small>
            {!installed && ['ffmpeg', 'ffprobe'].includes(name) && (
              <small className={styles.advice}>
                Install it with <code>sudo apt install ffmpeg</code> on Debian or Ubuntu,{' '}
                <code>brew install ffmpeg</code> on macOS, or <code>winget install ffmpeg</code> on Windows.
                Then scan again.
              </small>
            )}
          </div>
        </li>
      )}
    </PagedSection>
  )
}
