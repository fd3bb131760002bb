import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useSearch } from '@tanstack/react-router'
import { ArrowDownUp, FileSearch, Files, Inbox, ListFilter, Search, Trash2, X } from 'lucide-react'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import type { DocumentSearch } from '../../routes/documents'
import { Button, buttonClass, IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { formatCount } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { useShortcuts } from '../../ui/useShortcuts'
import { VirtualGrid } from '../../ui/VirtualGrid'
import { useSpace } from '../photos/useSpace'
import styles from './Documents.module.css'
import { ListMenu } from './ListMenu'
import { type Doc, filterOf, keyOf, repeating, useDocumentOverview } from './queries'
import { formatAtLeast, Rail } from './Rail'
import { Row } from './Row'
import { SelectionBar } from './SelectionBar'
import { optionsOf, sortNames } from './words'

type Sort = keyof typeof sortNames

export function DocumentsPage() {
  const { space } = useSpace()
  const { data, error, refetch } = useDocumentOverview(space)
  useDocumentTitle('Documents')
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return <Cabinet key={space} sort={data.sort} inboxCount={data.inbox_count} />
}

function Cabinet({ sort, inboxCount }: { sort: Sort; inboxCount: number }) {
  const { space, changeable } = useSpace()
  const search = useSearch({ from: '/signed-in/shell/view/documents' })
  const navigate = useNavigate()
  const [isFiltering, setFiltering] = useState(false)
  const filter = filterOf(space, search)
  const set = (change: DocumentSearch, replace = false) =>
    navigate({ to: '/view/documents', search: { ...search, ...change }, replace })

  const list = useInfiniteQuery({
    queryKey: keyOf('list', filter, sort),
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam: cursor, signal }) => {
      const query = { ...filter, sort, cursor, limit: 60 }
      return unwrap(api.GET('/api/v1/view/documents', { params: { query }, ...repeating, signal }))
    },
    getNextPageParam: (page) => page.next_cursor ?? undefined,
    placeholderData: keepPreviousData,
  })
  const facets = useQuery({
    queryKey: keyOf('facets', filter),
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/view/document-facets', { params: { query: filter }, ...repeating, signal })),
    placeholderData: keepPreviousData,
  }).data
  const setSort = useChange(
    (sort: Sort) => unwrap(api.PUT('/api/v1/view/document-sort', { body: { sort } })),
    {
      touches: keyOf('overview'),
    },
  )
  const docs = list.data?.pages.flatMap(({ items }) => items) ?? []
  const selection = useSelection(docs)
  const rail = { search, facets, inboxCount }

  return (
    <div className={styles.cabinet}>
      <nav aria-label="Documents" className={styles.rail}>
        <Rail {...rail} onChange={set} />
      </nav>
      <div className={styles.main}>
        <div className={styles.tools}>
          <SearchBox q={search.q ?? ''} onChange={(q) => set({ q }, Boolean(search.q))} />
          <IconButton
            icon={ListFilter}
            label="Filter"
            className={styles.filter}
            onPress={() => setFiltering(true)}
          />
          <Menu
            trigger={<IconButton icon={ArrowDownUp} label="Sort" />}
            selectionMode="single"
            selectedKeys={[sort]}
          >
            {optionsOf(sortNames).map(({ id, name }) => (
              <MenuItem key={id} id={id} onAction={() => setSort.mutate(id)}>
                {name}
              </MenuItem>
            ))}
          </Menu>
          <ListMenu search={search} isEmpty={docs.length === 0} />
        </div>
        {changeable && inboxCount > 0 && !search.q && search.state !== 'trashed' && (
          <div className={styles.waiting}>
            <Inbox size={22} strokeWidth={1.6} />
            <p>
              <strong>
                {formatAtLeast(inboxCount, inboxCount >= 1000)}{' '}
                {inboxCount === 1 ? 'document waits' : 'documents wait'}
              </strong>{' '}
              to be filed
            </p>
            <Link
              to="/view/documents/inbox"
              search={{ space }}
              className={buttonClass({ variant: 'primary', size: 'small' })}
            >
              Start filing
            </Link>
          </div>
        )}
        <div className={styles.summary}>
          <p role="status">
            {facets && facets.count > 0 && !facets.partial && formatCount(facets.count, 'document')}
            {facets?.partial &&
              `${formatAtLeast(facets.count, true)} documents${search.q && sort !== 'added' ? '. These are the latest added: add a word or a filter to reach the others.' : ''}`}
          </p>
          <Applied search={search} onChange={set} />
        </div>
        <VirtualGrid label="Documents" query={list} shape="row" empty={<Nothing search={search} />}>
          {(doc) => (
            <Row
              doc={doc}
              q={search.q}
              selected={selection.ids.has(doc.id)}
              selecting={selection.docs.length > 0}
              onSelect={(asRange) => selection.toggle(doc, asRange)}
            />
          )}
        </VirtualGrid>
        {selection.docs.length > 0 && (
          <SelectionBar
            docs={selection.docs}
            onSelectAll={selection.docs.length < docs.length ? selection.all : undefined}
            onDone={selection.clear}
          />
        )}
      </div>
      {isFiltering && (
        <Dialog title="Filter" onClose={() => setFiltering(false)}>
          <Rail
            {...rail}
            onChange={(change) => {
              setFiltering(false)
              void set(change)
            }}
          />
        </Dialog>
      )}
    </div>
  )
}

