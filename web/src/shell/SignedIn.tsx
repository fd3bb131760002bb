import { Outlet, useRouter } from '@tanstack/react-router'
import { useEffect } from 'react'
import { useSession } from '../api/useSession'
import { ListenProvider } from '../features/listen'
import { VaultGuard } from '../features/vault/VaultGuard'
import { ProgressProvider } from '../progress/ProgressProvider'
import { Toasts } from '../ui/Toasts'

/** Wraps all that needs a sign-in, and leaves for the sign-in page when that ends. */
export function SignedIn() {
  const { session } = useSession()
  const router = useRouter()
  useEffect(() => {
    if (!session) void router.invalidate()
  }, [session, router])

  if (!session) return null
  return (
    <Toasts>
      <ProgressProvider key={session.profile.id} profileId={session.profile.id}>
        <ListenProvider>
          <Outlet />
          <VaultGuard />
        </ListenProvider>
      </ProgressProvider>
    </Toasts>
  )
}
