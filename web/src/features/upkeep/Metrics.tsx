import { useQueryClient } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { serverUrl } from '../../api/urls'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { CopyButton } from '../../ui/Copy'
import { Actions, Fold, Note } from '../../ui/Panel'
import { useApproval } from '../approvals/useApproval'
import { applicationsQuery, appsKey } from '../devices/queries'
import styles from './Upkeep.module.css'

const name = 'Prometheus'

/** Makes a key that an application holds to reading the metrics, and that application if there is none. */
function useMonitoringKey() {
  const client = useQueryClient()
  const { approving, question } = useApproval()
  const make = useChange(
    async () => {
      const known = await client.fetchQuery({ ...applicationsQuery, staleTime: 0 })
      const { id: application_id } =
        known.find(({ enabled, permissions }) => enabled && permissions.join() === 'monitor') ??
        (await unwrap(
          api.POST('/api/v1/applications', {
            body: { name, client_id: 'prometheus', permissions: ['monitor'] },
          }),
        ))
      return approving((approval) =>
        unwrap(
          api.POST('/api/v1/keys', {
            body: { label: name, role: 'administrator', application_id, approval },
          }),
        ),
      )
    },
    { touches: appsKey },
  )
  return { make, question }
}

export function Metrics() {
  const { make, question } = useMonitoringKey()
  const key = make.data?.key
  const { protocol, host, pathname } = new URL(serverUrl('metrics'), document.baseURI)
  const job = `- job_name: alcove
  scheme: ${protocol.slice(0, -1)}
  metrics_path: ${pathname}
  authorization:
    credentials: ${key ?? 'YOUR_KEY'}
  static_configs:
    - targets: ['${host}']`
  return (
    <Fold title="Watch it with Prometheus">
      <Note>
        {key
          ? 'Copy this now, as Alcove cannot show the key again. To revoke it, go to Apps and keys.'
          : 'This entry is for Prometheus’s scrape_configs. It needs a key that can only read the metrics.'}
      </Note>
      <pre className={styles.code}>{job}</pre>
      <Actions>
        {!key && (
          <Button size="small" isPending={make.isPending} onPress={() => make.mutate()}>
            Make its key
          </Button>
        )}
        <CopyButton text={job} what="the entry" />
      </Actions>
      {question}
    </Fold>
  )
}
