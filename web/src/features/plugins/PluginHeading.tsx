import { useNavigate } from '@tanstack/react-router'
import { Power, Puzzle, Stethoscope, Trash2, Upload } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { asBody } from '../../api/files'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { FileButton } from '../../ui/FileButton'
import { Form } from '../../ui/Form'
import { Note, Statement } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { useAnnounce } from '../../ui/Toasts'
import { describeOrigin, HeldBack, StateTag } from './PluginState'
import styles from './Plugins.module.css'
import { type Plugin, pathOf, pluginFiles } from './queries'
import { usePluginChange } from './usePluginChange'

const waysOn = { off: 'Switch on', needs_approval: 'Review and approve', needs_attention: 'Try again' }

/** What a plugin is and how it stands, with all that can be done to it as a whole. */
export function PluginHeading({ plugin }: { plugin: Plugin }) {
  const { id, name, state } = plugin
  const { change, question, wanted } = usePluginChange(plugin)
  const [removing, setRemoving] = useState(false)
  const announce = useAnnounce()
  const check = useChange(() => unwrap(api.POST('/api/v1/plugins/{plugin}/health-checks', pathOf(id))))
  const update = useChange((file: File) =>
    unwrap(api.PUT('/api/v1/plugins/{plugin}/file', { ...pathOf(id), ...asBody(file, 'application/zip') })),
  )
  const health = state === 'on' ? check.data : undefined

  function switchTo(on: boolean) {
    check.reset()
    change.submit({ on }, (now) => now.state === 'on' && now.has_health_check && check.mutate())
  }
  return (
    <Statement
      icon={Puzzle}
      title={name}
      actions={
        <>
          {state !== 'on' && (
            <Button variant="primary" size="small" isPending={wanted?.on} onPress={() => switchTo(true)}>
              {waysOn[state]}
            </Button>
          )}
          {state !== 'off' && (
            <Button
              size="small"
              icon={Power}
              isPending={wanted?.on === false}
              onPress={() => switchTo(false)}
            >
              Switch off
            </Button>
          )}
          {state === 'on' && plugin.has_health_check && (
            <Button
              size="small"
              icon={Stethoscope}
              isPending={check.isPending}
              onPress={() => check.mutate()}
            >
              Check
            </Button>
          )}
          {!plugin.built_in && (
            <>
              <FileButton
                icon={Upload}
                accept={pluginFiles}
                isPending={update.isPending}
                onChoose={(file) =>
                  update.submit(file, ({ version }) => announce(`${name} is now version ${version}.`))
                }
              >
                Update
              </FileButton>
              <Button size="small" icon={Trash2} onPress={() => setRemoving(true)}>
                Remove
              </Button>
            </>
          )}
        </>
      }
    >
      <Note>
        <StateTag plugin={plugin} /> {describeOrigin(plugin)}
      </Note>
      <p className={styles.description}>{plugin.description}</p>
      <div role="status" className={styles.standing}>
        <HeldBack plugin={plugin} />
        {health && (
          <Note warning={!health.healthy}>
            {health.trouble
              ? `${health.trouble.summary} ${health.trouble.advice ?? ''}`
              : 'It says that all is well.'}
          </Note>
        )}
      </div>
      {question}
      {removing && <RemoveDialog plugin={plugin} onClose={() => setRemoving(false)} />}
    </Statement>
  )
}

const finding = ['metadata-claims', 'lore-claims', 'media.analyse']

function RemoveDialog({ plugin, onClose }: { plugin: Plugin; onClose: () => void }) {
  const [dropOutput, setDropOutput] = useState(false)
  const navigate = useNavigate()
  const remove = useChange(
    async () => {
      const params = { path: { plugin: plugin.id }, query: { drop_output: dropOutput } }
      await unwrap(api.DELETE('/api/v1/plugins/{plugin}', { params }))
      await navigate({ to: '/settings/plugins' })
    },
    { inForm: true },
  )
  return (
    <Dialog title={`Remove ${plugin.name}?`} role="alertdialog" onClose={onClose}>
      <Form action="Remove" danger change={remove} onCancel={onClose} onSubmit={() => remove.mutate()}>
        <p>
          Its code, settings, records and activity go, with all that it shows
          {plugin.links_accounts && ', the accounts that people linked to it, and what it had yet to send'}.
        </p>
        {plugin.permissions.some((permission) => finding.includes(permission)) && (
          <Switch
            isSelected={dropOutput}
            onChange={setDropOutput}
            hint="The details, lore and parts to skip that it gave your titles. Otherwise they stay."
          >
            Also take back what it found
          </Switch>
        )}
      </Form>
    </Dialog>
  )
}
