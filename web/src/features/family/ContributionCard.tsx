import { type ReactNode, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Remark } from '../../ui/Entries'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatAgo, formatCount, joinFacts } from '../../ui/format'
import { Actions, Panel } from '../../ui/Panel'
import styles from './Family.module.css'
import { byId, type Contribution, decide, isUnderWay, touches } from './queries'
import { Reasons } from './Reasons'

const eventWords = {
  submitted: 'Sent',
  cancelled: 'Taken back',
  accepted: 'Accepted',
  declined: 'Declined',
  finished: 'Finished',
}

/** A decision changes the notices too. */
const everything: never[] = []

function standing(c: Contribution) {
  if (c.state === 'pending') return c.reviewable ? 'Waiting for you' : 'Waiting for review'
  if (c.state !== 'accepted') return eventWords[c.state]
  if (isUnderWay(c)) return `Copying: ${c.arrived_count} of ${c.item_count}`
  return c.failures.length > 0 ? `${c.arrived_count} of ${c.item_count} arrived` : 'In the Shared Library'
}

/** How a contribution stands, what has happened to it, and what can still be done. */
export function ContributionCard({
  contribution: c,
  children,
}: {
  contribution: Contribution
  children?: ReactNode
}) {
  return (
    <Panel className={styles.card}>
      <div className={styles.heading}>
        <h3>
          {formatCount(c.item_count, 'item')} from {c.mine ? 'you' : c.contributor}
          {c.folder && `, for ${c.folder}`}
        </h3>
        <span role="status" className={styles.standing} data-state={c.state}>
          {standing(c)}
        </span>
      </div>
      {c.note && <p dir="auto">“{c.note}”</p>}
      {children}
      <Reasons label="Did not arrive" reasons={c.failures} />
      <div className={styles.heading}>
        <ol aria-label="What has happened" className={styles.lines}>
          {c.events.map(({ type, by, at, note }) => (
            <li key={type}>
              {joinFacts(
                by ? `${eventWords[type]} by ${by}` : eventWords[type],
                formatAgo(at),
                note && `“${note}”`,
              )}
            </li>
          ))}
        </ol>
        {c.state === 'pending' && <Choices contribution={c} />}
      </div>
    </Panel>
  )
}

function Choices({ contribution: c }: { contribution: Contribution }) {
  const [isDeclining, setIsDeclining] = useState(false)
  const cancel = useChange(
    () => unwrap(api.POST('/api/v1/view/contributions/{id}/cancellation', byId(c.id))),
    { touches },
  )
  const accept = useChange(() => decide(c, true), { touches: everything })
  const decline = useChange((note: string) => decide(c, false, note), { touches: everything, inForm: true })
  const close = () => setIsDeclining(false)
  return (
    <Actions>
      {c.mine ? (
        <Button isPending={cancel.isPending} onPress={() => cancel.mutate()}>
          Take back
        </Button>
      ) : (
        <Button onPress={() => setIsDeclining(true)}>Decline…</Button>
      )}
      {c.reviewable && (
        <Button variant="primary" isPending={accept.isPending} onPress={() => accept.mutate()}>
          Accept
        </Button>
      )}
      {isDeclining && (
        <Dialog title={`Decline what ${c.contributor} sent?`} onClose={close}>
          <Form
            action="Decline"
            change={decline}
            onCancel={close}
            onSubmit={(value) => decline.submit(value('note'), close)}
          >
            <Remark>It stays in their own space, and you no longer see it.</Remark>
            <Field label="Tell them why (optional)" name="note" rows={2} maxLength={1000} autoFocus />
          </Form>
        </Dialog>
      )}
    </Actions>
  )
}
