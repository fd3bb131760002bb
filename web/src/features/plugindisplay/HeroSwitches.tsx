import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Switch } from '../../ui/Switch'

/** A switch for each plugin that has something for this person's banner. */
export function HeroSwitches() {
  const { data } = useQuery({
    queryKey: ['catalog', 'hero-plugins'],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/hero-plugins', { signal })),
    staleTime: 0,
  })
  const change = useChange(({ plugin, enabled }: { plugin: string; enabled: boolean }) =>
    unwrap(api.PUT('/api/v1/hero-plugins/{plugin}', { params: { path: { plugin } }, body: { enabled } })),
  )
  return data?.items.map(({ plugin_id: plugin, plugin_name: name, enabled }) => (
    <Switch
      key={plugin}
      isSelected={change.isPending && change.variables.plugin === plugin ? change.variables.enabled : enabled}
      onChange={(on) => change.mutate({ plugin, enabled: on })}
    >
      Include slides and notes from {name}
    </Switch>
  ))
}
