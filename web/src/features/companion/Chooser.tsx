import { useQuery, useQueryClient } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { workQuery } from '../../api/queries'
import type { Work, WorkType } from '../../api/types'
import { CardFace, cardClass } from '../../catalog/Cards'
import { TitlePicker } from '../../catalog/TitlePicker'
import { typeNames } from '../../catalog/words'
import { Artwork } from '../../ui/Artwork'
import { Page, Section } from '../../ui/Page'
import { useReportError } from '../../ui/Toasts'
import styles from './Companion.module.css'
import { DeviceList } from './DeviceList'
import type { Choice, Player } from './queries'

const types: WorkType[] = ['movie', 'show', 'video', 'book', 'audiobook', 'comic']
const underway = { type: types, state: 'in_progress', sort: 'played', limit: 3 } as const

interface Props {
  active: Player[] | undefined
  notice: string | undefined
  onChoose: (choice: Choice) => void
}

/** Asks what to keep company with: a device, or a title whose place is then set by hand. */
export function Chooser({ active, notice, onChoose }: Props) {
  const client = useQueryClient()
  const reportError = useReportError()
  const recent = useQuery({
    queryKey: [...keys.catalog, 'underway'],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/works', { params: { query: underway }, signal })),
  }).data?.items

  async function pick(title: Work) {
    const work = title.type === 'show' ? (await client.fetchQuery(workQuery(title.id))).resume : title
    const { id, progress } = work ?? title
    const saved = progress?.finished ? undefined : progress
    const seconds = saved?.position_seconds
    onChoose(
      seconds ? { work_id: id, position_seconds: seconds } : { work_id: id, percent: saved?.percent ?? 0 },
    )
  }

  return (
    <div className={styles.chooser}>
      <Page title="Companion">
        <p className={styles.lead}>
          Who was that again? Keep this beside a film or a book. It knows only as much of the story as you do.
        </p>
        {notice && (
          <p role="status" className={styles.note}>
            {notice}
          </p>
        )}
        <Section title="Follow a device">
          <DeviceList
            players={active}
            none="Play or read something on another device, in this profile, and it appears here."
            onPick={({ id }) => onChoose({ player_id: id })}
          />
        </Section>
        <Section title="Or say where you are">
          <TitlePicker label="Title" types={types} onPick={(work) => pick(work).catch(reportError)} />
          {recent && recent.length > 0 && (
            <ul aria-label="Under way" className={styles.recent}>
              {recent.map((work) => (
                <li key={work.id}>
                  <button type="button" className={cardClass} onClick={() => pick(work).catch(reportError)}>
                    <CardFace title={work.title} note={typeNames[work.type].one}>
                      <Artwork id={work.artwork_id} shape="poster" />
                    </CardFace>
                  </button>
                </li>
              ))}
            </ul>
          )}
        </Section>
      </Page>
    </div>
  )
}
