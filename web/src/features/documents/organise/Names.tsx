import { useQuery } from '@tanstack/react-query'
import { FileType, Tags, Users } from 'lucide-react'
import { type CSSProperties, useState } from 'react'
import { api, unwrap } from '../../../api/client'
import type { Schemas } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import { Button } from '../../../ui/Button'
import { Confirm } from '../../../ui/Confirm'
import { Dialog } from '../../../ui/Dialog'
import { Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'
import { formatCount, formatList } from '../../../ui/format'
import { Dot } from '../parts'
import { inSpace, type NameList, namesQuery, type Space, touches } from '../queries'
import { Listing } from './Listing'
import styles from './Organise.module.css'

type Name = Schemas['DocumentName']

const lists = {
  tags: { word: 'tag', icon: Tags, about: 'A document can have many tags. Your photos use the same ones.' },
  correspondents: { word: 'correspondent', icon: Users, about: 'Whom a document is from, or to.' },
  'document-types': {
    word: 'type',
    icon: FileType,
    about: 'What a document is: a bill, a contract, a payslip.',
  },
}

const colors = {
  None: '',
  Red: '#d9534a',
  Orange: '#e08a3c',
  Yellow: '#d6b12f',
  Green: '#55a469',
  Teal: '#35a3a0',
  Blue: '#4b8bdb',
  Violet: '#8d6fd8',
  Pink: '#d56aa4',
}

const bearers = ({ documents = 0, photos = 0 }: Name) =>
  formatList([
    formatCount(documents, 'document'),
    ...(photos > 0 ? [formatCount(photos, 'photo or video', 'photos or videos')] : []),
  ])

export function Names({ space, list }: { space: Space; list: NameList }) {
  const [open, setOpen] = useState<{ name?: Name; deleting?: boolean }>()
  const close = () => setOpen(undefined)
  const { word } = lists[list]
  const chosen = open?.name
  const params = { query: { space, name: chosen?.name ?? '' } }
  const save = useChange(
    async (body: Schemas['DocumentNameChange']) => {
      if (chosen) await unwrap(api.PATCH(`/api/v1/view/${list}`, { params, body }))
      else await unwrap(api.POST(`/api/v1/view/${list}`, { ...inSpace(space), body }))
    },
    { touches, inForm: true },
  )
  const edit = (name?: Name) => {
    save.reset()
    setOpen({ name })
  }
  return (
    <>
      <Listing query={useQuery(namesQuery(space, list, true))} {...lists[list]} tiled onNew={() => edit()}>
        {(name) => (
          <li key={name.name}>
            <button type="button" className={styles.tile} onClick={() => edit(name)}>
              {list !== 'document-types' && <Dot color={name.color} />}
              <span dir="auto">
                {name.name} <small>{bearers(name)}</small>
              </span>
            </button>
          </li>
        )}
      </Listing>
      {open && !open.deleting && (
        <Dialog title={chosen ? `Edit ${word}` : `New ${word}`} onClose={close}>
          <Form
            action="Save"
            change={save}
            onCancel={close}
            onSubmit={(value) => save.submit({ name: value('name'), color: value('color') }, close)}
            extra={
              chosen && (
                <Button variant="ghost" onPress={() => setOpen({ name: chosen, deleting: true })}>
                  Delete…
                </Button>
              )
            }
          >
            <Field
              label="Name"
              name="name"
              defaultValue={chosen?.name}
              maxLength={100}
              isRequired
              autoFocus
            />
            {list !== 'document-types' && <Swatches color={chosen?.color ?? ''} />}
          </Form>
        </Dialog>
      )}
      {chosen && open.deleting && (
        <Confirm
          title={`Delete ${chosen.name}?`}
          action="Delete"
          touches={touches}
          send={() => unwrap(api.DELETE(`/api/v1/view/${list}`, { params }))}
          onClose={close}
        >
          <p>
            The {word} is taken off {bearers(chosen)}, and out of any rule that sets it. No file is deleted.
          </p>
        </Confirm>
      )}
    </>
  )
}

function Swatches({ color }: { color: string }) {
  const offered = Object.values(colors).includes(color) ? colors : { ...colors, 'Its own': color }
  return (
    <fieldset className={styles.swatches}>
      <legend>Colour</legend>
      {Object.entries(offered).map(([name, value]) => (
        <input
          key={name}
          type="radio"
          name="color"
          value={value}
          aria-label={name}
          title={name}
          defaultChecked={value === color}
          style={{ '--color': value || undefined } as CSSProperties}
        />
      ))}
    </fieldset>
  )
}
