import { ChevronDown, X } from 'lucide-react'
import { useState } from 'react'
import type { Schemas } from '../../../api/types'
import { Button } from '../../../ui/Button'
import { Dialog } from '../../../ui/Dialog'
import { Field } from '../../../ui/Field'
import { Beside, Form } from '../../../ui/Form'
import { formatPartialDate } from '../../../ui/format'
import { Menu, MenuItem, MenuSection } from '../../../ui/Menu'
import { today } from '../dates'
import styles from '../View.module.css'
import type { PhotoSearch } from './address'

interface Props {
  search: PhotoSearch
  facets?: Schemas['ViewFacets']
  onChange: (change: PhotoSearch) => void
}

const kindNames = { photos: 'Photos', personal_videos: 'Videos' }

function datesName({ from, to }: PhotoSearch): string | undefined {
  const [first, last] = [from, to].map((day) => day && formatPartialDate(day))
  if (from?.endsWith('-01-01') && to === `${from.slice(0, 4)}-12-31`) return from.slice(0, 4)
  if (first && last) return first === last ? first : `${first} to ${last}`
  return first ? `From ${first}` : last && `Until ${last}`
}

const opener = (name: string) => (
  <Button size="small">
    {name} <ChevronDown />
  </Button>
)

/** The filters in force, each of which a press takes off, and then the ways to narrow what they find. */
export function Filters({ search, facets, onChange }: Props) {
  const [askingDates, setAskingDates] = useState(false)
  const { on_day, place, camera, person, tag, kind, favorite } = search
  const inForce: [string | undefined, PhotoSearch][] = [
    [on_day && formatPartialDate(`2000-${on_day}`).replace(' 2000', ''), { on_day: undefined }],
    [datesName(search), { from: undefined, to: undefined }],
    [place, { place: undefined }],
    [person, { person: undefined }],
    [tag, { tag: undefined }],
    [camera, { camera: undefined }],
    [kind && kindNames[kind], { kind: undefined }],
    [favorite && 'Favourites', { favorite: undefined }],
  ]
  const choices = (values: Schemas['ViewFacet'][] = [], change: (name: string) => PhotoSearch) =>
    values.map(({ name, count }) => (
      <MenuItem key={name} textValue={name} onAction={() => onChange(change(name))}>
        {name} <span className={styles.count}>{count.toLocaleString('en-GB')}</span>
      </MenuItem>
    ))
  const menuOf = (name: string, by: 'person' | 'tag' | 'camera', values: Schemas['ViewFacet'][] = []) =>
    values.length > 0 && (
      <Menu trigger={opener(name)} placement="bottom start">
        {choices(values, (value) => ({ [by]: value }))}
      </Menu>
    )
  return (
    <div className={styles.filters}>
      {inForce.map(
        ([name, change]) =>
          name && (
            <Button
              key={Object.keys(change)[0]}
              size="small"
              variant="primary"
              aria-label={`Remove ${name}`}
              onPress={() => onChange(change)}
            >
              {name} <X />
            </Button>
          ),
      )}
      <Menu trigger={opener('Date')} placement="bottom start">
        <MenuItem onAction={() => onChange({ on_day: today().slice(5), from: undefined, to: undefined })}>
          On this day
        </MenuItem>
        <MenuItem onAction={() => setAskingDates(true)}>Between two days…</MenuItem>
        {choices(facets?.years, (year) => ({ from: `${year}-01-01`, to: `${year}-12-31` }))}
      </Menu>
      {Boolean(facets?.towns.length) && (
        <Menu trigger={opener('Place')} placement="bottom start">
          <MenuSection title="Countries">{choices(facets?.countries, (place) => ({ place }))}</MenuSection>
          <MenuSection title="Towns">{choices(facets?.towns, (place) => ({ place }))}</MenuSection>
        </Menu>
      )}
      {menuOf('Person', 'person', facets?.people)}
      {menuOf('Tag', 'tag', facets?.tags)}
      {menuOf('Camera', 'camera', facets?.cameras)}
      <Menu trigger={opener('Kind')} placement="bottom start">
        <MenuItem onAction={() => onChange({ kind: 'photos' })}>{kindNames.photos}</MenuItem>
        <MenuItem onAction={() => onChange({ kind: 'personal_videos' })}>
          {kindNames.personal_videos}
        </MenuItem>
        <MenuItem onAction={() => onChange({ favorite: true })}>Favourites</MenuItem>
      </Menu>
      <Dialog title="Between two days" isOpen={askingDates} onClose={() => setAskingDates(false)}>
        <Form
          action="Search"
          onCancel={() => setAskingDates(false)}
          onSubmit={(value) => {
            setAskingDates(false)
            onChange({ from: value('from') || undefined, to: value('to') || undefined })
          }}
        >
          <Beside>
            <Field label="First day" name="from" type="date" defaultValue={search.from} />
            <Field label="Last day" name="to" type="date" defaultValue={search.to} />
          </Beside>
        </Form>
      </Dialog>
    </div>
  )
}
