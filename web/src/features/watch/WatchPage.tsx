import { OpenTitle, type OpenTitleProps } from '../../progress/OpenTitle'
import { FullPage, useOverlayTheme } from '../../ui/fullScreen'
import { VideoPlayer } from './VideoPlayer'
import styles from './VideoPlayer.module.css'

/** Plays a film, episode or video, filling the window. */
export function WatchPage(props: OpenTitleProps) {
  useOverlayTheme('dark')
  return (
    <FullPage data-theme="dark" className={styles.page}>
      <OpenTitle key={`${props.workId} ${props.editionId}`} {...props}>
        {(opening) => <VideoPlayer opening={opening} />}
      </OpenTitle>
    </FullPage>
  )
}
