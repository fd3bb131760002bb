import { useQuery } from '@tanstack/react-query'
import { useSearch } from '@tanstack/react-router'
import { api, unwrap } from '../../api/client'
import { errorMessage, hasStatus } from '../../api/errors'
import { serverUrl } from '../../api/urls'
import { buttonClass } from '../../ui/Button'
import { formatCount, formatList } from '../../ui/format'
import { ProgressBar } from '../../ui/ProgressBar'
import { Welcome } from '../../ui/Welcome'
import styles from './Backups.module.css'

/** Follows a restore through the moment in which the server reopens. */
export function RestoringPage() {
  const ticket = useSearch({ strict: false, select: (search) => search.ticket })
  const { data, error } = useQuery({
    queryKey: ['restore-progress', ticket],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/restore-progress', { params: { query: { ticket } }, signal })),
    refetchInterval: ({ state }) =>
      hasStatus(state.error, 404) || (state.data && state.data.state !== 'restoring') ? false : 700,
    retry: false,
  })
  const onward = (words: string, path = '.') => (
    <a href={serverUrl(path)} className={buttonClass({ variant: 'primary', size: 'large' })}>
      {words}
    </a>
  )

  if (data?.state === 'failed') {
    return (
      <Welcome title="Not restored: all is as it was" lead={data.error}>
        {onward('Go back', 'settings/backups')}
      </Welcome>
    )
  }
  if (data?.state === 'done') {
    return (
      <Welcome title="Restored" lead="Sign in as you did when the backup was made.">
        <ul className={styles.points}>
          <li>
            Alcove is scanning your folders. Everyone’s places and lists return as their titles are found.
          </li>
          {data.absent_folders && (
            <li>These folders are not on this server: {formatList(data.absent_folders)}.</li>
          )}
          {data.secrets_lost && (
            <li>Enter the passwords and keys for mail, lookups and backup destinations again.</li>
          )}
          {data.two_step_off && (
            <li>
              Two-step codes are off for {formatCount(data.two_step_off, 'account')}, until set up again.
            </li>
          )}
        </ul>
        {onward('Sign in')}
      </Welcome>
    )
  }
  if (hasStatus(error, 404)) {
    return (
      <Welcome title="No restore is under way" lead="The server may have been restarted since it began.">
        {onward('Open Alcove')}
      </Welcome>
    )
  }
  return (
    <Welcome
      title="Restoring"
      lead={
        error
          ? errorMessage(error)
          : 'Nothing is replaced until the whole backup has been rebuilt and checked.'
      }
    >
      <ProgressBar label="Restoring" />
    </Welcome>
  )
}
