import { useQuery, useQueryClient } from '@tanstack/react-query'
import { Sparkles } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { errorMessage } from '../../api/errors'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField, Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Actions, Note, Statement } from '../../ui/Panel'
import styles from './LocalAI.module.css'
import { localAIKey, modelsQuery, type Server } from './queries'

function useSaveServer(inForm: boolean) {
  return useChange(
    (body: Schemas['LocalAIServerChange']) => unwrap(api.PUT('/api/v1/local-ai/server', { body })),
    { touches: localAIKey, inForm },
  )
}

export function ServerCard({ server }: { server: Server | undefined }) {
  const [open, setOpen] = useState<'edit' | 'forget'>()
  const close = () => setOpen(undefined)
  return (
    <>
      {server ? (
        <Connected key={server.url} server={server} onOpen={setOpen} />
      ) : (
        <Statement
          icon={Sparkles}
          title="Local AI is off"
          actions={
            <Button size="small" variant="primary" onPress={() => setOpen('edit')}>
              Connect a server
            </Button>
          }
        >
          <Note>
            A small language model that you run yourself, with Ollama or llama.cpp, can tidy names, describe
            titles and understand searches. Alcove works fully without one.
          </Note>
        </Statement>
      )}
      {open === 'edit' && <ServerDialog server={server} onClose={close} />}
      {open === 'forget' && (
        <Confirm
          title="Disconnect the server?"
          action="Disconnect"
          send={() => unwrap(api.DELETE('/api/v1/local-ai/server'))}
          touches={localAIKey}
          onClose={close}
        >
          <p>Its address and key are forgotten, and every feature is switched off. What it said stays.</p>
        </Confirm>
      )}
    </>
  )
}

function Connected({ server, onOpen }: { server: Server; onOpen: (dialog: 'edit' | 'forget') => void }) {
  const models = useQuery(modelsQuery(server.url))
  const save = useSaveServer(false)
  const test = useChange(() => unwrap(api.POST('/api/v1/local-ai/test')), { touches: localAIKey })
  const offered = models.data?.items
  const model = (save.isPending && save.variables.model) || server.model
  const options = [...new Set([model, ...(offered ?? [])])].map((id) => ({ id, name: id || 'Choose one' }))
  return (
    <Statement icon={Sparkles} title="The model’s server">
      <Note>{server.url}</Note>
      <div className={styles.server}>
        <ChoiceField
          label="Model"
          value={model}
          options={options}
          onChange={(model) => save.submit({ url: server.url, model }, test.reset)}
        />
        {models.error && <Note warning>{errorMessage(models.error)}</Note>}
        {offered?.length === 0 && <Note warning>The server has no model yet. Download one there first.</Note>}
        <Actions>
          <Button
            size="small"
            variant="primary"
            isDisabled={!server.model}
            isPending={test.isPending}
            onPress={() => test.submit(undefined, () => void models.refetch())}
          >
            Test
          </Button>
          <Button size="small" onPress={() => onOpen('edit')}>
            Change…
          </Button>
          <Button size="small" onPress={() => onOpen('forget')}>
            Disconnect
          </Button>
        </Actions>
        <div role="status">
          {test.data && (
            <Note warning={!test.data.passed}>
              {test.data.result} {test.data.passed && `It took ${test.data.seconds.toFixed(1)} s.`}
            </Note>
          )}
        </div>
      </div>
    </Statement>
  )
}

function ServerDialog({ server, onClose }: { server: Server | undefined; onClose: () => void }) {
  const save = useSaveServer(true)
  const client = useQueryClient()
  const [url, setUrl] = useState(server?.url ?? '')
  const moved = server && url.trim() !== server.url
  return (
    <Dialog title={server ? 'Change the server' : 'Connect a server'} onClose={onClose}>
      <Form
        action={server ? 'Save' : 'Connect'}
        change={save}
        onCancel={onClose}
        onSubmit={(value) =>
          save.submit({ url, key: value('key') || undefined, timeout_seconds: Number(value('wait')) }, () => {
            void client.invalidateQueries({ queryKey: modelsQuery(url).queryKey })
            onClose()
          })
        }
      >
        <Field
          label="Address"
          type="url"
          isRequired
          autoFocus
          value={url}
          onChange={setUrl}
          placeholder="http://localhost:11434"
          hint={
            moved
              ? 'With another address, each feature waits until you approve it again.'
              : 'As this server reaches it. Ollama listens on port 11434, and llama.cpp on 8080.'
          }
        />
        <Field
          label="Key"
          name="key"
          type="password"
          autoComplete="off"
          hint={
            server?.has_key && !moved ? 'Leave it empty to keep the one it has.' : 'Only if it asks for one.'
          }
        />
        <Field
          label="Seconds to wait for an answer"
          name="wait"
          isRequired
          inputMode="numeric"
          pattern="[0-9]+"
          defaultValue={String(server?.timeout_seconds ?? 60)}
          hint="From 5 to 600. A slow computer needs more."
        />
      </Form>
    </Dialog>
  )
}
