import { useQuery, useQueryClient } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import type { Entity, Schemas } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import { useSession } from '../../../api/useSession'
import { Button } from '../../../ui/Button'
import { Dialog } from '../../../ui/Dialog'
import { Remark } from '../../../ui/Entries'
import { ChoiceField, Field, FormError } from '../../../ui/Field'
import { Beside, Form } from '../../../ui/Form'
import { Loading } from '../../../ui/Spinner'
import { useAnnounce } from '../../../ui/Toasts'
import { graphQuery, wholeGraphQuery } from '../queries'
import { entityNames, entityTypes, sourceNames } from '../words'
import type { World } from '../world'
import { appearanceDraft, appearanceWords, numberIn, relationDraft } from './draft'
import { AppearanceRows, RelationRows } from './Rows'

type Words = Schemas['EntityWords']

/** A button for curators, and nothing for anyone else. */
export function AddEntity({
  world,
  type,
  children,
}: {
  world: World
  type: Entity['type']
  children: string
}) {
  const { mayCurate } = useSession()
  const [open, setOpen] = useState(false)
  if (!mayCurate) return null
  const close = () => setOpen(false)
  const appearances = world.works.slice(0, 1).map(({ id }) => ({ work_id: id }))
  return (
    <>
      <Button size="small" icon={Plus} onPress={() => setOpen(true)}>
        {children}
      </Button>
      {open && (
        <Dialog title="Add to this Universe" wide onClose={close}>
          <EntityForm world={world} words={{ type, name: '', appearances, relations: [] }} onClose={close} />
        </Dialog>
      )}
    </>
  )
}

export function EditEntity({
  world,
  entity,
  onClose,
}: {
  world: World
  entity: Entity
  onClose: () => void
}) {
  const { id } = entity
  const { data, error } = useQuery({
    queryKey: keys.entityWords(id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/entities/{id}', { params: { path: { id } }, signal })),
    // Saving replaces everything, so the form never starts from an old copy.
    gcTime: 0,
  })
  return (
    <Dialog title={`Edit ${entity.name}`} wide onClose={onClose}>
      {!data && (error ? <FormError error={error} /> : <Loading />)}
      {data && <EntityForm world={world} entity={entity} words={data} onClose={onClose} />}
    </Dialog>
  )
}

interface FormProps {
  world: World
  entity?: Entity
  words: Words
  onClose: () => void
}

function EntityForm({ world, entity, words, onClose }: FormProps) {
  const client = useQueryClient()
  const announce = useAnnounce()
  const [type, setType] = useState(words.type)
  const [appearances, setAppearances] = useState(() => words.appearances.map(appearanceDraft))
  const [relations, setRelations] = useState(() => words.relations.map(relationDraft))
  const unmet = useQuery(wholeGraphQuery(world.id)).data?.entities.filter(({ id }) => !world.find(id)) ?? []
  // Those who have been met come first, so that a new relationship does not open on a spoiler.
  const others = [...world.entities, ...unmet].filter(
    ({ id, source }) => id !== entity?.id && source !== 'plugin',
  )
  // An entity from elsewhere keeps its source's words, under those given here.
  const beneath = entity?.source === 'person' ? undefined : entity

  const change = useChange(
    async (body: Words) => {
      const saved = await unwrap(
        entity
          ? api.PUT('/api/v1/entities/{id}', { params: { path: { id: entity.id } }, body })
          : api.POST('/api/v1/entities', { body }),
      )
      const graph = await client.fetchQuery(graphQuery(world.id)).catch(() => undefined)
      const isHidden = graph && !graph.entities.some(({ id }) => id === saved.id)
      announce(isHidden ? 'Saved. It is hidden until you reach it, or switch off Hide spoilers.' : 'Saved.')
      onClose()
    },
    { inForm: true },
  )
  const submit = (value: (name: string) => string) =>
    change.mutate({
      type,
      name: value('name'),
      description: value('description'),
      when: value('when'),
      order: numberIn(value('order')),
      appearances: appearances.map(appearanceWords),
      relations: relations.map((relation) => relation.words),
    })

  return (
    <Form action="Save" change={change} onCancel={onClose} onSubmit={submit}>
      {beneath && (
        <Remark>
          {sourceNames[beneath.source]}. A name or description given here is shown in place of the original;
          appearances and relationships are added to its own.
        </Remark>
      )}
      <Beside>
        <Field
          label="Name"
          name="name"
          isRequired={!beneath}
          maxLength={200}
          defaultValue={words.name}
          placeholder={beneath?.name}
          autoFocus
        />
        {!beneath && (
          <ChoiceField
            label="Type"
            value={type}
            options={entityTypes.map((id) => ({ id, name: entityNames[id].one }))}
            onChange={setType}
          />
        )}
      </Beside>
      <Field
        label="Description"
        name="description"
        rows={3}
        maxLength={5000}
        defaultValue={words.description}
        placeholder={beneath?.description}
      />
      {!beneath && type === 'event' && (
        <Beside>
          <Field
            label="When"
            name="when"
            hint="In the story’s own words."
            maxLength={200}
            defaultValue={words.when}
          />
          <Field
            label="Place on the timeline"
            name="order"
            hint="Lower numbers come first."
            inputMode="decimal"
            pattern="-?\d+(\.\d+)?"
            defaultValue={String(words.order ?? '')}
          />
        </Beside>
      )}
      <AppearanceRows
        works={world.works}
        isPlayed={type === 'character'}
        rows={appearances}
        onChange={setAppearances}
      />
      <RelationRows works={world.works} others={others} rows={relations} onChange={setRelations} />
    </Form>
  )
}
