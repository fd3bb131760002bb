import { useState } from 'react'
import type { Schemas } from '../../api/types'
import { Button } from '../../ui/Button'
import { ChoiceField, Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Section } from '../../ui/Page'
import { Actions, Note, Panel } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { useAnnounce } from '../../ui/Toasts'
import styles from './Plugins.module.css'
import type { Plugin } from './queries'
import { usePluginChange } from './usePluginChange'

type Setting = Schemas['PluginSetting']
/** Null takes a setting back to its default, or removes a secret. */
type Edit = string | boolean | null

/** What is not a number is sent as it is, for the server to refuse by name. */
function toValue({ type }: Setting, edit: Edit) {
  return type === 'number' && typeof edit === 'string' && edit.trim() && Number.isFinite(Number(edit))
    ? Number(edit)
    : edit
}

/** The form that a plugin's manifest describes. Only what is edited is sent. */
export function PluginSettings({ plugin }: { plugin: Plugin }) {
  const { change, question } = usePluginChange(plugin, true)
  const [edits, setEdits] = useState(new Map<string, Edit>())
  const announce = useAnnounce()

  function save() {
    const settings = plugin.settings.flatMap((setting) => {
      const edit = edits.get(setting.key)
      return edit === undefined || (edit === '' && setting.type === 'secret')
        ? []
        : [[setting.key, toValue(setting, edit)]]
    })
    change.submit({ settings: Object.fromEntries(settings) }, () => {
      setEdits(new Map())
      announce('Saved.')
    })
  }
  return (
    <Section title="Its settings">
      <Panel>
        <Form action="Save settings" change={change} onSubmit={save}>
          {plugin.settings.map((setting) => (
            <SettingField
              key={setting.key}
              setting={setting}
              edit={edits.get(setting.key)}
              onEdit={(edit) => setEdits(new Map(edits).set(setting.key, edit))}
            />
          ))}
        </Form>
      </Panel>
      {question}
    </Section>
  )
}

interface FieldProps {
  setting: Setting
  edit: Edit | undefined
  onEdit: (edit: Edit) => void
}

function SettingField({ setting, edit, onEdit }: FieldProps) {
  const { type, label, help, value, choices = [] } = setting
  const shown = edit ?? value
  if (type === 'secret') return <SecretField setting={setting} edit={edit} onEdit={onEdit} />
  if (type === 'switch') {
    return (
      <Switch isSelected={shown === true} onChange={onEdit} hint={help}>
        {label}
      </Switch>
    )
  }
  if (type === 'choice') {
    const options = choices.map((choice) => ({ id: choice.value, name: choice.label }))
    if (setting.default === undefined) options.unshift({ id: '', name: 'Not chosen' })
    return (
      <div className={styles.setting}>
        <ChoiceField label={label} value={String(shown ?? '')} options={options} onChange={onEdit} />
        {help && <Note>{help}</Note>}
      </div>
    )
  }
  return (
    <Field
      label={label}
      hint={hintOf(setting)}
      inputMode={type === 'number' ? 'decimal' : type}
      value={String(shown ?? '')}
      placeholder={String(setting.default ?? '')}
      onChange={onEdit}
    />
  )
}

function hintOf({ help, required, min, max, default: usual }: Setting, more?: string | false) {
  const range =
    min !== undefined && max !== undefined
      ? `From ${min} to ${max}.`
      : (min !== undefined && `At least ${min}.`) || (max !== undefined && `At most ${max}.`)
  return [help, range, required && usual === undefined && 'It cannot be on without this.', more]
    .filter(Boolean)
    .join(' ')
}

function SecretField({ setting, edit, onEdit }: FieldProps) {
  const kept = setting.has_value && edit !== null
  return (
    <div className={styles.setting}>
      <Field
        label={setting.label}
        type="password"
        autoComplete="new-password"
        value={String(edit ?? '')}
        placeholder={kept ? 'Saved. Type to replace it.' : undefined}
        hint={hintOf(
          setting,
          edit === null ? 'It will be removed when you save.' : 'It is kept sealed and never shown again.',
        )}
        onChange={onEdit}
      />
      {kept && (
        <Actions>
          <Button size="small" aria-label={`Forget ${setting.label}`} onPress={() => onEdit(null)}>
            Forget it
          </Button>
        </Actions>
      )}
    </div>
  )
}
