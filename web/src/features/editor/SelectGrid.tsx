import { Check, ChevronDown, Layers, Library, Merge, Orbit, Pencil } from 'lucide-react'
import { useState } from 'react'
import { ToggleButton } from 'react-aria-components'
import type { Work } from '../../api/types'
import { CardFace, cardClass } from '../../catalog/Cards'
import { Cover } from '../../catalog/Cover'
import { byline } from '../../catalog/words'
import { Button } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { Menu, MenuItem } from '../../ui/Menu'
import { useReportError } from '../../ui/Toasts'
import { VirtualGrid } from '../../ui/VirtualGrid'
import type { GridProps } from '../browse/AreaPageGrid'
import { AddToCollection } from '../collections/AddToCollection'
import { AddToUniverse } from '../universe/AddToUniverse'
import { BulkFieldsDialog } from './BulkFieldsDialog'
import { MergeDialog } from './MergeDialogs'
import { mostEdited, mostMerged } from './queries'
import styles from './SelectGrid.module.css'
import { SeriesDialog } from './SeriesDialog'

/** A grid whose titles are selected rather than opened, under a bar of what can be done with them. */
export function SelectGrid({ query, frame, empty, onDone }: GridProps & { onDone: () => void }) {
  // In the order of selecting, which is the order of numbering in a Series.
  const [selected, setSelected] = useState<Work[]>([])
  const [dialog, setDialog] = useState<'fields' | 'series' | 'merge' | 'collection' | 'universe'>()
  const close = () => setDialog(undefined)
  const reportError = useReportError()
  const loaded = query.data?.pages.flatMap(({ items }) => items) ?? []
  const current = new Map(loaded.map((work) => [work.id, work]))
  const works = selected.map((work) => current.get(work.id) ?? work)
  const ids = works.map(({ id }) => id)
  const [first, ...rest] = works
  const selectable = loaded.slice(0, mostEdited)

  function select(work: Work, isSelected: boolean) {
    if (!isSelected) setSelected(works.filter(({ id }) => id !== work.id))
    else if (works.length < mostEdited) setSelected([...works, work])
    else reportError(new Error(`Up to ${mostEdited} titles can be changed at once.`))
  }

  return (
    <div>
      <section aria-label="Selection" className={styles.bar}>
        <p role="status">{works.length} selected</p>
        <Button size="small" variant="ghost" onPress={() => setSelected(first ? [] : selectable)}>
          {first
            ? 'Clear'
            : query.hasNextPage || loaded.length > mostEdited
              ? `First ${selectable.length}`
              : 'All'}
        </Button>
        <Menu
          trigger={
            <Button size="small" variant="primary" isDisabled={!first} className={styles.change}>
              Change <ChevronDown />
            </Button>
          }
        >
          <MenuItem icon={Pencil} onAction={() => setDialog('fields')}>
            Edit details…
          </MenuItem>
          <MenuItem icon={Library} onAction={() => setDialog('series')}>
            Move into a Series…
          </MenuItem>
          <MenuItem
            icon={Merge}
            isDisabled={rest.length === 0 || rest.length > mostMerged}
            onAction={() => setDialog('merge')}
          >
            Merge into one…
          </MenuItem>
          <MenuItem icon={Layers} onAction={() => setDialog('collection')}>
            Add to a Collection…
          </MenuItem>
          <MenuItem icon={Orbit} onAction={() => setDialog('universe')}>
            Add to a Universe…
          </MenuItem>
        </Menu>
        <Button size="small" onPress={onDone}>
          Done
        </Button>
      </section>
      <VirtualGrid label="Titles" query={query} shape={frame} empty={empty}>
        {(work) => (
          <ToggleButton
            isSelected={ids.includes(work.id)}
            onChange={(isSelected) => select(work, isSelected)}
            className={classes(cardClass, styles.card)}
          >
            <CardFace title={work.title} note={byline(work)}>
              <Cover work={work} frame={frame} />
              <span className={styles.tick}>
                <Check size={15} strokeWidth={3} />
              </span>
            </CardFace>
          </ToggleButton>
        )}
      </VirtualGrid>
      {dialog === 'fields' && <BulkFieldsDialog works={works} onClose={close} />}
      {dialog === 'series' && <SeriesDialog works={works} onClose={close} />}
      {dialog === 'merge' && first && (
        <MergeDialog works={[first, ...rest]} mayChoose onMerged={() => setSelected([])} onClose={close} />
      )}
      {dialog === 'collection' && <AddToCollection workIds={ids} onClose={close} />}
      {dialog === 'universe' && <AddToUniverse workIds={ids} onClose={close} />}
    </div>
  )
}
