import { useQuery } from '@tanstack/react-query'
import { UserLock } from 'lucide-react'
import { useSession } from '../../../api/useSession'
import { Loading } from '../../../ui/Spinner'
import { EmptyState, ErrorState } from '../../../ui/States'
import { useDocumentTitle } from '../../../ui/useDocumentTitle'
import { accountQuery, methodsQuery } from '../queries'
import { Credentials, Unsecured } from './Credentials'
import { LinkedSignIns } from './LinkedSignIns'
import { Passkeys } from './Passkeys'
import { RecoveryCodes } from './RecoveryCodes'
import styles from './Security.module.css'
import { Sessions } from './Sessions'
import { TwoStep } from './TwoStep'

export function SecurityPage() {
  useDocumentTitle('Security')
  const { session } = useSession()
  if (session?.own_profile) return <OwnSecurity />
  return (
    <EmptyState icon={UserLock} title="This is someone else’s sign-in">
      This browser is signed in as {session?.email ?? 'the owner of this server'}. Its password and
      protections are changed from that person’s own profile.
    </EmptyState>
  )
}

function OwnSecurity() {
  const accountAsked = useQuery(accountQuery)
  const methodsAsked = useQuery(methodsQuery)
  const [account, methods] = [accountAsked.data, methodsAsked.data]
  if (!account || !methods) {
    const error = accountAsked.error ?? methodsAsked.error
    const retry = () => Promise.all([accountAsked.refetch(), methodsAsked.refetch()])
    return error ? <ErrorState error={error} onRetry={retry} /> : <Loading />
  }
  return (
    <div className={styles.column}>
      {account.email ? (
        <>
          <Credentials email={account.email} />
          <Passkeys account={account} methods={methods} />
          <TwoStep account={account} />
          <RecoveryCodes account={account} />
          <LinkedSignIns account={account} providers={methods.providers} />
        </>
      ) : (
        <Unsecured />
      )}
      <Sessions />
    </div>
  )
}
