import { TriangleAlert, X } from 'lucide-react'
import { downloadUrl } from '../../api/urls'
import { useStore } from '../../playback/store'
import { IconButton } from '../../ui/Button'
import { Spinner } from '../../ui/Spinner'
import { useAudioPlayer } from './ListenProvider'
import styles from './PlayerNotice.module.css'

/** Says why something is not being heard. */
export function PlayerNotice() {
  const player = useAudioPlayer()
  const notice = useStore(player, (state) => state.notice)
  const reconnecting = useStore(player.playback, (state) => state.reconnecting)

  if (reconnecting) {
    return (
      <div role="status" className={styles.notice}>
        <Spinner label="Reconnecting" />
        <p>Alcove is not answering. This will go on as soon as it is back.</p>
      </div>
    )
  }
  if (!notice) return null
  return (
    <div role="alert" className={styles.notice}>
      <TriangleAlert size={16} className={styles.icon} />
      <p>
        <strong>“{notice.title}” did not play.</strong> {notice.message}{' '}
        {notice.download && (
          <a href={downloadUrl(notice.download.id)} download>
            Download it
          </a>
        )}
      </p>
      <IconButton icon={X} label="Dismiss" size="small" onPress={() => player.dismissNotice()} />
    </div>
  )
}
