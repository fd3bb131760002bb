import { useQuery } from '@tanstack/react-query'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { AppPasswordRow } from '../apps/AppPasswordRow'
import { allAppPasswordsQuery } from '../apps/queries'
import { Applications } from './Applications'
import { DeviceRow } from './DeviceRow'
import { Keys } from './Keys'
import { allDevicesQuery } from './queries'
import { Rows } from './Rows'

export function AppsSettings() {
  useDocumentTitle('Apps and keys')
  return (
    <>
      <Keys />
      <Applications />
      <Section title="Everyone’s devices">
        <Rows query={useQuery(allDevicesQuery)} empty={<Note>Nobody has paired a device.</Note>}>
          {(device) => <DeviceRow key={device.id} device={device} />}
        </Rows>
      </Section>
      <Section title="Everyone’s app passwords">
        <Rows
          query={useQuery(allAppPasswordsQuery)}
          empty={<Note>Nobody has connected a music or reading app.</Note>}
        >
          {(listed) => <AppPasswordRow key={listed.id} listed={listed} />}
        </Rows>
      </Section>
    </>
  )
}
