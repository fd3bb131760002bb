import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { Plus, X } from 'lucide-react'
import { type ReactNode, useId, useRef, useState } from 'react'
import { api, unwrap } from '../../../api/client'
import { useChange } from '../../../api/useChange'
import { Select } from '../../../rules/Select'
import { Button, IconButton } from '../../../ui/Button'
import { Dialog } from '../../../ui/Dialog'
import { Field, FormError } from '../../../ui/Field'
import fieldStyles from '../../../ui/Field.module.css'
import { Form } from '../../../ui/Form'
import { formatCount, joinFacts } from '../../../ui/format'
import { Switch } from '../../../ui/Switch'
import { useAnnounce } from '../../../ui/Toasts'
import { type Edits, tagsOf } from '../desk/edits'
import { Sheet } from '../parts'
import {
  byId,
  type CustomField,
  type Doc,
  fieldsQuery,
  inSpace,
  keyOf,
  type Space,
  touches,
  useNames,
} from '../queries'
import { ValueField, written } from '../ValueField'
import { optionsOf } from '../words'
import styles from './Organise.module.css'
import {
  type Action,
  type Condition,
  conditionNames,
  type Draft,
  describeAction,
  fileKinds,
} from './ruleWords'

const mostParts = 20
const typingPauseMs = 250

export const blankRule: Draft = {
  name: '',
  enabled: true,
  match_mode: 'all',
  conditions: [{ kind: 'text_contains', value: '' }],
  actions: [{ kind: 'set_correspondent' }],
  files_automatically: false,
}

/** The start of a rule that files others as this one is filed. */
export function ruleLike(doc: Doc, edits: Edits): Draft {
  const { correspondent, document_type } = { ...doc, ...edits }
  const actions: Action[] = [
    { kind: 'set_correspondent', value: correspondent },
    { kind: 'set_document_type', value: document_type },
    ...tagsOf(doc, edits).map((value): Action => ({ kind: 'add_tag', value })),
  ]
  return {
    ...blankRule,
    name: correspondent,
    conditions: [{ kind: 'text_contains', value: correspondent }],
    actions: [
      ...actions.filter(({ value }) => value).slice(0, mostParts - 1),
      { kind: 'set_date_from_text' },
    ],
  }
}

export const useSources = (space: Space) =>
  useQuery({
    queryKey: keyOf('sources', space),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/sources', { ...inSpace(space), signal })),
  }).data?.items ?? []

const labelled = <T extends string>(names: Record<T, string>) =>
  optionsOf(names).map(({ id, name }) => ({ value: id, label: name }))

interface Props {
  space: Space
  /** That of the rule, if it has been saved before. */
  id?: string
  draft: Draft
  applying?: boolean
  onClose: () => void
}

