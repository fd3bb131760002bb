import { useQuery, useQueryClient } from '@tanstack/react-query'
import { Link, Outlet } from '@tanstack/react-router'
import { KeyRound, Lock } from 'lucide-react'
import { createContext, type ReactNode, useEffect, useRef, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { useOutbox } from '../../progress/ProgressProvider'
import { NotFoundPage } from '../../shell/ErrorPages'
import { Button } from '../../ui/Button'
import { FormError } from '../../ui/Field'
import { Page } from '../../ui/Page'
import { PinPad } from '../../ui/PinPad'
import { EmptyState } from '../../ui/States'
import { Tabs, tabClass } from '../../ui/Tabs'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { PageFallback } from '../browse/PageFallback'
import { lockVault } from './lock'
import { doorQuery, overviewQuery } from './queries'
import styles from './Vault.module.css'

/** What is being searched for. It outlasts a visit to a title, but is never put in the address. */
export const SearchText = createContext<[string, (text: string) => void]>(['', () => undefined])

/** Everything under /vault, which is no page at all to a profile with no Vault mode. */
export function VaultFrame() {
  const state = useSession().session?.vault
  if (!state) return <NotFoundPage />
  return state === 'open' ? <Inside /> : <Door />
}

function Door() {
  useDocumentTitle(undefined)
  const door = useQuery(doorQuery)
  const unlock = useChange((pin?: string) => unwrap(api.POST('/api/v1/session/vault', { body: { pin } })), {
    touches: keys.session,
    inForm: true,
  })
  if (!door.data) return <PageFallback query={door} />
  const { mode, idle_lock_minutes: minutes } = door.data
  return (
    <EmptyState
      icon={Lock}
      title="The Vault is locked"
      level={1}
      action={
        mode === 'pin' ? (
          <PinPad attempt={unlock} onSubmit={unlock.mutate} />
        ) : (
          <div className={styles.door}>
            <FormError error={unlock.error} />
            <Button
              variant="primary"
              icon={KeyRound}
              isPending={unlock.isPending}
              onPress={() => unlock.mutate(undefined)}
            >
              Unlock
            </Button>
          </div>
        )
      }
    >
      {mode === 'pin' && 'Enter your PIN. '}It opens in this browser alone, and{' '}
      {minutes > 0 ? `locks again after ${minutes} minutes left alone.` : 'stays open until you lock it.'}
    </EmptyState>
  )
}

function Inside() {
  useDocumentTitle(undefined)
  const client = useQueryClient()
  const overview = useQuery(overviewQuery).data
  const seen = useRef(overview)
  useEffect(() => {
    if (seen.current && seen.current !== overview) void client.invalidateQueries({ queryKey: keys.catalog })
    seen.current = overview
  }, [overview, client])
  return (
    <SearchText value={useState('')}>
      <Outlet />
    </SearchText>
  )
}

export function LockButton({ size }: { size?: 'small' | 'large' }) {
  const client = useQueryClient()
  const outbox = useOutbox()
  return (
    <Button icon={Lock} size={size} onPress={() => lockVault(client, outbox)}>
      Lock
    </Button>
  )
}

/** The head that the Vault's own pages share. */
export function VaultPage({ children }: { children: ReactNode }) {
  const { isAdministrator } = useSession()
  return (
    <Page>
      <div className={styles.head}>
        <h1>Vault</h1>
        <LockButton />
      </div>
      {isAdministrator && (
        <Tabs label="Vault">
          <Link to="/vault" activeOptions={{ exact: true, includeSearch: false }} className={tabClass}>
            Titles
          </Link>
          <Link to="/vault/activity" className={tabClass}>
            Activity
          </Link>
          <Link to="/vault/manage" className={tabClass}>
            Manage
          </Link>
        </Tabs>
      )}
      {children}
    </Page>
  )
}
