import { useQueryClient } from '@tanstack/react-query'
import { type ReactNode, useEffect, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { confirmBy } from '../../api/confirmation'
import { ApiError } from '../../api/errors'
import { sessionQuery } from '../../api/queries'

const declined = { detail: 'Nothing was changed. Try again when you are ready to confirm that it is you.' }

/** Asks "Confirm it's you" for any request that needs it. It stands outside the router, so every page has it. */
export function Confirmations() {
  const client = useQueryClient()
  const [dialog, setDialog] = useState<ReactNode>()
  useEffect(
    () =>
      confirmBy(async () => {
        const session = await client.fetchQuery(sessionQuery)
        // With no password there is nothing to ask, and the server says what to do instead.
        if (!session?.email)
          return void (await unwrap(api.POST('/api/v1/session/confirmation', { body: {} })))
        const { email } = session
        const { ConfirmDialog } = await import('./ConfirmDialog')
        const confirmed = await new Promise<boolean>((resolve) =>
          setDialog(<ConfirmDialog email={email} onEnd={resolve} />),
        )
        setDialog(undefined)
        if (!confirmed) throw new ApiError(403, declined)
      }),
    [client],
  )
  return dialog
}
