import { Options } from '../../ui/Options'
import { Section } from '../../ui/Page'
import { Panel, Stack } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { LibraryLimits } from './LibraryLimits'
import type { Plugin } from './queries'
import { usePluginChange } from './usePluginChange'

const audiences = [
  { id: 'administrators', name: 'Administrators', hint: 'Nobody else sees what it shows or offers.' },
  { id: 'adults', name: 'Adults', hint: 'Everyone but children and people with a content limit.' },
  { id: 'everyone', name: 'Everyone', hint: 'Each only on the titles that they can see.' },
] as const

function aboutVault({ may_use_vault, uses_vault, permissions }: Plugin, limited: boolean) {
  if (permissions.includes('ai.infer'))
    return 'It uses Local AI, and nothing in the Vault is ever shown to a model.'
  if (!may_use_vault) return 'It does not look through libraries, and is never told of the Vault.'
  if (limited) return 'Not while it is limited to some libraries.'
  const effect = permissions.includes('network.http')
    ? 'It sends data out, so only those of the Vault’s libraries whose own lookups are on.'
    : 'Its activity then leaves out its own words, and shows in full only while the Vault is open.'
  return uses_vault ? effect : `${effect} To allow it, you must have the Vault unlocked.`
}

/** Who may use a plugin, and on what. */
export function PluginReach({ plugin }: { plugin: Plugin }) {
  const { change, question, wanted } = usePluginChange(plugin)
  const libraries = wanted?.library_ids ?? plugin.library_ids
  const usesVault = wanted?.uses_vault ?? plugin.uses_vault
  return (
    <>
      {plugin.has_audience && (
        <Section title="Who may use it">
          <Options
            label="Who may use it"
            options={audiences}
            value={wanted?.audience ?? plugin.audience}
            onChange={(audience) => change.mutate({ audience })}
          />
        </Section>
      )}
      <Section title="What it works on">
        <Panel>
          <Stack>
            <LibraryLimits chosen={libraries} onChange={(library_ids) => change.mutate({ library_ids })} />
            <Switch
              isSelected={usesVault}
              isDisabled={!usesVault && (!plugin.may_use_vault || libraries.length > 0)}
              onChange={(uses_vault) => change.mutate({ uses_vault })}
              hint={aboutVault(plugin, libraries.length > 0)}
            >
              The Vault too
            </Switch>
          </Stack>
        </Panel>
      </Section>
      {question}
    </>
  )
}
