import { Check, RotateCcw } from 'lucide-react'
import { api, unwrap } from '../../../api/client'
import type { Work, WorkDetail } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import { BannerActions } from '../../../catalog/Banner'
import { StartButton } from '../../../catalog/StartButton'
import { useStart } from '../../../catalog/useStart'
import { isUnderway } from '../../../catalog/words'
import { IconButton } from '../../../ui/Button'
import { ContinueInOther } from '../../align/SwitchButtons'
import { LikeButton, MyListButton } from '../../personal/Marks'
import { ShuffleButton } from '../ShuffleButton'
import styles from './TitleBanner.module.css'
import { TitleMenu } from './TitleMenu'

const beside = { variant: 'secondary', size: 'large' } as const

interface Props {
  work: WorkDetail
  contents: Work[]
  offline: boolean
}

export function TitleActions({ work, contents, offline }: Props) {
  const start = useStart()
  const isAlbum = work.type === 'album'
  return (
    <BannerActions>
      <StartButton work={work} resume={work.resume} tracks={isAlbum ? contents : []} isDisabled={offline} />
      <ContinueInOther work={work} />
      {isAlbum && !offline && <ShuffleButton tracks={contents} />}
      <div className={styles.minor}>
        {!isAlbum && !offline && isUnderway((work.resume ?? work).progress) && (
          <IconButton
            {...beside}
            icon={RotateCcw}
            label="Start over"
            onPress={() => start(work.resume ?? work, { restart: true })}
          />
        )}
        <MyListButton work={work} size="large" />
        <LikeButton work={work} {...beside} />
        {!isAlbum && <FinishedToggle work={work} />}
        <TitleMenu work={work} contents={contents} offline={offline} />
      </div>
    </BannerActions>
  )
}

function FinishedToggle({ work }: { work: WorkDetail }) {
  const finished = work.progress?.finished ?? false
  const mark = useChange(() =>
    unwrap(
      api.PUT('/api/v1/works/{id}/progress', {
        params: { path: { id: work.id } },
        body: { finished: !finished },
      }),
    ),
  )
  return (
    <IconButton
      icon={Check}
      size="large"
      variant={finished ? 'primary' : 'secondary'}
      label={`Mark ${work.resume ? 'every episode ' : ''}as ${finished ? 'not started' : 'finished'}`}
      isPending={mark.isPending}
      onPress={() => mark.mutate()}
    />
  )
}
