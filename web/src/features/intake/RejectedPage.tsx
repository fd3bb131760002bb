import { useInfiniteQuery } from '@tanstack/react-query'
import { CircleCheck, Download, FileX, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { IconButton, iconButtonClass } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { formatBytes, formatDate, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Note } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { Row } from '../devices/Rows'
import styles from './Intake.module.css'
import { rejectedQuery } from './queries'

type Rejected = Schemas['RejectedFile']

const origins: Record<Rejected['origin'], string> = {
  browser: 'Uploaded',
  device: 'From a paired device',
  webdav: 'From a backup app',
  import: 'From your Import folder',
}

export function RejectedPage() {
  return (
    <div className={styles.column}>
      <Section title="Rejected files">
        <PagedList
          query={useInfiniteQuery(rejectedQuery)}
          empty={
            <EmptyState icon={CircleCheck} title="Nothing was rejected">
              A file that Alcove cannot take waits here for 30 days, with the reason.
            </EmptyState>
          }
        >
          {(files) => (
            <>
              <Note>These are not among your photos. Download any that you want to keep.</Note>
              <ul className={styles.rows}>
                {files.map((file) => (
                  <RejectedRow key={file.id} file={file} />
                ))}
              </ul>
            </>
          )}
        </PagedList>
      </Section>
    </div>
  )
}

function RejectedRow({ file }: { file: Rejected }) {
  const [asking, setAsking] = useState(false)
  const { id, file_name: name } = file
  return (
    <Row
      picture={<FileX size={20} />}
      title={name}
      facts={joinFacts(
        origins[file.origin],
        formatBytes(file.size_bytes),
        `Kept until ${formatDate(file.expires_at)}`,
      )}
      actions={
        <>
          <a
            href={serverUrl(`stream/view/rejected/${id}`)}
            download
            aria-label={`Download ${name}`}
            title="Download"
            className={iconButtonClass()}
          >
            <Download />
          </a>
          <IconButton icon={Trash2} label={`Discard ${name}`} onPress={() => setAsking(true)} />
        </>
      }
    >
      <p>{file.reason}</p>
      {asking && (
        <Confirm
          title={`Discard ${name}?`}
          action="Discard"
          send={() => unwrap(api.DELETE('/api/v1/view/rejected/{id}', { params: { path: { id } } }))}
          onClose={() => setAsking(false)}
        >
          <p>
            It is deleted from the server for good.{' '}
            {file.origin === 'import'
              ? 'This may be its only copy.'
              : 'The device that sent it is not touched.'}
          </p>
        </Confirm>
      )}
    </Row>
  )
}
