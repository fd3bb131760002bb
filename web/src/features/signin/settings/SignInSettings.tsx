import { useQuery } from '@tanstack/react-query'
import { Stack } from '../../../ui/Panel'
import { Loading } from '../../../ui/Spinner'
import { ErrorState } from '../../../ui/States'
import { useDocumentTitle } from '../../../ui/useDocumentTitle'
import { mailQuery, providersQuery } from '../queries'
import { Mail } from './Mail'
import { Providers } from './Providers'

export function SignInSettings() {
  useDocumentTitle('Sign-in')
  const mail = useQuery(mailQuery)
  const providers = useQuery(providersQuery)
  if (!mail.data || !providers.data) {
    const error = mail.error ?? providers.error
    const retry = () => Promise.all([mail.refetch(), providers.refetch()])
    return error ? <ErrorState error={error} onRetry={retry} /> : <Loading />
  }
  return (
    <Stack>
      <Mail settings={mail.data} />
      <Providers providers={providers.data} />
    </Stack>
  )
}
