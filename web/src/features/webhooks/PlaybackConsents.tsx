import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { Section } from '../../ui/Page'
import { Note, Panel, Stack } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { consentsQuery, pathOf } from './queries'

/** A person's own say in each webhook that asks to hear what is played. With none that does, it shows nothing. */
export function PlaybackConsents() {
  const { data: asking = [] } = useQuery({
    ...consentsQuery,
    enabled: Boolean(useSession().session?.own_profile),
  })
  const answer = useChange(
    ({ id, shared }: { id: string; shared: boolean }) =>
      unwrap(api.PUT('/api/v1/webhook-consents/{id}', { ...pathOf(id), body: { shared } })),
    { touches: consentsQuery.queryKey },
  )
  if (asking.length === 0) return null
  return (
    <Section title="Share what you play">
      <Note>
        These programs ask to hear when you start, pause and finish a title, with your name and your device’s.
        Whoever runs one can read it. Nothing in the Vault is ever shared.
      </Note>
      <Panel>
        <Stack>
          {asking.map(({ id, name, host, shared }) => (
            <Switch
              key={id}
              isSelected={shared}
              hint={host}
              onChange={(on) => answer.mutate({ id, shared: on })}
            >
              {name}
            </Switch>
          ))}
        </Stack>
      </Panel>
    </Section>
  )
}
