import { useQuery } from '@tanstack/react-query'
import { useSession } from '../../api/useSession'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { AdminPinRow } from './AdminPinRow'
import { ProfileHeading } from './LookEditor'
import styles from './People.module.css'
import { PinRow } from './PinRow'
import { choicesQuery } from './queries'
import { Rows } from './Rows'

export function OwnProfilePage() {
  useDocumentTitle('Profile')
  const { session } = useSession()
  const { data, error, refetch } = useQuery(choicesQuery)
  const profile = data?.find(({ id }) => id === session?.profile.id)
  if (!profile || !session) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return (
    <div className={styles.column}>
      <ProfileHeading profile={profile} note="How your household sees you" />
      <Rows>
        <PinRow profile={profile} />
        {session.manages_household && (
          <AdminPinRow hasPin={profile.has_pin} isLocked={session.admin_locked} />
        )}
      </Rows>
    </div>
  )
}
