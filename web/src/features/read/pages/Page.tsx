import { useState } from 'react'
import type { MediaFile } from '../../../api/types'
import { pageUrl } from '../../../api/urls'
import { FailureState } from '../../../playback/FailureState'
import { offline } from '../../../playback/failure'
import { classes } from '../../../ui/classes'
import { Loading } from '../../../ui/Spinner'
import styles from './PageReader.module.css'

interface Props {
  file: MediaFile
  page: number
  /** A hidden page is being read ahead. */
  hidden: boolean
  /** Its side of a spread, when it is in one. */
  side?: 'left' | 'right'
  onWide?: (page: number) => void
}

export function Page({ file, page, hidden, side, onWide }: Props) {
  const [state, setState] = useState<'loading' | 'ready' | 'failed'>('loading')
  const [wasHidden, setWasHidden] = useState(hidden)
  // A page that failed while being read ahead gets another try when its turn comes.
  if (hidden !== wasHidden) {
    setWasHidden(hidden)
    if (state === 'failed') setState('loading')
  }

  return (
    <div hidden={hidden} className={styles.page}>
      {state === 'failed' ? (
        <FailureState
          title={`Page ${page} did not load`}
          failure={
            file.offline
              ? offline(file)
              : { message: 'Alcove is not answering, or this page of the file is damaged.', download: file }
          }
          onRetry={() => setState('loading')}
        />
      ) : (
        <img
          src={pageUrl(file.id, page)}
          alt={`Page ${page}`}
          hidden={state === 'loading'}
          className={classes(styles.picture, side && styles[side])}
          draggable={false}
          fetchPriority={hidden ? 'low' : 'high'}
          onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) => {
            setState('ready')
            if (naturalWidth > naturalHeight) onWide?.(page)
          }}
          onError={() => setState('failed')}
        />
      )}
      {state === 'loading' && !hidden && <Loading label={`Loading page ${page}`} />}
    </div>
  )
}
