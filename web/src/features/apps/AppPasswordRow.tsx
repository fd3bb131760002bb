import { KeyRound } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { joinFacts } from '../../ui/format'
import { Row } from '../devices/Rows'
import { lastUse } from '../devices/words'

export function AppPasswordRow({ listed }: { listed: Schemas['ListedAppPassword'] }) {
  const [asking, setAsking] = useState(false)
  const { id, label } = listed
  return (
    <Row
      picture={<KeyRound size={20} />}
      title={label}
      facts={joinFacts(
        `As ${listed.profile_name}`,
        `User name ${listed.user}`,
        listed.photo_backup && 'Backs up photos',
        listed.home_only ? 'At home only' : 'From anywhere',
        lastUse(listed.last_used_at, 'Has not connected yet'),
      )}
      actions={
        <Button size="small" aria-label={`Revoke ${label}`} onPress={() => setAsking(true)}>
          Revoke
        </Button>
      }
    >
      {asking && (
        <Confirm
          title={`Revoke ${label}?`}
          action="Revoke"
          send={() => unwrap(api.DELETE('/api/v1/app-passwords/{id}', { params: { path: { id } } }))}
          onClose={() => setAsking(false)}
        >
          <p>
            Any app that uses this password is shut out at once. Places and playlists are kept, and what it
            has already downloaded stays on its device.
          </p>
        </Confirm>
      )}
    </Row>
  )
}
