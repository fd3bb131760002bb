import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'

export type Backup = Schemas['StoredBackup']
export type Destination = Schemas['BackupDestination']
export type Settings = Schemas['BackupSettings']

export const backupsKey = ['backups']

export const isWorking = ({ backup, trial }: Settings) => backup.state !== 'idle' || trial.state !== 'idle'

export const overviewQuery = queryOptions({
  queryKey: [...backupsKey, 'overview'],
  async queryFn({ signal }) {
    // The settings come first, so that the list is never older than the word that a backup has ended.
    const settings = await unwrap(api.GET('/api/v1/backup-settings', { signal }))
    const [backups, destinations, restores] = await Promise.all([
      unwrap(api.GET('/api/v1/backups', { signal })),
      unwrap(api.GET('/api/v1/backup-destinations', { signal })),
      unwrap(api.GET('/api/v1/restores', { signal })),
    ])
    return { settings, backups: backups.items, destinations: destinations.items, restore: restores.items[0] }
  },
  staleTime: 0,
  refetchInterval: ({ state }) => (state.data && isWorking(state.data.settings) ? 1000 : 15_000),
})

export function useBackupChange<Input = void, Result = unknown>(
  send: (input: Input) => Promise<Result>,
  { inForm = false } = {},
) {
  return useChange(send, { touches: backupsKey, inForm })
}
