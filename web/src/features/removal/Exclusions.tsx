import { useInfiniteQuery } from '@tanstack/react-query'
import { EyeOff } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { formatAgo, formatCount, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Actions } from '../../ui/Panel'
import { useAnnounce } from '../../ui/Toasts'
import settings from '../scan/Settings.module.css'
import { FileList } from './FileList'
import { binKey, type ExclusionList, exclusionsQuery } from './queries'
import styles from './Removal.module.css'

type Excluded = Schemas['ExcludedFile']
type Group = [Excluded, ...Excluded[]]

const reasons: Record<Excluded['reason'], string> = {
  as_is: 'In a read-only folder',
  protected: 'Left in place by a merge',
  delete_failed: 'Could not be moved to the bin',
  merged: 'Copied by a merge',
}

/** The files that were excluded together, which the list gives one after another. */
function grouped(files: Excluded[]): Group[] {
  const groups: Group[] = []
  for (const file of files) {
    const last = groups.at(-1)
    if (last?.[0].title === file.title && last[0].excluded_at === file.excluded_at) last.unshift(file)
    else groups.push([file])
  }
  return groups
}

/** The files that scans pass over: those of deleted titles, or the originals that merges have copied. */
export function Exclusions({ list }: { list: ExclusionList }) {
  const query = useInfiniteQuery(exclusionsQuery(list))
  const merged = list === 'merged'
  if (!query.isError && !query.data?.pages[0]?.items.length) return null
  return (
    <Section title={merged ? 'Originals of merged files' : 'Deleted, but still on the drive'}>
      <p className={settings.lead}>
        {merged
          ? 'The library uses their copies, so scans pass over these.'
          : 'Scans pass over these files, so that their titles do not come back.'}
      </p>
      <PagedList query={query} empty={null}>
        {(files) => (
          <ul className={classes(settings.card, settings.list)}>
            {grouped(files).map((group) => (
              <Row key={group[0].id} files={group} inVault={list === 'vault'} />
            ))}
          </ul>
        )}
      </PagedList>
    </Section>
  )
}

function Row({ files, inVault }: { files: Group; inVault: boolean }) {
  const { title, excluded_at: when, excluded_by: who } = files[0]
  const announce = useAnnounce()
  const addBack = useChange(
    () =>
      unwrap(
        api.POST(inVault ? '/api/v1/vault/excluded-files/add-back' : '/api/v1/excluded-files/add-back', {
          body: { excluded_ids: files.map(({ id }) => id) },
        }),
      ),
    { touches: binKey },
  )
  return (
    <li className={settings.row}>
      <span className={settings.emblem}>
        <EyeOff />
      </span>
      <div className={classes(settings.lines, styles.body)}>
        <div className={settings.lines}>
          <h3>{title}</h3>
          {joinFacts(
            ...new Set(files.map(({ reason }) => reasons[reason])),
            formatCount(files.length, 'file'),
          )}
          <small>{who ? `Deleted by ${who} ${formatAgo(when)}` : `Since ${formatAgo(when)}`}</small>
        </div>
        <FileList label={`Files of ${title}, from ${files[0].path}`} paths={files.map(({ path }) => path)} />
        <Actions>
          <Button
            size="small"
            aria-label={`Add back ${title}`}
            isPending={addBack.isPending}
            onPress={() => addBack.submit(undefined, () => announce(`${title} is being scanned again.`))}
          >
            Add back
          </Button>
        </Actions>
      </div>
    </li>
  )
}
