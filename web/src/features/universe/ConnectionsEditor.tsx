import { Ellipsis, Undo2, Unlink } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas, WorkDetail } from '../../api/types'
import { useChange } from '../../api/useChange'
import { TitleRow } from '../../catalog/TitleList'
import { TitlePicker } from '../../catalog/TitlePicker'
import { UniverseLink } from '../../catalog/UniverseLink'
import { formatAndYear, linkNames, titleAndFormat, topLevelTypes } from '../../catalog/words'
import { Button, IconButton } from '../../ui/Button'
import { Remark } from '../../ui/Entries'
import { ChoiceField } from '../../ui/Field'
import { Beside } from '../../ui/Form'
import { joinFacts } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { Section } from '../../ui/Page'
import { useAnnounce } from '../../ui/Toasts'
import { AddToUniverse } from './AddToUniverse'
import styles from './editing/Editing.module.css'
import { changeTitles } from './queries'
import { sourceNames } from './words'

export function ConnectionsEditor({ work, universeLocked }: { work: WorkDetail; universeLocked: boolean }) {
  if (!topLevelTypes.includes(work.type)) {
    return <Remark>Connections are made for a whole show or album, on its own page.</Remark>
  }
  return (
    <div className={styles.connections}>
      <Membership work={work} locked={universeLocked} />
      <Links work={work} />
      {work.unrelated.length > 0 && <Unrelated work={work} />}
    </div>
  )
}

function Membership({ work: { id, universe }, locked }: { work: WorkDetail; locked: boolean }) {
  const [choosing, setChoosing] = useState(false)
  const takeOut = useChange((universeId: string) => changeTitles(universeId, { remove: [id] }))
  const handBack = useChange(() =>
    unwrap(api.DELETE('/api/v1/works/{id}/universe', { params: { path: { id } } })),
  )
  return (
    <Section title="Universe">
      {universe ? <UniverseLink universe={universe} /> : <Remark>This title is in no Universe.</Remark>}
      {locked && <Remark>That was chosen by hand, so Alcove leaves it alone.</Remark>}
      <Beside>
        <Button size="small" onPress={() => setChoosing(true)}>
          {universe ? 'Move to another…' : 'Add to a Universe…'}
        </Button>
        {universe && (
          <Button size="small" isPending={takeOut.isPending} onPress={() => takeOut.mutate(universe.id)}>
            Take it out
          </Button>
        )}
        {locked && (
          <Button size="small" icon={Undo2} isPending={handBack.isPending} onPress={() => handBack.mutate()}>
            Let Alcove choose
          </Button>
        )}
      </Beside>
      {choosing && <AddToUniverse workIds={[id]} onClose={() => setChoosing(false)} />}
    </Section>
  )
}

const linkOptions = [
  { id: 'same_story', name: 'The same story in another format' },
  { id: 'original', name: 'The original that this adapts' },
  { id: 'adaptation', name: 'An adaptation of this' },
] as const

const linkSources = { ...sourceNames, tags: 'From the files' }

function useLink(id: string) {
  return useChange((body: Schemas['Linking']) =>
    unwrap(api.POST('/api/v1/works/{id}/links', { params: { path: { id } }, body })),
  )
}

function Unrelated({ work: { id, unrelated } }: { work: WorkDetail }) {
  const link = useLink(id)
  return (
    <Section title="Marked as unrelated">
      <Remark>Alcove never links these to it, whatever their files or Wikidata say.</Remark>
      <ul aria-label="Marked as unrelated">
        {unrelated.map((work) => (
          <TitleRow key={work.id} work={work} note={formatAndYear(work)}>
            <Button
              size="small"
              aria-label={`Let Alcove judge ${titleAndFormat(work)}`}
              isPending={link.isPending && link.variables.work_id === work.id}
              onPress={() => link.mutate({ work_id: work.id, type: 'automatic' })}
            >
              Let Alcove judge
            </Button>
          </TitleRow>
        ))}
      </ul>
    </Section>
  )
}

function Links({ work: { id, links } }: { work: WorkDetail }) {
  const [type, setType] = useState<Schemas['Link']['type']>('same_story')
  const announce = useAnnounce()
  const link = useLink(id)
  return (
    <Section title="Linked titles">
      {links.length === 0 ? (
        <Remark>None yet. Link the audiobook of a novel, say, or the film that was made of it.</Remark>
      ) : (
        <ul aria-label="Linked titles">
          {links.map(({ work, type, source }) => (
            <TitleRow
              key={work.id}
              work={work}
              note={joinFacts(linkNames[type], formatAndYear(work), linkSources[source])}
            >
              <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${titleAndFormat(work)}`} />}>
                <MenuItem
                  icon={Unlink}
                  onAction={() =>
                    link.submit({ work_id: work.id, type: 'none' }, () =>
                      announce(`${work.title} is now under Marked as unrelated.`),
                    )
                  }
                >
                  Mark as unrelated
                </MenuItem>
                {source === 'person' && (
                  <MenuItem
                    icon={Undo2}
                    onAction={() => link.mutate({ work_id: work.id, type: 'automatic' })}
                  >
                    Let Alcove judge
                  </MenuItem>
                )}
              </Menu>
            </TitleRow>
          ))}
        </ul>
      )}
      <ChoiceField label="Link another title as" value={type} options={linkOptions} onChange={setType} />
      <TitlePicker
        label="Title to link"
        accept={(other) => other.id !== id}
        onPick={(other) => link.mutate({ work_id: other.id, type })}
      />
    </Section>
  )
}
