import { BookOpen, BookOpenText, Headphones } from 'lucide-react'
import type { Work } from '../../api/types'
import { isUnderway } from '../../catalog/words'
import { Button, IconButton } from '../../ui/Button'
import { useMap } from './queries'
import { useSwitch } from './useSwitch'

/** Beside a title's own action: the same story in its other form, once either is under way. */
export function ContinueInOther({ work }: { work: Work }) {
  const alignment = useMap(work)
  const go = useSwitch()
  if (!alignment || ![alignment.book, alignment.audiobook].some(({ progress }) => isUnderway(progress)))
    return null
  return work.type === 'book' ? (
    <Button size="large" icon={Headphones} onPress={() => go.listen(alignment)}>
      Continue listening
    </Button>
  ) : (
    <Button size="large" icon={BookOpen} onPress={() => go.read(alignment)}>
      Continue reading
    </Button>
  )
}

/** For the audiobook that is in the player. */
export function ToTheBook({ work, compact }: { work: Work; compact?: boolean }) {
  const alignment = useMap(work)
  const go = useSwitch()
  if (!alignment) return null
  if (compact)
    return <IconButton icon={BookOpen} label="Continue reading" onPress={() => go.read(alignment)} />
  return (
    <>
      <Button variant="ghost" size="small" icon={BookOpen} onPress={() => go.read(alignment)}>
        Continue reading
      </Button>
      <Button variant="ghost" size="small" icon={BookOpenText} onPress={() => go.readAlong(alignment)}>
        Read along
      </Button>
    </>
  )
}
