import { useNavigate } from '@tanstack/react-router'
import { Disc3, Library, Merge, Split, Trash2, Tv, Undo2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Edition, Schemas, WorkDetail } from '../../api/types'
import { useSession } from '../../api/useSession'
import { areaOf } from '../../catalog/areas'
import { episodeCode, placeInSeries, topLevelTypes } from '../../catalog/words'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { joinFacts } from '../../ui/format'
import { Note, Stack, Statement } from '../../ui/Panel'
import { useAnnounce } from '../../ui/Toasts'
import { describeFiles, filesOf } from '../browse/title/facts'
import { DeleteTitle } from '../removal/DeleteTitle'
import styles from './Editor.module.css'
import { MergeAnotherDialog } from './MergeDialogs'
import { ParentDialog } from './ParentDialog'
import { SeriesDialog } from './SeriesDialog'

/** Where a title stands on the shelves, and which files are its own. */
export function PlacePart({ work, fields }: { work: WorkDetail; fields: Schemas['Fields'] }) {
  const [dialog, setDialog] = useState<'series' | 'parent' | 'merge' | 'hand back' | 'delete'>()
  const { isAdministrator } = useSession()
  const close = () => setDialog(undefined)
  const opener = (name: typeof dialog, words: string) => (
    <Button size="small" onPress={() => setDialog(name)}>
      {words}
    </Button>
  )
  const { type, series, parent, show, position } = work

  return (
    <Stack>
      {topLevelTypes.includes(type) && (
        <Statement
          icon={Library}
          title={series ? `In ${series.title}` : 'In no Series'}
          actions={opener('series', series ? 'Change Series or number…' : 'Move into a Series…')}
        >
          <Note>
            {joinFacts(
              series
                ? (placeInSeries(work) ?? 'Unnumbered')
                : !fields.series_locked && 'A Series keeps titles together, in order.',
              fields.series_locked && 'Chosen by hand',
            )}
          </Note>
        </Statement>
      )}
      {type === 'track' && (
        <Statement
          icon={Disc3}
          title={parent ? `On ${parent.title}` : 'On no album'}
          actions={opener('parent', 'Move into an album…')}
        >
          <Note>
            {!parent
              ? 'A song needs an album to be on the shelves.'
              : position === null
                ? 'Unnumbered'
                : `Song ${position}`}
          </Note>
        </Statement>
      )}
      {(type === 'episode' || type === 'video' || type === 'movie') && (
        <Statement
          icon={Tv}
          title={show ? `In ${show.title}` : 'In no show'}
          actions={opener('parent', 'Move into a show…')}
        >
          <Note>
            {show
              ? joinFacts(episodeCode(work), position === null && 'Unnumbered')
              : 'If it is really an episode, move it into a season of its show.'}
          </Note>
        </Statement>
      )}
      {type !== 'season' && (
        <Statement
          icon={Merge}
          title="Is it on the shelves twice?"
          actions={opener('merge', 'Merge another into it…')}
        >
          <Note>Merging makes one title of two, with the files of both.</Note>
        </Statement>
      )}
      <Versions work={work} />
      {fields.series_locked || fields.files_pinned ? (
        <Statement icon={Undo2} title="Placed by hand" actions={opener('hand back', 'Hand back to Alcove…')}>
          <Note>Scans and lookups leave it where it is.</Note>
        </Statement>
      ) : (
        type === 'season' && <Note>A season stays with its show. Its episodes can be moved one by one.</Note>
      )}
      {isAdministrator && (
        <Statement icon={Trash2} title="No longer wanted?" actions={opener('delete', 'Delete…')}>
          <Note>You are shown exactly what would go before anything does.</Note>
        </Statement>
      )}

      {dialog === 'delete' && <DeleteTitle work={work} onClose={close} />}
      {dialog === 'series' && <SeriesDialog works={[work]} onClose={close} />}
      {dialog === 'parent' && <ParentDialog work={work} onClose={close} />}
      {dialog === 'merge' && <MergeAnotherDialog work={work} onClose={close} />}
      {dialog === 'hand back' && <HandBack work={work} filesPinned={fields.files_pinned} onClose={close} />}
    </Stack>
  )
}

function HandBack({
  work,
  filesPinned,
  onClose,
}: {
  work: WorkDetail
  filesPinned: boolean
  onClose: () => void
}) {
  const navigate = useNavigate()
  const announce = useAnnounce()
  async function handBack() {
    await unwrap(api.DELETE('/api/v1/works/{id}/placement', { params: { path: { id: work.id } } }))
    announce(filesPinned ? 'Alcove is shelving its files again.' : 'Handed back.')
    // The scan that follows may put another title in this one's place, and this page would go with it.
    if (filesPinned) void navigate({ to: `/${areaOf(work.type)}`, replace: true })
  }
  return (
    <Confirm title="Hand it back to Alcove?" action="Hand back" send={handBack} onClose={onClose}>
      <p>The place and the number that were chosen for {work.title} are forgotten.</p>
      {filesPinned && (
        <>
          <p>
            Its moves, merges and splits are undone too: a scan shelves each of its files by its own name and
            tags, so it may part into several titles or give way to another.
          </p>
          <p>
            A title that was merged away returns with its edits. Everyone’s places and marks, and the age
            rating, stay with the one that it joined.
          </p>
        </>
      )}
      <Note>No file on the drive is touched.</Note>
    </Confirm>
  )
}

function Versions({ work }: { work: WorkDetail }) {
  const [splitting, setSplitting] = useState<Edition>()
  const navigate = useNavigate()
  const announce = useAnnounce()
  const nameOf = ({ id, title }: Edition) => filesOf(work, id)[0]?.name ?? title ?? 'A version'
  if (work.editions.length < 2) return null

  async function split({ id: edition_id }: Edition) {
    const apart = await unwrap(
      api.POST('/api/v1/works/{id}/split', { params: { path: { id: work.id } }, body: { edition_id } }),
    )
    announce('It is now a title of its own, and this is its page.')
    void navigate({ to: '/titles/$workId/edit', params: { workId: apart.id } })
  }
  return (
    <Statement icon={Split} title="Is one of these really another title?">
      <ul aria-label="Versions" className={styles.options}>
        {work.editions.map((edition) => (
          <li key={edition.id}>
            <div>
              <p>{nameOf(edition)}</p>
              <Note>{joinFacts(edition.is_extra && 'Extra', describeFiles(filesOf(work, edition.id)))}</Note>
            </div>
            <Button
              size="small"
              aria-label={`Split off ${nameOf(edition)}`}
              onPress={() => setSplitting(edition)}
            >
              Split off…
            </Button>
          </li>
        ))}
      </ul>
      {splitting && (
        <Confirm
          title="Split this version off?"
          action="Split off"
          send={() => split(splitting)}
          onClose={() => setSplitting(undefined)}
        >
          <p>
            <strong>{nameOf(splitting)}</strong> leaves {work.title} and becomes a title of its own, described
            by its own name and tags.
          </p>
          <Note>Your edits stay with {work.title}. No file on the drive is touched.</Note>
        </Confirm>
      )}
    </Statement>
  )
}
