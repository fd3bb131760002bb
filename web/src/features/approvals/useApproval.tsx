import { useState } from 'react'
import { ApiError } from '../../api/errors'
import { Dialog } from '../../ui/Dialog'
import { Form } from '../../ui/Form'
import { type Statement, StatementText } from './StatementText'

interface Asked {
  statement: Statement
  hash: string
}

/**
 * For a change that the server may want approved. `approving` sends it, and if it is refused with
 * a statement, shows that in `question` and sends it again once the person has agreed.
 */
export function useApproval() {
  const [asked, setAsked] = useState<Asked & { answer: (agreed: boolean) => void }>()

  async function approving<T>(send: (approval: string) => Promise<T>, approval = 'ask'): Promise<T> {
    try {
      return await send(approval)
    } catch (error) {
      if (!(error instanceof ApiError) || error.needs !== 'approval') throw error
      const shown = error.shown as Asked
      const agreed = await new Promise<boolean>((answer) => setAsked({ ...shown, answer }))
      setAsked(undefined)
      if (!agreed) throw new Error('It was not approved, so nothing has changed.')
      return approving(send, shown.hash)
    }
  }

  const question = asked && (
    <Dialog title={`Approve ${asked.statement.title}?`} onClose={() => asked.answer(false)}>
      <Form action="Approve" onCancel={() => asked.answer(false)} onSubmit={() => asked.answer(true)}>
        <p>
          <strong>{asked.statement.kind_label}</strong>
        </p>
        <StatementText statement={asked.statement} />
      </Form>
    </Dialog>
  )
  return { approving, question }
}
