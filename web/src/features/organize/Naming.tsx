import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Field, FormError } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { Actions, Panel, Stack } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Move } from './Ledger'
import styles from './Organise.module.css'
import { namingQuery, runsKey, trialQuery } from './queries'

interface Props {
  libraryId: string
  libraryName: string
  /** What goes on from the template. `saved` settles once what has been typed is stored. */
  children: (saved: () => Promise<unknown>) => ReactNode
}

/** A library's template, with what it makes of some of its files as one types. */
export function Naming(props: Props) {
  const { data, error, refetch } = useQuery(namingQuery(props.libraryId))
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return <Editor {...props} naming={data} />
}

function Editor({ libraryId: id, libraryName, naming, children }: Props & { naming: Schemas['Naming'] }) {
  const [template, setTemplate] = useState(naming.template)
  const trial = useQuery(trialQuery(id, template))
  const changed = template.trim() !== naming.template
  const send = () =>
    unwrap(api.PUT('/api/v1/libraries/{id}/naming', { params: { path: { id } }, body: { template } }))
  const save = useChange(send, { touches: runsKey })

  return (
    <Section title="Naming">
      <Panel>
        <Stack>
          <div className={styles.template}>
            <Field
              label={`Template for ${libraryName}`}
              value={template}
              onChange={(text) => setTemplate(text.replaceAll('\n', ''))}
              rows={2}
              spellCheck="false"
              autoComplete="off"
              hint={`A / starts a folder. Use ${naming.tokens.map((token) => `{${token}}`).join(' ')}. One that is empty reads Unknown, or is left out if it ends in ?, as in {Year?}.`}
            />
          </div>
          <FormError error={trial.error} />
          {!trial.error && (
            <ul aria-label="Examples" className={styles.examples}>
              {(trial.data ?? naming).examples.map(({ from, to }) => (
                <li key={from}>
                  <Move from={from === to ? '' : from} to={to} />
                </li>
              ))}
            </ul>
          )}
          <Actions>
            {children(async () => changed && send())}
            {changed && (
              <Button isDisabled={!!trial.error} isPending={save.isPending} onPress={() => save.mutate()}>
                Save template
              </Button>
            )}
            {template !== naming.default && (
              <Button variant="ghost" onPress={() => setTemplate(naming.default)}>
                Use the default
              </Button>
            )}
          </Actions>
        </Stack>
      </Panel>
    </Section>
  )
}
