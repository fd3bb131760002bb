import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import type { CSSProperties } from 'react'
import { artworkQuery } from '../../api/queries'
import { titleLink } from '../../catalog/Cards'
import { byline } from '../../catalog/words'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { Button } from '../../ui/Button'
import { ByHand } from './ByHand'
import { doing } from './DeviceList'
import { deviceId } from './onAir'
import type { Choice, Player, Scene } from './queries'
import { Remote } from './Remote'
import styles from './Stage.module.css'

interface Props {
  scene: Scene
  player: Player | undefined
  choice: Choice
  /** The server is not answering, so what is shown may be old. */
  isBehind: boolean
  onChoose: (choice: Choice | undefined) => void
}

/** The title and the place in it, in its cover's colours, with the means to move that place. */
export function Stage({ scene, player, choice, isBehind, onChoose }: Props) {
  const { work } = scene
  const palette = useQuery(artworkQuery(work.artwork_id)).data?.palette
  const where = player?.id === deviceId() ? 'here' : `on ${player?.name}`
  const source = player ? `${doing[player.state]} ${where}` : 'Set by hand'
  return (
    <div
      data-theme="dark"
      className={styles.stage}
      style={palette && ({ '--tint': palette.primary, '--glow': palette.accent } as CSSProperties)}
    >
      <div className={styles.source}>
        <p data-live={(player?.state === 'playing' && !isBehind) || undefined}>
          {isBehind ? 'Reconnecting…' : source}
        </p>
        <Button variant="ghost" size="small" onPress={() => onChoose(undefined)}>
          Change
        </Button>
      </div>
      <div className={styles.title}>
        <Artwork
          id={work.artwork_id}
          shape={shapeOf(work.type)}
          eager
          className={styles[shapeOf(work.type)]}
        />
        <div>
          <h1>
            <Link {...titleLink(work)}>{work.title}</Link>
          </h1>
          <p>{byline(work)}</p>
        </div>
      </div>
      {player ? (
        <Remote scene={scene} player={player} />
      ) : (
        <ByHand scene={scene} choice={choice} onChoose={onChoose} />
      )}
    </div>
  )
}
