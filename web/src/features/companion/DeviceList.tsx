import { ChevronRight, Monitor, Smartphone } from 'lucide-react'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { Spinner } from '../../ui/Spinner'
import styles from './Devices.module.css'
import type { Player } from './queries'

export const doing = {
  idle: 'Ready',
  playing: 'Playing',
  paused: 'Paused',
  ended: 'Finished',
  reading: 'Reading',
}

interface Props {
  /** Undefined while they load. */
  players: Player[] | undefined
  none: string
  onPick: (player: Player) => void
}

export function DeviceList({ players, none, onPick }: Props) {
  if (!players) return <Spinner label="Looking for your devices" />
  if (players.length === 0) return <p className={styles.none}>{none}</p>
  return (
    <ul className={styles.devices}>
      {players.map((player) => {
        const { id, name, state, work } = player
        const Icon = /iPhone|iPad|Android/.test(name) ? Smartphone : Monitor
        return (
          <li key={id}>
            <button type="button" onClick={() => onPick(player)}>
              <span className={styles.face}>
                {work ? (
                  <Artwork id={work.artwork_id} shape={shapeOf(work.type)} size="tiny" />
                ) : (
                  <Icon strokeWidth={1.5} />
                )}
              </span>
              <span className={styles.words}>
                <b>{name}</b> <small>{work ? `${doing[state]} · ${work.title}` : doing[state]}</small>
              </span>
              <ChevronRight />
            </button>
          </li>
        )
      })}
    </ul>
  )
}
