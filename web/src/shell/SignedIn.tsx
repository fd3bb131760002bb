import { useQueryClient } from '@tanstack/react-query'
import { Outlet, useMatch, useRouter } from '@tanstack/react-router'
import { useEffect, useState } from 'react'
import { refreshSession } from '../api/access'
import { followHandOver, startAfresh } from '../api/handOver'
import { useLiveRefresh } from '../api/useLiveRefresh'
import { useSession } from '../api/useSession'
import { Presence } from '../features/companion/Presence'
import { ListenProvider, useListen } from '../features/listen'
import { VaultGuard } from '../features/vault/VaultGuard'
import { ProgressProvider, useOutbox } from '../progress/ProgressProvider'
import { Toasts } from '../ui/Toasts'
import { UploadsProvider } from '../uploads/UploadsProvider'

/** Wraps all that needs a sign-in, and has the router lead elsewhere when that ends or needs a step. */
export function SignedIn() {
  const { session } = useSession()
  const client = useQueryClient()
  const router = useRouter()
  const atPicker = useMatch({ from: '/signed-in/profiles', shouldThrow: false, select: () => true })
  const needs = session ? session.needs : 'sign-in'
  useEffect(() => {
    if (needs) void router.invalidate()
  }, [needs, router])
  useEffect(() => followHandOver({ changed: () => void refreshSession(client) }), [client])

  if (!session) return null
  return <Toasts>{needs ? atPicker && <Outlet /> : <InProfile id={session.profile.id} />}</Toasts>
}

/** A page serves one profile. If another tab switches, it starts again. */
function InProfile({ id }: { id: string }) {
  const [own] = useState(id)
  useEffect(() => {
    if (id !== own) startAfresh('/')
  }, [id, own])

  if (id !== own) return null
  return (
    <ProgressProvider profileId={own}>
      <ListenProvider>
        <KeepingUp />
        <Presence />
        <UploadsProvider>
          <Outlet />
        </UploadsProvider>
        <VaultGuard />
      </ListenProvider>
    </ProgressProvider>
  )
}

function KeepingUp() {
  const { pause } = useListen()
  const outbox = useOutbox()
  useLiveRefresh()
  useEffect(
    () =>
      followHandOver({
        settle() {
          pause()
          document.querySelector('video')?.pause()
          return outbox.flush()
        },
      }),
    [pause, outbox],
  )
  return null
}