export function RuleDialog({ space, id, draft, applying = false, onClose }: Props) {
  const [rule, setRule] = useState(draft)
  const [applies, setApplies] = useState(applying)
  const savedAs = useRef(id)
  const announce = useAnnounce()
  const fields = useQuery(fieldsQuery(space)).data ?? []
  const set = (change: Partial<Draft>) => setRule({ ...rule, ...change })
  const body = {
    ...rule,
    actions: rule.actions.map((action) => {
      const field = fields.find(({ id }) => id === action.field_id)
      return field ? { ...action, ...written(field, { ...action, value: action.value ?? '' }) } : action
    }),
  }
  const save = useChange(
    async () => {
      if (savedAs.current)
        await unwrap(api.PUT('/api/v1/view/filing-rules/{id}', { ...byId(savedAs.current), body }))
      else
        savedAs.current = (
          await unwrap(api.POST('/api/v1/view/filing-rules', { ...inSpace(space), body }))
        ).id
      if (!applies) return 'The rule is saved.'
      const { changed } = await unwrap(api.POST('/api/v1/view/filing-rules/{id}/runs', byId(savedAs.current)))
      return `The rule is saved, and changed ${formatCount(changed, 'document')}.`
    },
    { touches, inForm: true },
  )
  const saved = (news: string) => {
    announce(news)
    onClose()
  }
  return (
    <Dialog title={id ? 'Edit rule' : 'New rule'} wide steady onClose={onClose}>
      <Form
        action={applies ? 'Save and apply' : 'Save'}
        change={save}
        onCancel={onClose}
        onSubmit={() => save.submit(undefined, saved)}
      >
        <Field
          label="Name"
          value={rule.name}
          onChange={(name) => set({ name })}
          maxLength={100}
          isRequired
          autoFocus
        />
        <Lines
          title="When"
          word="condition"
          least={1}
          all={rule.conditions}
          fresh={{ kind: 'text_contains', value: '' }}
          onChange={(conditions) => set({ conditions })}
          first={
            rule.conditions.length > 1 && (
              <Select
                label="Match"
                value={rule.match_mode}
                options={labelled({ all: 'All of these hold', any: 'Any of these holds' })}
                onChange={(match_mode) => set({ match_mode })}
              />
            )
          }
        >
          {(condition, onChange) => <ConditionLine space={space} condition={condition} onChange={onChange} />}
        </Lines>
        <Lines
          title="Then"
          word="action"
          least={0}
          all={rule.actions}
          fresh={{ kind: 'add_tag' }}
          onChange={(actions) => set({ actions })}
        >
          {(action, onChange) => (
            <ActionLine space={space} fields={fields} action={action} onChange={onChange} />
          )}
        </Lines>
        <Switch
          isSelected={rule.files_automatically}
          onChange={(files_automatically) => set({ files_automatically })}
          hint="It is filed without you."
        >
          Skip the Inbox
        </Switch>
        <Preview space={space} id={id} rule={body} fields={fields} />
        <Switch
          isSelected={applies}
          onChange={setApplies}
          hint="Otherwise it is only for those that arrive from now on."
        >
          Apply it to the documents that are here
        </Switch>
      </Form>
    </Dialog>
  )
}

interface LinesProps<T> {
  title: string
  word: string
  least: number
  all: T[]
  fresh: NoInfer<T>
  first?: ReactNode
  onChange: (all: T[]) => void
  children: (one: T, onChange: (one: T) => void) => ReactNode
}

function Lines<T>({ title, word, least, all, fresh, first, onChange, children }: LinesProps<T>) {
  return (
    <fieldset className={styles.lines}>
      <legend>{title}</legend>
      {first}
      {[...all.entries()].map(([place, one]) => (
        <fieldset key={place} aria-label={`${word} ${place + 1}`} className={styles.line}>
          <div>{children(one, (changed) => onChange(all.with(place, changed)))}</div>
          {all.length > least && (
            <IconButton
              icon={X}
              label={`Remove this ${word}`}
              onPress={() => onChange(all.toSpliced(place, 1))}
            />
          )}
        </fieldset>
      ))}
      {all.length < mostParts && (
        <Button size="small" variant="ghost" icon={Plus} onPress={() => onChange([...all, fresh])}>
          {all.length > 0 ? `Another ${word}` : `Add an ${word}`}
        </Button>
      )}
    </fieldset>
  )
}

