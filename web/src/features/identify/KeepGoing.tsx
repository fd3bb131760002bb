import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'

export function KeepGoing({ check }: { check: Schemas['FirstCheck'] }) {
  const change = useChange(() =>
    unwrap(api.POST('/api/v1/folders/{id}/keep-going', { params: { path: { id: check.folder_id } } })),
  )
  return (
    <Button size="small" isPending={change.isPending} onPress={() => change.mutate()}>
      Keep going
    </Button>
  )
}
