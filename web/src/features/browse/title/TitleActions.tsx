import { useMutation, useQueryClient } from '@tanstack/react-query'
import { Check, Download, RotateCcw } from 'lucide-react'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import type { Work, WorkDetail } from '../../../api/types'
import { downloadUrl } from '../../../api/urls'
import { BannerActions } from '../../../catalog/Banner'
import { StartButton } from '../../../catalog/StartButton'
import { useStart } from '../../../catalog/useStart'
import { isUnderway } from '../../../catalog/words'
import { IconButton, iconButtonClass } from '../../../ui/Button'
import { useReportError } from '../../../ui/Toasts'
import { ShuffleButton } from '../ShuffleButton'
import { filesOf } from './facts'

const beside = { variant: 'secondary', size: 'large' } as const

interface Props {
  work: WorkDetail
  contents: Work[]
  offline: boolean
}

export function TitleActions({ work, contents, offline }: Props) {
  const start = useStart()
  const files = filesOf(work)
  const onlyFile = files.length === 1 && !offline ? files[0] : undefined

  if (work.type === 'album') {
    return (
      <BannerActions>
        <StartButton work={work} resume={work.resume} tracks={contents} isDisabled={offline} />
        {!offline && <ShuffleButton tracks={contents} />}
      </BannerActions>
    )
  }
  return (
    <BannerActions>
      <StartButton work={work} resume={work.resume} isDisabled={offline} />
      {isUnderway((work.resume ?? work).progress) && !offline && (
        <IconButton
          {...beside}
          icon={RotateCcw}
          label="Start over"
          onPress={() => start(work.resume ?? work, { restart: true })}
        />
      )}
      {files.length > 0 && <FinishedToggle work={work} />}
      {onlyFile && (
        <a href={downloadUrl(onlyFile.id)} download title="Download" className={iconButtonClass(beside)}>
          <Download />
          <span className="visually-hidden">Download</span>
        </a>
      )}
    </BannerActions>
  )
}

function FinishedToggle({ work }: { work: Work }) {
  const client = useQueryClient()
  const finished = work.progress?.finished ?? false
  const mark = useMutation({
    mutationFn: () =>
      unwrap(
        api.PUT('/api/v1/works/{id}/progress', {
          params: { path: { id: work.id } },
          body: { finished: !finished },
        }),
      ),
    onSuccess: () => client.invalidateQueries({ queryKey: keys.catalog }),
    onError: useReportError(),
  })
  return (
    <IconButton
      icon={Check}
      size="large"
      variant={finished ? 'primary' : 'secondary'}
      label={finished ? 'Mark as not started' : 'Mark as finished'}
      isPending={mark.isPending}
      onPress={() => mark.mutate()}
    />
  )
}
