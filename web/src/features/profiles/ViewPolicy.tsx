import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Section } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Switch } from '../../ui/Switch'
import { byId, type Member } from './queries'
import { Rows } from './Rows'

type Policy = Schemas['Policy']

const switches = [
  ['photos', 'See photos', 'Their own too.'],
  ['personal_videos', 'See home videos', undefined],
  ['open_shared_library', 'Open the Shared Library', undefined],
  ['send_to_shared_library', 'Send to the Shared Library', 'An administrator reviews what is sent.'],
  ['share_galleries', 'Share Galleries', 'With housemates, and by public link where those are allowed.'],
] as const

interface Props {
  member: Member
  /** View is one of their areas. */
  hasView: boolean
  onHasView: (hasView: boolean) => void
}

export function ViewPolicy({ member, hasView, onHasView }: Props) {
  const queryKey = ['people', 'view-policy', member.id]
  const { data, error, refetch } = useQuery({
    queryKey,
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/profiles/{id}/view-policy', { ...byId(member.id), signal })),
  })
  const change = useChange(
    (body: Policy) => unwrap(api.PUT('/api/v1/profiles/{id}/view-policy', { ...byId(member.id), body })),
    { touches: queryKey },
  )
  const policy = change.isPending ? change.variables : data
  return (
    <Section title="Photos and home videos">
      <Rows>
        <Switch
          isSelected={hasView}
          isDisabled={member.rights.server_admin}
          onChange={onHasView}
          hint={
            member.rights.server_admin
              ? 'A server administrator always has it.'
              : 'A space of their own, and the Shared Library. Nothing is deleted while this is off.'
          }
        >
          View
        </Switch>
        {hasView &&
          policy &&
          switches.map(([name, words, hint]) => (
            <Switch
              key={name}
              isSelected={policy[name]}
              hint={hint}
              onChange={(isOn) => change.mutate({ ...policy, [name]: isOn })}
            >
              {words}
            </Switch>
          ))}
      </Rows>
      {hasView && !policy && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
    </Section>
  )
}
