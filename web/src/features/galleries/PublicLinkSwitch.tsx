import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Confirm } from '../../ui/Confirm'
import { Remark } from '../../ui/Entries'
import { FormError } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { Switch } from '../../ui/Switch'

const touches = ['public-link-settings']
const allow = (allowed: boolean) => unwrap(api.PUT('/api/v1/public-link-settings', { body: { allowed } }))

export function PublicLinkSwitch() {
  const { data, error } = useQuery({
    queryKey: touches,
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/public-link-settings', { signal })),
  })
  const change = useChange(allow, { touches })
  const [ending, setEnding] = useState(false)
  return (
    <Section title="Public links">
      <FormError error={error} />
      <Switch
        isSelected={data?.allowed ?? false}
        isDisabled={!data}
        onChange={(on) => (on ? change.mutate(true) : setEnding(true))}
        hint="People may show a Gallery, for a time, to anyone who can reach this server."
      >
        Allow public links
      </Switch>
      {ending && (
        <Confirm
          title="Switch off public links?"
          action="End every link"
          send={() => allow(false)}
          touches={touches}
          onClose={() => setEnding(false)}
        >
          <Remark>
            Everyone’s links stop at once, and do not come back if you allow links again. Their Galleries
            stay.
          </Remark>
        </Confirm>
      )}
    </Section>
  )
}
