import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { BookmarkPlus, BookmarkX, Download, Ellipsis, Pencil } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import type { DocumentSearch } from '../../routes/documents'
import { draftOf, type Rule, ruleOf } from '../../rules/draft'
import { RuleBuilder } from '../../rules/RuleBuilder'
import { IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { Field, FormError } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Menu, MenuItem } from '../../ui/Menu'
import { Loading } from '../../ui/Spinner'
import { useSpace } from '../photos/useSpace'
import { byId, exportUrl, filterOf, inSpace, keyOf, savedViewsQuery, touches } from './queries'

/** The rule that picks what a search shows. */
function ruleFor({ q, state, correspondent, type, tags, year }: DocumentSearch): Rule {
  const conditions: Schemas['RuleCondition'][] = []
  if (q) conditions.push({ field: 'text_contains', op: 'contains', value: q })
  if (state === 'inbox') conditions.push({ field: 'filing_state', op: 'eq', value: state })
  if (correspondent) conditions.push({ field: 'correspondent', op: 'eq', value: correspondent })
  if (type) conditions.push({ field: 'document_type', op: 'eq', value: type })
  if (year)
    conditions.push({ field: 'document_date', op: 'between', values: [`${year}-01-01`, `${year}-12-31`] })
  for (const value of tags?.split('\n') ?? []) conditions.push({ field: 'tags', op: 'eq', value })
  if (conditions.length === 0) conditions.push({ field: 'text_contains', op: 'contains' })
  return { version: 1, groups: [{ match_mode: 'all', conditions }] }
}

/** What can be done with the list as a whole. */
export function ListMenu({ search, isEmpty }: { search: DocumentSearch; isEmpty: boolean }) {
  const { space } = useSpace()
  const navigate = useNavigate()
  const [open, setOpen] = useState<'edit' | 'delete'>()
  const view = useQuery(savedViewsQuery(space)).data?.find(({ id }) => id === search.view)
  const close = () => setOpen(undefined)
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="More for this list" />}>
        <MenuItem icon={view ? Pencil : BookmarkPlus} onAction={() => setOpen('edit')}>
          {view ? 'Edit this view' : 'Save as a view'}
        </MenuItem>
        {view && (
          <MenuItem icon={BookmarkX} onAction={() => setOpen('delete')}>
            Delete this view
          </MenuItem>
        )}
        <MenuItem icon={Download} isDisabled={isEmpty} href={exportUrl(filterOf(space, search))} download>
          Export all of these
        </MenuItem>
      </Menu>
      {open === 'edit' && <ViewDialog view={view} rule={view?.rule ?? ruleFor(search)} onClose={close} />}
      {open === 'delete' && view && (
        <Confirm
          title={`Delete ${view.name}?`}
          action="Delete"
          touches={keyOf('saved-views')}
          onClose={close}
          send={async () => {
            await unwrap(api.DELETE('/api/v1/view/saved-views/{id}', byId(view.id)))
            await navigate({ to: '/view/documents', replace: true })
          }}
        >
          <p>Only the view goes. Its documents stay as they are.</p>
        </Confirm>
      )}
    </>
  )
}

function ViewDialog({
  view,
  rule,
  onClose,
}: {
  view?: Schemas['SavedView']
  rule: Rule
  onClose: () => void
}) {
  const { space } = useSpace()
  const navigate = useNavigate()
  const [groups, setGroups] = useState(() => draftOf(rule))
  const fields = useQuery({
    queryKey: keyOf('view-fields', space),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/saved-view-fields', { ...inSpace(space), signal })),
    placeholderData: keepPreviousData,
  })
  const save = useChange(
    async (name: string) => {
      const rule = ruleOf(groups)
      if (!rule) throw new Error('Give each condition a value, or remove it.')
      const body = { name, rule }
      if (!view) return (await unwrap(api.POST('/api/v1/view/saved-views', { ...inSpace(space), body }))).id
      await unwrap(api.PUT('/api/v1/view/saved-views/{id}', { ...byId(view.id), body }))
      return view.id
    },
    { touches, inForm: true },
  )
  return (
    <Dialog title={view ? 'Edit view' : 'Save as a view'} wide onClose={onClose}>
      <Form
        action="Save"
        change={save}
        onCancel={onClose}
        onSubmit={(value) =>
          save.submit(value('name'), (view) => {
            onClose()
            void navigate({ to: '/view/documents', search: { view } })
          })
        }
      >
        <Field label="Name" name="name" defaultValue={view?.name} maxLength={100} isRequired autoFocus />
        {fields.data && <RuleBuilder fields={fields.data.items} groups={groups} onChange={setGroups} />}
        {fields.isPending && <Loading />}
        <FormError error={fields.error} />
      </Form>
    </Dialog>
  )
}
