import { useState } from 'react'
import type { Work } from '../../api/types'
import { TitlePicker } from '../../catalog/TitlePicker'
import { byline } from '../../catalog/words'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField } from '../../ui/Field'
import { joinFacts } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { useAnnounce } from '../../ui/Toasts'
import { mergeInto } from './queries'

const partNames: Partial<Record<Work['type'], string>> = {
  album: 'songs',
  show: 'episodes',
  season: 'episodes',
}

interface Props {
  /** The first is the one that is kept, unless another is chosen. */
  works: [Work, ...Work[]]
  onMerged?: () => void
  onClose: () => void
}

export function MergeDialog({ works, mayChoose, onMerged, onClose }: Props & { mayChoose?: boolean }) {
  const [keptId, setKeptId] = useState<string>()
  const kept = works.find(({ id }) => id === keptId) ?? works[0]
  const others = works.filter((work) => work !== kept)
  const announce = useAnnounce()
  const parts = partNames[kept.type]
  const [their, stop] = others.length === 1 ? ['Its', 'stops being a title'] : ['Their', 'stop being titles']

  async function merge() {
    await mergeInto(kept, others)
    announce(`Merged into ${kept.title}.`)
    onMerged?.()
  }
  return (
    <Confirm title="Merge into one title?" action="Merge" send={merge} onClose={onClose}>
      {mayChoose && (
        <ChoiceField
          label="The one to keep"
          value={kept.id}
          options={works.map((work) => ({ id: work.id, name: joinFacts(work.title, byline(work)) }))}
          onChange={setKeptId}
        />
      )}
      <p>
        <strong>{new Intl.ListFormat('en-GB').format(others.map(({ title }) => title))}</strong> {stop}.{' '}
        {their} {parts ? `${parts} join` : 'files become versions of'} <strong>{kept.title}</strong>, along
        with everyone’s progress and marks.
      </p>
      <Note>
        {kept.title} keeps its own details, but takes the stricter age rating, and any edit that it lacks. No
        file on the drive is touched.
      </Note>
    </Confirm>
  )
}

/** Picks the title that is to be merged into this one. */
export function MergeAnotherDialog({ work, onClose }: { work: Work; onClose: () => void }) {
  const [other, setOther] = useState<Work>()
  if (other) return <MergeDialog works={[work, other]} onClose={onClose} />
  return (
    <Dialog title={`Merge into ${work.title}`} onClose={onClose}>
      <TitlePicker
        label="The title that is really this one"
        types={[work.type]}
        accept={({ id, library_id }) => id !== work.id && library_id === work.library_id}
        onPick={setOther}
      />
      <Note>Only those of its own library are offered.</Note>
    </Dialog>
  )
}
