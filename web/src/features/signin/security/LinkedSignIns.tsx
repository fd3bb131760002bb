import { useMutation } from '@tanstack/react-query'
import { useNavigate, useSearch } from '@tanstack/react-router'
import { Link2 } from 'lucide-react'
import { useEffect } from 'react'
import { api, unwrap } from '../../../api/client'
import type { Schemas } from '../../../api/types'
import { Button } from '../../../ui/Button'
import { FormError } from '../../../ui/Field'
import { joinFacts } from '../../../ui/format'
import { Note, Statement } from '../../../ui/Panel'
import { useReportError } from '../../../ui/Toasts'
import { ConfirmButton } from '../ConfirmButton'
import { Row, Rows } from '../Rows'
import { describeUse, visitError } from '../words'

interface Props {
  account: Schemas['Account']
  providers: Schemas['NamedProvider'][]
}

export function LinkedSignIns({ account, providers }: Props) {
  useReportFailedVisit()
  const link = useMutation({
    mutationFn: (id: string) =>
      unwrap(api.POST('/api/v1/account/linked-sign-ins', { body: { provider_id: id } })),
    onSuccess: ({ url }) => window.location.assign(url),
  })
  if (providers.length === 0) return null
  const unlinked = providers.filter(
    ({ id }) => !account.linked_sign_ins.some(({ provider }) => provider.id === id),
  )
  return (
    <Statement icon={Link2} title="Linked sign-ins">
      <Note>Link an account that you have elsewhere, and sign in with that.</Note>
      <Rows label="Linked sign-ins">
        {account.linked_sign_ins.map(({ provider, ...linked }) => (
          <Row key={linked.id} name={provider.name} facts={joinFacts(linked.name, describeUse(linked))}>
            <ConfirmButton
              action="Unlink"
              subject={provider.name}
              send={() =>
                unwrap(
                  api.DELETE('/api/v1/account/linked-sign-ins/{id}', { params: { path: { id: linked.id } } }),
                )
              }
            >
              {linked.name} at {provider.name} will no longer sign you in to Alcove. Nothing changes at{' '}
              {provider.name}.
            </ConfirmButton>
          </Row>
        ))}
        {unlinked.map(({ id, name }) => (
          <Row key={id} name={name} facts="Not linked">
            <Button
              size="small"
              aria-label={`Link ${name}`}
              isPending={link.isPending && link.variables === id}
              onPress={() => link.mutate(id)}
            >
              Link
            </Button>
          </Row>
        ))}
      </Rows>
      <FormError error={link.error} />
    </Statement>
  )
}

/** As a toast, since the page comes back scrolled to its top. */
function useReportFailedVisit() {
  const { problem } = useSearch({ from: '/signed-in/shell/you/security' })
  const reportError = useReportError()
  const navigate = useNavigate()
  useEffect(() => {
    if (!problem) return
    reportError(visitError(problem))
    void navigate({ to: '/you/security', replace: true })
  }, [problem, reportError, navigate])
}
