import { ThumbsDown, Undo2 } from 'lucide-react'
import type { Work } from '../../api/types'
import { topLevelTypes } from '../../catalog/words'
import { MenuItem } from '../../ui/Menu'
import { useAnnounce } from '../../ui/Toasts'
import { useMarks } from '../personal/Marks'

/** Keeps a title, and to a degree its like, out of For you. */
export function NotForMeItem({ work }: { work: Work }) {
  const { disliked, mark } = useMarks(work)
  const announce = useAnnounce()
  if (work.in_vault || !topLevelTypes.includes(work.type)) return null
  const toggle = () => {
    mark({ disliked: !disliked })
    if (!disliked) announce('You will be offered fewer titles like this one.')
  }
  return (
    <MenuItem icon={disliked ? Undo2 : ThumbsDown} onAction={toggle}>
      {disliked ? 'Undo “Not for me”' : 'Not for me'}
    </MenuItem>
  )
}
