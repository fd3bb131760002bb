// A title's page asks once for all that plugins add to it, and is drawn without waiting for the answer.
import { useQuery } from '@tanstack/react-query'
import { Puzzle } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas, Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { hostOf, SmallPrint } from '../../catalog/Attribution'
import { Button, IconButton } from '../../ui/Button'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { FormError } from '../../ui/Field'
import { Menu, MenuItem, MenuSection } from '../../ui/Menu'
import { Section } from '../../ui/Page'
import { LinkOut } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ChipList, creditOf, keyOf } from './Contributions'
import styles from './Contributions.module.css'

function useDisplay({ id }: Work, enabled = true) {
  return useQuery({
    queryKey: ['catalog', 'plugin-display', id],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/works/{id}/plugin-display', { params: { path: { id } }, signal })),
    enabled,
  }).data
}

export function PluginChips({ work }: { work: Work }) {
  const chips = useDisplay(work)?.chips
  return chips?.length ? <ChipList chips={chips} /> : null
}

export function PluginSections({ work }: { work: Work }) {
  return useDisplay(work)?.sections.map((section) => (
    <Section key={keyOf(section)} title={section.title ?? section.plugin_name}>
      <div className={styles.block}>
        <p dir="auto" className={styles.body}>
          {section.text}
        </p>
        <SmallPrint>{creditOf(section)}</SmallPrint>
      </div>
    </Section>
  ))
}

type Action = Schemas['PluginAction']

/**
 * `items` go in the title's menu, and `outcome` beside it, since the menu closes.
 * A menu that is one of many asks for nothing until it is `wanted`.
 */
export function usePluginActions(work: Work, wanted = true) {
  const actions = useDisplay(work, wanted)?.actions ?? []
  const [chosen, setChosen] = useState<Action>()
  const run = useChange(
    ({ plugin_id, key }: Action) =>
      unwrap(
        api.POST('/api/v1/works/{id}/plugin-actions', {
          params: { path: { id: work.id } },
          body: { plugin_id, key },
        }),
      ),
    { inForm: true },
  )
  const start = (action: Action) => {
    setChosen(action)
    run.mutate(action)
  }
  const close = () => setChosen(undefined)

  const items = actions.length > 0 && (
    <MenuSection title="Plugins">
      {actions.map((action) => (
        <MenuItem key={`${action.plugin_id} ${action.key}`} icon={Puzzle} onAction={() => start(action)}>
          {action.label}
        </MenuItem>
      ))}
    </MenuSection>
  )
  const outcome = chosen && (
    <Dialog title={chosen.label} onClose={close}>
      {run.isPending && <Loading />}
      <FormError error={run.error} />
      {run.data && (
        <div role="status" className={styles.block}>
          <p dir="auto" className={styles.body}>
            {run.data.text || 'Done.'}
          </p>
          {run.data.url && <LinkOut href={run.data.url}>{hostOf(run.data.url)}</LinkOut>}
          <SmallPrint>{creditOf({ ...chosen, ...run.data })}</SmallPrint>
        </div>
      )}
      <DialogActions>
        <Button onPress={close}>{run.isPending ? 'Leave it running' : 'Done'}</Button>
      </DialogActions>
    </Dialog>
  )
  return { items, outcome }
}

/** For a page that has no menu for everyone. */
export function PluginMenu({ work }: { work: Work }) {
  const { items, outcome } = usePluginActions(work)
  return (
    <>
      {items && (
        <Menu
          placement="bottom start"
          trigger={<IconButton icon={Puzzle} variant="secondary" size="large" label="Plugins" />}
        >
          {items}
        </Menu>
      )}
      {outcome}
    </>
  )
}
