import { Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Entity, Work } from '../../../api/types'
import { titleAndFormat } from '../../../catalog/words'
import { Button, IconButton } from '../../../ui/Button'
import { ChoiceField, Field } from '../../../ui/Field'
import { Beside } from '../../../ui/Form'
import { relationOptions } from '../relationships'
import { type AppearanceDraft, appearanceDraft, type RelationDraft, relationDraft } from './draft'
import styles from './Editing.module.css'

interface ListProps<Row> {
  rows: Row[]
  onChange: (rows: Row[]) => void
}

interface RowsProps<Row> extends ListProps<Row> {
  title: string
  noun: string
  /** Absent when there is nothing more to add. */
  another: (() => Row) | undefined
  children: (row: Row, set: (change: Partial<Row>) => void) => ReactNode
}

function Rows<Row extends { key: number }>({
  title,
  noun,
  rows,
  onChange,
  another,
  children,
}: RowsProps<Row>) {
  if (rows.length === 0 && !another) return null
  return (
    <div className={styles.rows}>
      <h3>{title}</h3>
      {rows.map((row, index) => (
        <fieldset key={row.key} aria-label={`${noun} ${index + 1}`} className={styles.row}>
          <div className={styles.fields}>
            {children(row, (change) =>
              onChange(rows.map((one) => (one === row ? { ...row, ...change } : one))),
            )}
          </div>
          <IconButton
            icon={X}
            size="small"
            label={`Remove this ${noun}`}
            onPress={() => onChange(rows.filter((one) => one !== row))}
          />
        </fieldset>
      ))}
      {another && (
        <div>
          <Button size="small" icon={Plus} onPress={() => onChange([...rows, another()])}>
            Add {noun}
          </Button>
        </div>
      )}
    </div>
  )
}

const titleOptions = (works: Work[]) => works.map((work) => ({ id: work.id, name: titleAndFormat(work) }))

/** Keeps a stored choice that is not on offer, so that saving does not change it. */
function keeping(id: string | undefined, name: string, options: { id: string; name: string }[]) {
  return !id || options.some((option) => option.id === id) ? options : [{ id, name }, ...options]
}

const elsewhere = 'A title outside this Universe'
const wholeNumber = { inputMode: 'numeric', pattern: '\\d+' } as const

export function AppearanceRows({
  works,
  isPlayed,
  ...list
}: ListProps<AppearanceDraft> & { works: Work[]; isPlayed: boolean }) {
  const unused = works.filter(({ id }) => !list.rows.some(({ workId }) => workId === id))
  const [next] = unused
  return (
    <Rows
      {...list}
      title="Appears in"
      noun="appearance"
      another={next && (() => appearanceDraft({ work_id: next.id }))}
    >
      {(row, set) => {
        const work = works.find(({ id }) => id === row.workId)
        const offered = works.filter((one) => one === work || unused.includes(one))
        return (
          <>
            <ChoiceField
              label="Title"
              value={row.workId}
              options={keeping(row.workId, elsewhere, titleOptions(offered))}
              onChange={(workId) => set({ workId, percent: '', season: '', episode: '' })}
            />
            <Beside>
              {work?.type === 'show' ? (
                <>
                  <Field
                    label="First met in season"
                    {...wholeNumber}
                    value={row.season}
                    onChange={(season) => set({ season, percent: '' })}
                  />
                  <Field
                    label="Episode"
                    {...wholeNumber}
                    value={row.episode}
                    onChange={(episode) => set({ episode, percent: '' })}
                  />
                </>
              ) : (
                <Field
                  label="First met at (%)"
                  inputMode="decimal"
                  validate={(text) =>
                    Number(text) >= 0 && Number(text) <= 100 ? null : 'Give a number from 0 to 100.'
                  }
                  value={row.percent}
                  onChange={(percent) => set({ percent })}
                />
              )}
              <Field label="Role" maxLength={200} value={row.role} onChange={(role) => set({ role })} />
            </Beside>
            {isPlayed && work?.type !== 'book' && work?.type !== 'comic' && (
              <Field
                label="Played by"
                hint="Put commas between names."
                value={row.playedBy}
                onChange={(playedBy) => set({ playedBy })}
              />
            )}
          </>
        )
      }}
    </Rows>
  )
}

export function RelationRows({
  works,
  others,
  ...list
}: ListProps<RelationDraft> & { works: Work[]; others: Entity[] }) {
  const [first] = others
  return (
    <Rows
      {...list}
      title="Relationships"
      noun="relationship"
      another={first && (() => relationDraft({ type: 'affiliation', entity_id: first.id }))}
    >
      {({ words }, setRow) => {
        const set = (change: Partial<typeof words>) => setRow({ words: { ...words, ...change } })
        return (
          <>
            <Beside>
              <ChoiceField
                label="Relationship"
                value={words.type}
                options={relationOptions}
                onChange={(type) => set({ type })}
              />
              <ChoiceField
                label="Who or what"
                value={words.entity_id}
                options={keeping(words.entity_id, 'One that you have not met', others)}
                onChange={(entity_id) => set({ entity_id })}
              />
            </Beside>
            <Beside>
              <Field
                label="From"
                maxLength={100}
                value={words.from ?? ''}
                onChange={(from) => set({ from })}
              />
              <Field
                label="Until"
                maxLength={100}
                value={words.until ?? ''}
                onChange={(until) => set({ until })}
              />
            </Beside>
            <ChoiceField
              label="Hidden until you finish"
              value={words.spoiler_for_work_id ?? ''}
              options={[
                { id: '', name: 'Nothing: it is no spoiler' },
                ...keeping(words.spoiler_for_work_id, elsewhere, titleOptions(works)),
              ]}
              onChange={(id) => set({ spoiler_for_work_id: id || undefined })}
            />
          </>
        )
      }}
    </Rows>
  )
}
