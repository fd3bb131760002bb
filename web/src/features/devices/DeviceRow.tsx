import { type ReactNode, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { joinFacts } from '../../ui/format'
import { Note } from '../../ui/Panel'
import type { Device } from './queries'
import { PermissionTags, Row } from './Rows'
import { appName, deviceIcons, lastUse } from './words'

export function DeviceRow({ device, children }: { device: Device; children?: ReactNode }) {
  const [asking, setAsking] = useState(false)
  const Icon = deviceIcons[device.class]
  return (
    <Row
      picture={<Icon size={20} />}
      title={device.name}
      facts={joinFacts(
        appName(device),
        `As ${device.profile_name}`,
        device.home_only ? 'At home only' : 'From anywhere',
        lastUse(device.last_seen_at, 'Has not connected yet'),
      )}
      actions={
        <Button size="small" aria-label={`Unpair ${device.name}`} onPress={() => setAsking(true)}>
          Unpair
        </Button>
      }
    >
      {device.paused && <Note warning>Paused: an administrator has switched off {device.application}.</Note>}
      <PermissionTags permissions={device.scopes} />
      {children}
      {asking && (
        <Confirm
          title={`Unpair ${device.name}?`}
          action="Unpair"
          send={() => unwrap(api.DELETE('/api/v1/devices/{id}', { params: { path: { id: device.id } } }))}
          onClose={() => setAsking(false)}
        >
          <p>
            It is shut out at once, until it is paired again. Places and lists are kept, and what it has
            already downloaded stays on it.
          </p>
        </Confirm>
      )}
    </Row>
  )
}
