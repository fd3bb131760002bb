import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { formatAgo, formatCount } from '../../ui/format'
import { Fold, Note, Stack } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Switch } from '../../ui/Switch'
import { byId, keyOf, type Space, touches, whileBusyMs } from '../family/queries'
import { useMayChange } from '../family/useOverview'
import styles from './Declutter.module.css'

export function Tidy({ source, space = 'mine' }: { source: Schemas['ViewSource']; space?: Space }) {
  const [isOpen, setIsOpen] = useState(false)
  if (!useMayChange(space) || !source.managed) return null
  return (
    <>
      <Button size="small" onPress={() => setIsOpen(true)}>
        Tidy this folder…
      </Button>
      {isOpen && (
        <Dialog title={`Tidy ${source.name}`} onClose={() => setIsOpen(false)}>
          <Plan id={source.id} />
        </Dialog>
      )}
    </>
  )
}

function Plan({ id }: { id: string }) {
  const { data, error, refetch } = useQuery({
    queryKey: keyOf('tidy', id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/sources/{id}/tidy', { ...byId(id), signal })),
    staleTime: 0,
    refetchInterval: ({ state }) => state.data?.last?.state === 'running' && whileBusyMs,
  })
  const start = useChange(() => unwrap(api.POST('/api/v1/view/sources/{id}/tidy', byId(id))), { touches })
  const schedule = useChange(
    (nightly: boolean) =>
      unwrap(api.PUT('/api/v1/view/sources/{id}/tidy-schedule', { ...byId(id), body: { nightly } })),
    { touches },
  )
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const { move_count, examples, last } = data
  return (
    <Stack>
      <p role="status">
        {move_count > 0
          ? `${formatCount(move_count, 'item')} will be filed by the day taken. Nothing is overwritten: a name that is taken gets a number.`
          : 'Everything is filed by the day on which it was taken.'}
      </p>
      {move_count > 0 && (
        <Fold title={move_count > examples.length ? `The first ${examples.length} moves` : 'The moves'}>
          <ul className={styles.lines}>
            {examples.map(({ from, to }) => (
              <li key={from}>
                {from} → {to}
              </li>
            ))}
          </ul>
        </Fold>
      )}
      {last?.state === 'running' && (
        <Note>
          Tidying{last.planned_count > 0 && `: ${last.moved_count} of ${last.planned_count}`}. It carries on
          if you close this.
        </Note>
      )}
      {last && last.state !== 'running' && (
        <Note warning={last.state === 'failed'}>
          Last tidied {formatAgo(last.started_at)}: {formatCount(last.moved_count, 'item')} moved.
          {last.failed_count > 0 && ` ${last.failed_count} had changed or could not be renamed, and stayed.`}
        </Note>
      )}
      <Switch
        isSelected={schedule.isPending ? schedule.variables : data.nightly}
        onChange={(isOn) => schedule.mutate(isOn)}
        hint="At about three, by the server’s clock."
      >
        Tidy every night
      </Switch>
      {move_count > 0 && (
        <DialogActions>
          <Button
            variant="primary"
            isPending={start.isPending || last?.state === 'running'}
            onPress={() => start.mutate()}
          >
            Tidy now
          </Button>
        </DialogActions>
      )}
    </Stack>
  )
}
