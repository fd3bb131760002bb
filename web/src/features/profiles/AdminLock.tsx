import { useQuery, useQueryClient } from '@tanstack/react-query'
import { useRouter } from '@tanstack/react-router'
import { useEffect } from 'react'
import { refreshSession } from '../../api/access'
import { api, unwrap } from '../../api/client'
import { sessionQuery } from '../../api/queries'
import type { Session } from '../../api/types'
import { useSession } from '../../api/useSession'
import { useAnnounce, useReportError } from '../../ui/Toasts'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { AskPin } from './AskPin'
import { adminPinQuery, usePeopleChange } from './queries'

export function useAdminUnlock(onDone?: () => void) {
  return usePeopleChange(
    (pin: string) => unwrap(api.POST('/api/v1/session/admin-unlock', { body: { pin } })),
    onDone,
  )
}

/** Stands in for Settings until the admin PIN has been given. */
export function AdminLock({ session }: { session: Session }) {
  useDocumentTitle('Settings')
  const unlock = useAdminUnlock()
  const announce = useAnnounce()
  return (
    <AskPin
      profile={session.profile}
      title="Settings is locked"
      lead="Enter your PIN to go on."
      attempt={unlock}
      onSubmit={unlock.mutate}
      onRemoved={session.own_profile ? () => announce('Your PIN has been removed.') : undefined}
    />
  )
}

/** If the admin PIN is set to, locks again once the page closes or its address no longer starts with `path`. */
export function useLockOnLeave(path: string) {
  const { session } = useSession()
  const client = useQueryClient()
  const router = useRouter()
  const reportError = useReportError()
  const { data } = useQuery({ ...adminPinQuery, enabled: Boolean(session?.manages_household) })
  const applies = data?.mode === 'lock_on_leave' && !session?.admin_locked

  useEffect(() => {
    if (!applies) return
    const lock = () => {
      client.setQueryData(sessionQuery.queryKey, (old) => old && { ...old, admin_locked: true })
      void unwrap(api.DELETE('/api/v1/session/admin-unlock', { keepalive: true }))
        .catch(reportError)
        .then(() => refreshSession(client))
    }
    const unsubscribe = router.subscribe('onBeforeNavigate', ({ toLocation }) => {
      if (!toLocation.pathname.startsWith(path)) lock()
    })
    window.addEventListener('pagehide', lock)
    return () => {
      unsubscribe()
      window.removeEventListener('pagehide', lock)
    }
  }, [applies, path, client, router, reportError])
}
