import { BookOpen, Pause, Play } from 'lucide-react'
import type { Work } from '../api/types'
import { useListen } from '../features/listen'
import { Button } from '../ui/Button'
import { areaOf } from './areas'
import { useStart } from './useStart'
import { actionLabel } from './words'

interface Props {
  work: Work
  /** The episode or song that the action opens. */
  resume?: Work
  /** An album's songs, so that the button can pause whichever of them is playing. */
  tracks?: Work[]
  isDisabled?: boolean
}

/** A title's one obvious action. */
export function StartButton({ work, resume, tracks = [], isDisabled }: Props) {
  const start = useStart()
  const { currentId, playing, toggle } = useListen()
  const inPlayer = currentId !== undefined && [work, resume, ...tracks].some((own) => own?.id === currentId)
  const reading = areaOf(work.type) === 'read'
  const look = { variant: 'primary', size: 'large', filled: !reading } as const

  if (inPlayer) {
    return (
      <Button {...look} icon={playing ? Pause : Play} onPress={() => toggle()}>
        {playing ? 'Pause' : 'Resume'}
      </Button>
    )
  }
  return (
    <Button
      {...look}
      icon={reading ? BookOpen : Play}
      isDisabled={isDisabled}
      onPress={() => start(resume ?? work)}
    >
      {actionLabel(work, resume)}
    </Button>
  )
}
