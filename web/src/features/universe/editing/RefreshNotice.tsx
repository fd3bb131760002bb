import { useQuery, useQueryClient } from '@tanstack/react-query'
import { RefreshCw } from 'lucide-react'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import { useChange } from '../../../api/useChange'
import { Button } from '../../../ui/Button'
import { formatCount } from '../../../ui/format'
import { useAnnounce } from '../../../ui/Toasts'
import styles from '../Universe.module.css'

/** Says when Wikidata has moved on. Nobody asked for the comparison, so its failure is not shown. */
export function RefreshNotice({ universeId: id }: { universeId: string }) {
  const client = useQueryClient()
  const announce = useAnnounce()
  const params = { path: { id } }
  // Its key is outside the catalogue's, or every live event would send a request to Wikidata.
  const { data } = useQuery({
    queryKey: keys.universeChanges(id),
    queryFn: ({ signal }) => unwrap(api.POST('/api/v1/universes/{id}/comparison', { params, signal })),
    staleTime: 10 * 60_000,
    retry: false,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  })
  const refresh = useChange(async () => {
    await unwrap(api.POST('/api/v1/universes/{id}/refresh', { params }))
    client.setQueryData(keys.universeChanges(id), { changed: 0 })
    announce('Refreshing. The changes will appear as they arrive.')
  })
  if (!data?.changed) return null
  return (
    <div role="status" className={styles.notice}>
      <p>
        {formatCount(data.changed, 'entry has', 'entries have')} changed on Wikidata since this Universe was
        fetched.
      </p>
      <Button size="small" icon={RefreshCw} isPending={refresh.isPending} onPress={() => refresh.mutate()}>
        Refresh
      </Button>
    </div>
  )
}