function Words({
  value,
  offered,
  onChange,
}: {
  value?: string
  offered?: string[]
  onChange: (value: string) => void
}) {
  const listId = useId()
  return (
    <>
      <input
        aria-label="Value"
        required
        autoComplete="off"
        maxLength={offered ? 100 : 512}
        list={offered && listId}
        className={fieldStyles.input}
        value={value ?? ''}
        onChange={(event) => onChange(event.target.value)}
      />
      <datalist id={listId}>
        {offered?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  )
}

function ConditionLine({
  space,
  condition,
  onChange,
}: {
  space: Space
  condition: Condition
  onChange: (to: Condition) => void
}) {
  const sources = useSources(space).map(({ id, name }) => ({ value: id, label: name }))
  const choices = (kind: string) => ({ source: sources, file_kind: labelled(fileKinds) })[kind]
  const { kind, value } = condition
  const offered = choices(kind)
  const setValue = (value: string) => onChange({ kind, value })
  return (
    <>
      <Select
        label="What to test"
        value={kind}
        options={labelled(conditionNames)}
        onChange={(kind) => onChange({ kind, value: choices(kind)?.[0]?.value ?? (offered ? '' : value) })}
      />
      {offered ? (
        <Select
          label="Value"
          value={value}
          options={
            offered.some((one) => one.value === value)
              ? offered
              : [{ value, label: 'Choose a folder' }, ...offered]
          }
          onChange={setValue}
        />
      ) : (
        <Words value={value} onChange={setValue} />
      )}
    </>
  )
}

interface ActionProps {
  space: Space
  fields: CustomField[]
  action: Action
  onChange: (to: Action) => void
}

function ActionLine({ space, fields, action, onChange }: ActionProps) {
  const names: Record<string, string[]> = {
    set_correspondent: useNames(space, 'correspondents'),
    set_document_type: useNames(space, 'document-types'),
    add_tag: useNames(space, 'tags'),
  }
  const field = fields.find(({ id }) => id === action.field_id)
  const options = [
    ...labelled({
      set_correspondent: 'Set the correspondent',
      set_document_type: 'Set the type',
      add_tag: 'Add the tag',
      set_date_from_text: 'Take the date from its text',
    }),
    ...fields.map(({ id, name }) => ({ value: id, label: `Set ${name}` })),
  ]
  return (
    <>
      <Select
        label="What to do"
        value={action.field_id ?? action.kind}
        options={options}
        onChange={(chosen) =>
          onChange(
            fields.some(({ id }) => id === chosen)
              ? { kind: 'set_field', field_id: chosen }
              : { kind: chosen as Action['kind'] },
          )
        }
      />
      {names[action.kind] && (
        <Words
          value={action.value}
          offered={names[action.kind]}
          onChange={(value) => onChange({ ...action, value })}
        />
      )}
      {field && (
        <ValueField
          field={field}
          space={space}
          value={{ value: action.value ?? '', currency: action.currency }}
          onChange={(value) => onChange({ ...action, ...value })}
        />
      )}
    </>
  )
}

function Preview({
  space,
  id,
  rule,
  fields,
}: {
  space: Space
  id?: string
  rule: Draft
  fields: CustomField[]
}) {
  const isWhole = rule.conditions.every(({ value }) => value.trim())
  const actions = rule.actions.filter(({ kind, value }) => value?.trim() || kind === 'set_date_from_text')
  const body = { ...rule, name: '', actions }
  const { data, error } = useQuery({
    queryKey: ['filing-preview', space, id, body],
    async queryFn({ signal }) {
      await new Promise((resume) => setTimeout(resume, typingPauseMs)) // the next keystroke cancels it
      return unwrap(
        api.POST('/api/v1/view/filing-rule-previews', {
          params: { query: { space, rule: id } },
          body,
          signal,
        }),
      )
    },
    enabled: isWhole,
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  const found = isWhole && data
  if (error) return <FormError error={error} />
  return (
    <div className={styles.preview}>
      <p role="status">
        {!found && (isWhole ? 'Looking…' : 'Give each condition a value to see what it matches.')}
        {found &&
          `It matches ${formatCount(found.matching, 'document')}${found.partial ? ' of the latest 1,000' : ''}${
            found.matching > 0 ? `, and would change ${found.changing || 'none'}` : ''
          }.`}
      </p>
      {found && found.items.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <ul aria-label="Documents that it matches" tabIndex={0}>
          {found.items.map(({ document: doc, actions, files }) => (
            <li key={doc.id}>
              <Sheet doc={doc} />
              <span>
                {doc.title}{' '}
                <small>
                  {joinFacts(...actions.map((one) => describeAction(one, fields)), files && 'Filed') ||
                    'Stays as it is'}
                </small>
              </span>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