/** Only what is in the list counts as selected, so nothing out of sight is changed. */
function useSelection(listed: Doc[]) {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set())
  const last = useRef<string>(undefined)
  const clear = () => setIds(new Set())
  useShortcuts({ Escape: ids.size > 0 ? clear : undefined })
  return {
    ids,
    docs: listed.filter(({ id }) => ids.has(id)),
    clear,
    all: () => setIds(new Set(listed.map(({ id }) => id))),
    toggle(doc: Doc, asRange: boolean) {
      const to = listed.indexOf(doc)
      const from = asRange ? listed.findIndex(({ id }) => id === last.current) : -1
      const next = new Set(ids)
      if (from >= 0)
        for (const { id } of listed.slice(Math.min(from, to), Math.max(from, to) + 1)) next.add(id)
      else if (!next.delete(doc.id)) next.add(doc.id)
      last.current = doc.id
      setIds(next)
    },
  }
}

const typingPauseMs = 200

function SearchBox({ q, onChange }: { q: string; onChange: (q: string) => void }) {
  // What has been typed and is not yet in the address.
  const [typed, setTyped] = useState<string>()
  const send = useEffectEvent(onChange)
  if (typed === q) setTyped(undefined)
  useEffect(() => {
    if (typed === undefined) return
    const timer = setTimeout(() => send(typed), typingPauseMs)
    return () => clearTimeout(timer)
  }, [typed])
  return (
    <label className={styles.search}>
      <Search size={19} />
      <input
        type="search"
        aria-label="Search documents"
        placeholder="Find any word"
        maxLength={500}
        value={typed ?? q}
        onChange={(event) => setTyped(event.target.value)}
      />
    </label>
  )
}

/** Each filter that is on, as a button that takes it off. */
function Applied({
  search,
  onChange,
}: {
  search: DocumentSearch
  onChange: (change: DocumentSearch) => void
}) {
  const tags = search.tags?.split('\n') ?? []
  const applied: [string | undefined, DocumentSearch][] = [
    [search.state && { inbox: 'Inbox', trashed: 'Trash' }[search.state], { state: undefined }],
    [search.view && 'Saved view', { view: undefined }],
    [search.correspondent, { correspondent: undefined }],
    [search.type, { type: undefined }],
    [search.year, { year: undefined }],
    ...tags.map((tag): [string, DocumentSearch] => [
      tag,
      { tags: tags.filter((one) => one !== tag).join('\n') },
    ]),
  ]
  return applied.map(
    ([name, without]) =>
      name && (
        <Button
          key={Object.keys(without) + name}
          size="small"
          icon={X}
          aria-label={`Remove the filter ${name}`}
          onPress={() => onChange(without)}
        >
          {name}
        </Button>
      ),
  )
}

function Nothing({
  search: { q, state, view, correspondent, type, tags, year },
}: {
  search: DocumentSearch
}) {
  const { space } = useSpace()
  if (q || view || correspondent || type || tags || year) {
    return (
      <EmptyState icon={FileSearch} title="No document matches">
        {q ? 'Every word must be there, in the text or in the details. Try fewer.' : 'Try fewer filters.'}
      </EmptyState>
    )
  }
  if (state === 'trashed') return <EmptyState icon={Trash2} title="No documents in the Trash" />
  if (state === 'inbox') return <EmptyState icon={Inbox} title="All is filed" />
  return (
    <EmptyState icon={Files} title="No documents yet">
      {space === 'mine'
        ? 'Drop scans, PDFs or office files here, or link your scanner’s folder under Folders. Every word in them becomes searchable, and the files are never altered.'
        : 'Documents that members send to the Shared Library appear here, with their details.'}
    </EmptyState>
  )
}
