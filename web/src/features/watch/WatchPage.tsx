import { useQuery } from '@tanstack/react-query'
import { preferencesQuery } from '../../api/preferences'
import { OpenTitle, type OpenTitleProps } from '../../progress/OpenTitle'
import { FullPage, useOverlayTheme } from '../../ui/fullScreen'
import { Loading } from '../../ui/Spinner'
import { VideoPlayer } from './VideoPlayer'
import styles from './VideoPlayer.module.css'

/** Plays a film, episode or video, filling the window. */
export function WatchPage(props: OpenTitleProps) {
  useOverlayTheme('dark')
  const preferences = useQuery(preferencesQuery)
  // Without them the film still plays, with its own tracks.
  const languages = preferences.data?.languages ?? { audio: '', subtitles: '', hearing_impaired: false }
  return (
    <FullPage data-theme="dark" className={styles.page}>
      <OpenTitle key={`${props.workId} ${props.editionId}`} {...props}>
        {(opening) =>
          preferences.isFetched ? <VideoPlayer opening={opening} languages={languages} /> : <Loading />
        }
      </OpenTitle>
    </FullPage>
  )
}
