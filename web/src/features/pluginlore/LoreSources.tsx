import { useQuery, useQueryClient } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { BookMarked, RefreshCw, Trash2, TriangleAlert } from 'lucide-react'
import { useEffect, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { buttonClass, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { Remark } from '../../ui/Entries'
import { ChoiceField, Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatCount, formatDate, joinFacts } from '../../ui/format'
import { Actions } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useApproval } from '../approvals/useApproval'
import { Row, Rows } from '../upkeep/Rows'

const pollMs = 1000

/** The sources that an administrator has approved for one Universe's lore. */
export function LoreSources({ universeId: id, onClose }: { universeId: string; onClose: () => void }) {
  const client = useQueryClient()
  const { data, error, refetch } = useQuery({
    queryKey: ['catalog', 'lore-sources', id],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/universes/{id}/lore-sources', { params: { path: { id } }, signal })),
    staleTime: 0,
    refetchInterval: ({ state }) => (state.data?.items.some(({ reading }) => reading) ? pollMs : false),
  })
  const lastRead = data?.items.map(({ refreshed_at }) => refreshed_at).join()
  useEffect(() => {
    if (lastRead) void client.invalidateQueries({ queryKey: keys.universe(id) })
  }, [client, id, lastRead])

  return (
    <Dialog title="Lore from elsewhere" wide onClose={onClose}>
      <Remark>
        A source adds characters, places and more, each labelled with where it came from. It moves no title,
        and its spoilers are hidden like any others.
      </Remark>
      {!data && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
      {data && data.items.length > 0 && (
        <Rows label="Sources">
          {data.items.map((source) => (
            <Source key={source.id} source={source} />
          ))}
        </Rows>
      )}
      {data && <AddSource key={data.items.length} universeId={id} plugins={data.plugins} />}
    </Dialog>
  )
}

function Source({ source }: { source: Schemas['LoreSource'] }) {
  const { id, address, reading, problem, refreshed_at: refreshed } = source
  const path = { params: { path: { id } } }
  const refresh = useChange(() => unwrap(api.POST('/api/v1/lore-sources/{id}/refresh', path)))
  const [removing, setRemoving] = useState(false)
  const name = source.name || address
  const failed = !reading && problem
  return (
    <Row
      icon={failed ? TriangleAlert : BookMarked}
      tone={failed ? 'bad' : undefined}
      aside={
        <Actions>
          <IconButton
            icon={RefreshCw}
            size="small"
            label={`Read ${name} again`}
            isDisabled={!source.plugin_id}
            isPending={reading || refresh.isPending}
            onPress={() => refresh.mutate()}
          />
          <IconButton icon={Trash2} size="small" label={`Remove ${name}`} onPress={() => setRemoving(true)} />
        </Actions>
      }
    >
      <h3>{name}</h3>
      <span role="status">
        {reading
          ? 'Reading…'
          : problem ||
            (refreshed && `${formatCount(source.entity_count, 'name')}, read on ${formatDate(refreshed)}`)}
      </span>
      <small>{joinFacts(source.name && address, source.plugin_name)}</small>
      {removing && (
        <Confirm
          title="Remove this source?"
          action="Remove"
          send={() => unwrap(api.DELETE('/api/v1/lore-sources/{id}', path))}
          onClose={() => setRemoving(false)}
        >
          <Remark>All that it added to this Universe goes, for everyone. No title is touched.</Remark>
        </Confirm>
      )}
    </Row>
  )
}

function AddSource({ universeId: id, plugins }: { universeId: string; plugins: Schemas['LorePlugin'][] }) {
  const [chosen, setChosen] = useState<string>()
  const plugin = plugins.find((one) => one.id === chosen) ?? plugins[0]
  const { approving, question } = useApproval()
  const add = useChange(
    (body: { plugin_id: string; address: string }) =>
      approving((approval) =>
        unwrap(
          api.POST('/api/v1/universes/{id}/lore-sources', {
            params: { path: { id } },
            body: { ...body, approval },
          }),
        ),
      ),
    { inForm: true },
  )
  if (!plugin) {
    return (
      <>
        <Remark>No plugin for lore is switched on. Wiki lore comes with Alcove.</Remark>
        <DialogActions>
          <Link to="/settings/plugins" className={buttonClass({ variant: 'primary' })}>
            Go to Plugins
          </Link>
        </DialogActions>
      </>
    )
  }
  return (
    <>
      <Form
        action="Add source"
        change={add}
        onSubmit={(value) => add.mutate({ plugin_id: plugin.id, address: value('address') })}
      >
        {plugins.length > 1 && (
          <ChoiceField label="Plugin" value={plugin.id} options={plugins} onChange={setChosen} />
        )}
        <Field label="Address" name="address" type="url" isRequired maxLength={500} hint={plugin.hint} />
      </Form>
      {question}
    </>
  )
}
