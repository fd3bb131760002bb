import { useQuery } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import { librariesQuery } from '../../../api/queries'
import type { MediaFile, WorkDetail } from '../../../api/types'
import { downloadUrl } from '../../../api/urls'
import { SourceCredits } from '../../../catalog/Attribution'
import { areaOf } from '../../../catalog/areas'
import { isUnderway } from '../../../catalog/words'
import { iconButtonClass } from '../../../ui/Button'
import { formatCount, formatDate, formatDuration, joinFacts, languageName } from '../../../ui/format'
import { Section } from '../../../ui/Page'
import { Folded } from './Folded'
import { describeFiles, describeStreams } from './facts'
import styles from './Sections.module.css'

export function Details({ work }: { work: WorkDetail }) {
  const library = useQuery(librariesQuery).data?.find(({ id }) => id === work.library_id)
  const reading = useReadingTime(work)
  const facts = {
    'Original title': work.original_title !== work.title && work.original_title,
    'Also known as': work.alternate_titles
      .filter((name) => name !== work.title && name !== work.original_title)
      .join(' · '),
    'Audience score': work.audience_score && `${work.audience_score.toFixed(1)} out of 10`,
    Genres: work.genres.join(', '),
    [work.type === 'album' ? 'Label' : areaOf(work.type) === 'watch' ? 'Studio' : 'Publisher']:
      work.publisher,
    Language: work.language && languageName(work.language),
    // Other identifiers are for programs; these two are printed on the book.
    ISBN: work.identifiers.find(({ type }) => type.startsWith('isbn'))?.value,
    ASIN: work.identifiers.find(({ type }) => type === 'asin')?.value,
    Library: library?.name,
    Added: formatDate(work.added_at),
    'Your reading': reading,
  }
  return (
    <Section title="Details">
      <dl className={styles.facts}>
        {Object.entries(facts).map(
          ([name, value]) =>
            Boolean(value) && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      {work.files.length > 0 && (
        <Folded items={work.files} shown={4} noun="files">
          {(files) => (
            <ul aria-label="Files" className={styles.files}>
              {files.map((file) => (
                <FileRow key={file.id} file={file} />
              ))}
            </ul>
          )}
        </Folded>
      )}
      <SourceCredits lead="With details from" sources={work.sources} />
    </Section>
  )
}

/** Below this, the pace so far says too little of the rest. */
const enoughToJudge = { seconds: 300, percent: 3 }

function useReadingTime({ id, type, progress }: WorkDetail): string | undefined {
  const { data } = useQuery({
    queryKey: keys.readingStatistics(id),
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/works/{id}/reading-statistics', { params: { path: { id } }, signal })),
    enabled: areaOf(type) === 'read',
  })
  if (!data?.session_count) return undefined
  const { total_seconds: seconds, session_count: sittings } = data
  const percent = isUnderway(progress) && seconds >= enoughToJudge.seconds ? progress.percent : 0
  return joinFacts(
    `${formatDuration(seconds)} in ${formatCount(sittings, 'sitting')}`,
    percent >= enoughToJudge.percent &&
      `about ${formatDuration((seconds * (100 - percent)) / percent)} to go`,
  )
}

function FileRow({ file }: { file: MediaFile }) {
  return (
    <li className={styles.file}>
      <span className={styles.lines}>
        {file.name}
        <small>{describeFiles([file])}</small>
        <small>{describeStreams(file)}</small>
        {file.waiting_for_tool && (
          <small>Waiting for media tools: the rest is read once {file.waiting_for_tool} is installed.</small>
        )}
      </span>
      {file.offline ? (
        <span className={styles.offline}>Drive offline</span>
      ) : (
        <a href={downloadUrl(file.id)} download title="Download" className={iconButtonClass()}>
          <Download />
          <span className="visually-hidden">Download {file.name}</span>
        </a>
      )}
    </li>
  )
}
