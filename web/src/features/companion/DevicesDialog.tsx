import { useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import type { Work } from '../../api/types'
import { isOnlyHere, serverUrl } from '../../api/urls'
import { Dialog } from '../../ui/Dialog'
import { FormError } from '../../ui/Field'
import { useAnnounce } from '../../ui/Toasts'
import { QRCode } from '../apps/QRCode'
import { DeviceList } from './DeviceList'
import styles from './Devices.module.css'
import { deviceId, onAir } from './onAir'
import { othersQuery, useCommand } from './queries'

const placeEveryMs = 1500

export function DevicesDialog({ work, onClose }: { work: Work; onClose: () => void }) {
  const address = serverUrl(`companion?follow=${deviceId()}`)
  // The server hands over the place that it last heard of.
  useEffect(() => {
    const report = () => onAir.call(deviceId())
    const timer = setInterval(report, placeEveryMs)
    report()
    return () => clearInterval(timer)
  }, [])
  return (
    <Dialog title="On another screen" onClose={onClose}>
      <div className={styles.invitation}>
        <QRCode text={address} what="the companion" />
        <div>
          <h3>Companion</h3>
          <p>
            Scan this with your phone for a remote control
            {work.type !== 'track' && ', and to see who is who with no spoilers'}.
          </p>
          {isOnlyHere(address) && (
            <p>A phone cannot reach this address. Open Alcove here by its network address first.</p>
          )}
          <a href={address} target="_blank" rel="noopener">
            Open it in a new tab
          </a>
        </div>
      </div>
      <h3>Continue on</h3>
      <HandOver from={deviceId()} onDone={onClose} />
    </Dialog>
  )
}

/** The devices that could take over from one. */
export function HandOver({ from, onDone }: { from: string; onDone: () => void }) {
  const { data, error } = useQuery(othersQuery)
  const command = useCommand(from)
  const announce = useAnnounce()
  return (
    <>
      <FormError error={error} />
      <DeviceList
        players={data?.filter(({ id }) => id !== from)}
        none="Open Alcove on another device, in this profile, and it appears here."
        onPick={({ id, name }) =>
          command.mutate(
            { action: 'hand_over', to: id },
            {
              onSuccess() {
                announce(`Continuing on ${name}`)
                onDone()
              },
            },
          )
        }
      />
    </>
  )
}
