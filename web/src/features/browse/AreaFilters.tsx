import { useQuery } from '@tanstack/react-query'
import { ArrowDownUp, ChevronDown, X } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { WorkType } from '../../api/types'
import { Button, IconButton } from '../../ui/Button'
import { Menu, MenuItem, MenuSection } from '../../ui/Menu'
import styles from './AreaPage.module.css'
import { type AreaSearch, sorts, states } from './areaSearch'

export const noFilters: AreaSearch = { genre: undefined, decade: undefined, state: undefined }

interface Props {
  scope: { type: WorkType[]; library: string | undefined }
  search: AreaSearch
  onChange: (changes: AreaSearch) => void
}

export function AreaFilters({ scope, search, onChange }: Props) {
  const { data: present } = useQuery({
    queryKey: keys.filters(scope),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/filters', { params: { query: scope }, signal })),
  })
  const sort = sorts.find(({ id }) => id === search.sort) ?? sorts[0]

  return (
    <>
      <Menu
        trigger={
          <Button size="small" icon={ArrowDownUp} aria-label={`Sort: ${sort.name}`}>
            {sort.name}
          </Button>
        }
      >
        <MenuSection title="Sort by" selectionMode="single" selectedKeys={[sort.id]}>
          {sorts.map(({ id, name }) => (
            <MenuItem key={id} id={id} onAction={() => onChange({ sort: id, reverse: undefined })}>
              {name}
            </MenuItem>
          ))}
        </MenuSection>
        <MenuSection
          title="Order"
          selectionMode="single"
          selectedKeys={[search.reverse ? 'reversed' : 'natural']}
        >
          <MenuItem id="natural" onAction={() => onChange({ reverse: undefined })}>
            {sort.natural}
          </MenuItem>
          <MenuItem id="reversed" onAction={() => onChange({ reverse: true })}>
            {sort.reversed}
          </MenuItem>
        </MenuSection>
      </Menu>
      <Filter
        label="Genre"
        value={search.genre}
        choices={present?.genres ?? []}
        nameOf={String}
        onChange={(genre) => onChange({ genre })}
      />
      <Filter
        label="Decade"
        value={search.decade}
        choices={present?.decades ?? []}
        nameOf={(decade) => `${decade}s`}
        onChange={(decade) => onChange({ decade })}
      />
      <Filter
        label="Progress"
        value={search.state}
        choices={states.map(({ id }) => id)}
        nameOf={(state) => states.find(({ id }) => id === state)?.name ?? state}
        onChange={(state) => onChange({ state })}
      />
      {(search.genre || search.decade || search.state) && (
        <IconButton icon={X} label="Clear filters" size="small" onPress={() => onChange(noFilters)} />
      )}
    </>
  )
}

interface FilterProps<T> {
  label: string
  value: T | undefined
  choices: T[]
  nameOf: (choice: T) => string
  onChange: (value: T | undefined) => void
}

function Filter<T extends string | number>({ label, value, choices, nameOf, onChange }: FilterProps<T>) {
  if (choices.length === 0 && value === undefined) return null
  const chosen = value === undefined ? undefined : nameOf(value)
  return (
    <Menu
      selectionMode="single"
      selectedKeys={[chosen ? `choice:${value}` : 'any']}
      trigger={
        <Button
          size="small"
          variant={chosen ? 'primary' : 'secondary'}
          aria-label={chosen && `${label}: ${chosen}`}
        >
          {chosen ?? label}
          <ChevronDown className={styles.chevron} />
        </Button>
      }
    >
      <MenuItem id="any" onAction={() => onChange(undefined)}>
        Any
      </MenuItem>
      {choices.map((choice) => (
        <MenuItem key={choice} id={`choice:${choice}`} onAction={() => onChange(choice)}>
          {nameOf(choice)}
        </MenuItem>
      ))}
    </Menu>
  )
}
