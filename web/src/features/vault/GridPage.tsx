import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useSearch } from '@tanstack/react-router'
import { ArrowDownUp, KeyRound, SearchX } from 'lucide-react'
import { use, useDeferredValue } from 'react'
import { Input } from 'react-aria-components'
import { useSession } from '../../api/useSession'
import { WorkCard } from '../../catalog/Cards'
import { frameFor } from '../../catalog/Cover'
import { Button, buttonClass } from '../../ui/Button'
import { Chips } from '../../ui/Chips'
import { classes } from '../../ui/classes'
import fieldStyles from '../../ui/Field.module.css'
import { Menu, MenuItem } from '../../ui/Menu'
import { Loading } from '../../ui/Spinner'
import { EmptyState } from '../../ui/States'
import { VirtualGrid } from '../../ui/VirtualGrid'
import type { VaultSearch } from './address'
import { NameFilter } from './NameFilter'
import { overviewQuery, titlesQuery } from './queries'
import styles from './Vault.module.css'
import { SearchText, VaultPage } from './VaultFrame'

const sorts = [
  { id: undefined, name: 'Recently added' },
  { id: 'title', name: 'Title' },
  { id: 'year', name: 'Newest' },
  { id: 'played', name: 'Recently played' },
] as const

export function GridPage() {
  const search = useSearch({ from: '/signed-in/shell/vault/' })
  const navigate = useNavigate()
  const change = (changes: VaultSearch) =>
    navigate({ to: '/vault', search: { ...search, ...changes }, replace: true })
  const [text, setText] = use(SearchText)
  const q = useDeferredValue(text.trim()) || undefined
  const overview = useQuery(overviewQuery).data
  const titles = useInfiniteQuery({
    ...titlesQuery({ ...search, sort: search.sort ?? 'added', q }),
    placeholderData: keepPreviousData,
  })
  const frame = frameFor(titles.data?.pages[0]?.items.map(({ type }) => type) ?? [])
  const libraries = overview?.libraries ?? []

  if (overview && libraries.every((library) => library.title_count === 0)) {
    return <VaultPage>{overview.working ? <Loading /> : <NothingYet />}</VaultPage>
  }
  const unmatched = libraries.reduce((sum, library) => sum + library.unmatched_count, 0)
  const sort = sorts.find(({ id }) => id === search.sort) ?? sorts[0]
  const clear = () => {
    setText('')
    void navigate({ to: '/vault', replace: true })
  }
  return (
    <VaultPage>
      {libraries.length > 1 && (
        <Chips
          label="Library"
          options={[{ id: 'all', name: 'Everything' }, ...libraries]}
          selected={[search.library ?? 'all']}
          onChange={([id]) => change({ library: id === 'all' ? undefined : id })}
        />
      )}
      <div className={styles.filters}>
        <Input
          type="search"
          aria-label="Search the Vault"
          placeholder="Search the Vault"
          autoComplete="off"
          maxLength={200}
          className={classes(fieldStyles.input, styles.search)}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <NameFilter
          of="performers"
          chosen={search.performer}
          onChange={(performer) => change({ performer })}
        />
        <NameFilter of="studios" chosen={search.studio} onChange={(studio) => change({ studio })} />
        <NameFilter of="tags" chosen={search.tag} onChange={(tag) => change({ tag })} />
        <Toggle isOn={search.listed} onChange={(listed) => change({ listed })}>
          My list
        </Toggle>
        {(unmatched > 0 || search.unmatched) && (
          <Toggle isOn={search.unmatched} onChange={(on) => change({ unmatched: on })}>
            {`Unmatched · ${unmatched}`}
          </Toggle>
        )}
        <Menu
          selectionMode="single"
          selectedKeys={[sort.name]}
          trigger={
            <Button size="small" icon={ArrowDownUp} aria-label={`Sort: ${sort.name}`}>
              {sort.name}
            </Button>
          }
        >
          {sorts.map(({ id, name }) => (
            <MenuItem key={name} id={name} onAction={() => change({ sort: id })}>
              {name}
            </MenuItem>
          ))}
        </Menu>
      </div>
      <VirtualGrid
        label="Titles"
        query={titles}
        shape={frame}
        empty={
          <EmptyState
            icon={SearchX}
            title="Nothing fits"
            action={<Button onPress={clear}>Show everything</Button>}
          >
            No title in the Vault has all of that.
          </EmptyState>
        }
      >
        {(work) => <WorkCard work={work} frame={frame} />}
      </VirtualGrid>
    </VaultPage>
  )
}

function Toggle(props: { isOn?: true; onChange: (isOn?: true) => void; children: string }) {
  const { isOn, onChange, children } = props
  return (
    <Button
      size="small"
      variant={isOn ? 'primary' : 'secondary'}
      aria-pressed={Boolean(isOn)}
      onPress={() => onChange(isOn ? undefined : true)}
    >
      {children}
    </Button>
  )
}

function NothingYet() {
  const { isAdministrator } = useSession()
  return (
    <EmptyState
      icon={KeyRound}
      title="The Vault is empty"
      action={
        isAdministrator && (
          <Link to="/vault/manage" className={buttonClass({ variant: 'primary' })}>
            Choose a folder
          </Link>
        )
      }
    >
      What is kept here appears nowhere else in Alcove, and only while you have it unlocked.
    </EmptyState>
  )
}
