import { useInfiniteQuery } from '@tanstack/react-query'
import { CornerDownRight, Download } from 'lucide-react'
import { useState } from 'react'
import { serverUrl } from '../../api/urls'
import { buttonClass } from '../../ui/Button'
import { Chips } from '../../ui/Chips'
import { classes } from '../../ui/classes'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Note } from '../../ui/Panel'
import settings from '../scan/Settings.module.css'
import styles from './Organise.module.css'
import { type Line, linesQuery, type Run, type Show } from './queries'

const filters: { id: Show; name: string }[] = [
  { id: 'changes', name: 'Changes' },
  { id: 'failed', name: 'Failed' },
  { id: 'clashes', name: 'Name clashes' },
  { id: 'copies', name: 'Exact copies' },
  { id: 'left_alone', name: 'Left alone' },
  { id: 'in_place', name: 'Already in place' },
]

interface Props {
  /** That of a run, or of any operation that moves files. */
  id: string
  title?: string
  /** With them, each filter shows its figure, and an empty one is left out. */
  counts?: Run['counts']
}

/** What was planned for, or done with, each file. */
export function Ledger({ id, title = 'Ledger', counts }: Props) {
  const figures = counts && { ...counts, changes: counts.moves + counts.copies }
  const options = filters
    .filter((filter) => (figures ? figures[filter.id] !== 0 : filter.id !== 'in_place'))
    .map(({ id, name }) => ({ id, name: figures ? `${name} ${figures[id].toLocaleString('en-GB')}` : name }))
  const [chosen, choose] = useState<Show>()
  const show = (options.find((option) => option.id === chosen) ?? options[0])?.id ?? 'changes'
  const query = useInfiniteQuery(linesQuery(id, show, counts))
  return (
    <Section
      title={title}
      aside={
        <a
          href={serverUrl(`api/v1/ledgers/${id}/export`)}
          download
          className={buttonClass({ variant: 'ghost', size: 'small' })}
        >
          <Download />
          Export as CSV
        </a>
      }
    >
      {options.length > 0 && (
        <Chips label="Show" options={options} selected={[show]} onChange={([next]) => choose(next)} />
      )}
      <PagedList query={query} empty={<Note>There are no such files.</Note>}>
        {(lines) => (
          <ul className={classes(settings.card, styles.ledger)}>
            {lines.map((line) => (
              <LedgerLine key={line.number} line={line} />
            ))}
          </ul>
        )}
      </PagedList>
    </Section>
  )
}

const tags: Record<string, string> = {
  duplicate_removed: 'Removed',
  sidecar_shared: 'Copied',
  moved_unique_name: 'Numbered',
}

function LedgerLine({ line: { from, to, sidecar, outcome, intended, detail } }: { line: Line }) {
  const goes = outcome === 'planned' || outcome === intended
  const tag =
    outcome === 'planned' && intended === 'duplicate_removed' ? 'To be removed' : goes && tags[intended]
  return (
    <li className={classes(sidecar && styles.sidecar)}>
      {goes && to ? <Move from={from} to={to} /> : <span className={styles.path}>{from}</span>}
      {(tag || detail) && (
        <small className={classes(outcome === 'failed' && settings.warning)}>
          {tag && <strong>{tag}. </strong>}
          {detail}
        </small>
      )}
    </li>
  )
}

/** An old path, quietly, over the new one. */
export function Move({ from, to }: { from: string; to: string }) {
  return (
    <>
      {from && <span className={classes(styles.path, styles.quiet)}>{from}</span>}
      <span className={classes(styles.path, styles.to)}>
        {from && <CornerDownRight role="img" aria-hidden={false} aria-label="becomes" />}
        {to}
      </span>
    </>
  )
}
