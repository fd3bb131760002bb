import { useQuery } from '@tanstack/react-query'
import { Plus, Webhook as WebhookIcon } from 'lucide-react'
import { useState } from 'react'
import { Button } from '../../ui/Button'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Rows } from '../devices/Rows'
import { PlaybackConsents } from './PlaybackConsents'
import { webhooksQuery } from './queries'
import { WebhookDialog } from './WebhookDialog'
import { WebhookRow } from './WebhookRow'

export function WebhooksPage() {
  useDocumentTitle('Webhooks')
  const [adding, setAdding] = useState(false)
  return (
    <>
      <Section
        title="Webhooks"
        aside={
          <Button size="small" icon={Plus} onPress={() => setAdding(true)}>
            Add a webhook
          </Button>
        }
      >
        <Note>
          Alcove tells another program what happens, in a signed message, and tries again if it is away.
        </Note>
        <Rows
          query={useQuery(webhooksQuery)}
          empty={
            <EmptyState icon={WebhookIcon} title="No webhooks yet">
              One could dim the lights when a film starts, or keep a list of what is new.
            </EmptyState>
          }
        >
          {(webhook) => <WebhookRow key={webhook.id} webhook={webhook} />}
        </Rows>
        {adding && <WebhookDialog onClose={() => setAdding(false)} />}
      </Section>
      <PlaybackConsents />
    </>
  )
}
