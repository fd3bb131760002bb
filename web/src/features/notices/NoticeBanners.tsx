import { Link, useLocation } from '@tanstack/react-router'
import {
  CalendarClock,
  CircleHelp,
  FolderInput,
  HardDrive,
  HeartHandshake,
  type LucideIcon,
  Network,
  Puzzle,
  Wrench,
  X,
} from 'lucide-react'
import { buttonClass, IconButton } from '../../ui/Button'
import styles from './Notices.module.css'
import { type NoticeKey, useNotices } from './useNotices'

const remedies: Partial<Record<NoticeKey, { icon: LucideIcon; action: string; to: string }>> = {
  'disk-full': { icon: HardDrive, action: 'See the disks', to: '/settings/status' },
  'disk-low': { icon: HardDrive, action: 'See the disks', to: '/settings/status' },
  'tasks-failing': { icon: CalendarClock, action: 'See why', to: '/settings/tasks' },
  'plugins-held': { icon: Puzzle, action: 'See why', to: '/settings/plugins' },
  'needs-review': { icon: CircleHelp, action: 'Review', to: '/review' },
  'contributions-waiting': { icon: HeartHandshake, action: 'Review', to: '/view/contributions' },
  'import-waiting': { icon: FolderInput, action: 'See why', to: '/settings/import' },
  'missing-tools': { icon: Wrench, action: 'See how', to: '/settings/tools' },
  'untrusted-proxy': { icon: Network, action: 'Set it up', to: '/settings/network' },
}

// A disk fills, or a task fails, with no change to the catalogue to tell of it.
const askEveryMs = 15_000

/** What the server needs of its administrator, each with the way to where it is mended. */
export function NoticeBanners() {
  const { notices, dismiss } = useNotices(true, askEveryMs)
  const here = useLocation({ select: ({ pathname }) => pathname })
  return notices.map(({ key, text }) => {
    const remedy = remedies[key]
    if (!remedy || `${here}/`.startsWith(`${remedy.to}/`)) return null
    return (
      <div key={key} role="note" className={styles.banner}>
        <remedy.icon size={19} />
        <p>{text}</p>
        <Link to={remedy.to} className={buttonClass({ size: 'small' })}>
          {remedy.action}
        </Link>
        <IconButton icon={X} label={`Dismiss: ${text}`} size="small" onPress={() => dismiss(key)} />
      </div>
    )
  })
}
