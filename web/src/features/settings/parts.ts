import type { LinkProps } from '@tanstack/react-router'
import {
  BadgeCheck,
  Bell,
  Blocks,
  CalendarClock,
  Copy,
  Cpu,
  DatabaseBackup,
  FileX,
  FolderCog,
  FolderInput,
  Gauge,
  Globe,
  KeyRound,
  LibraryBig,
  ListChecks,
  type LucideIcon,
  Network,
  Puzzle,
  ScanText,
  ScrollText,
  Sparkles,
  Tags,
  Trash2,
  TriangleAlert,
  Users,
  Vault,
  Webhook,
  Wrench,
} from 'lucide-react'
import type { Folder } from '../../api/types'

export const groups = ['Library', 'Files', 'Household', 'Connections', 'Server'] as const

export interface Part {
  group: (typeof groups)[number]
  to: NonNullable<LinkProps['to']>
  name: string
  icon: LucideIcon
  /** A household's administrator has it too. */
  forHouseholds?: true
  /** The figure that, summed over the folders, stands beside its name. */
  count?: keyof Folder & `${string}_count`
}

/** Every part of Settings, in its order within its group. Each also needs a route. */
export const parts: Part[] = [
  { group: 'Library', to: '/settings', name: 'Libraries', icon: LibraryBig },
  { group: 'Library', to: '/settings/lookups', name: 'Lookups', icon: Globe },
  { group: 'Library', to: '/settings/write-back', name: 'Write-back', icon: Tags },
  { group: 'Library', to: '/settings/text-recognition', name: 'Text recognition', icon: ScanText },
  { group: 'Library', to: '/settings/local-ai', name: 'Local AI', icon: Sparkles },
  { group: 'Files', to: '/settings/organise', name: 'Organise', icon: FolderCog },
  { group: 'Files', to: '/settings/import', name: 'Import', icon: FolderInput },
  { group: 'Files', to: '/settings/operations', name: 'Operations', icon: ListChecks },
  { group: 'Files', to: '/settings/recycle-bin', name: 'Recycle bin', icon: Trash2 },
  {
    group: 'Files',
    to: '/settings/problems',
    name: 'Problems',
    icon: TriangleAlert,
    count: 'problem_count',
  },
  { group: 'Files', to: '/settings/missing', name: 'Missing', icon: FileX, count: 'missing_count' },
  { group: 'Files', to: '/settings/duplicates', name: 'Duplicates', icon: Copy },
  { group: 'Household', to: '/settings/people', name: 'People', icon: Users, forHouseholds: true },
  { group: 'Household', to: '/settings/sign-in', name: 'Sign-in', icon: KeyRound },
  { group: 'Household', to: '/settings/vault', name: 'Vault', icon: Vault },
  { group: 'Connections', to: '/settings/network', name: 'Network', icon: Network },
  { group: 'Connections', to: '/settings/apps', name: 'Apps and keys', icon: Blocks },
  { group: 'Connections', to: '/settings/notifications', name: 'Notifications', icon: Bell },
  { group: 'Connections', to: '/settings/webhooks', name: 'Webhooks', icon: Webhook },
  { group: 'Connections', to: '/settings/plugins', name: 'Plugins', icon: Puzzle },
  { group: 'Connections', to: '/settings/approvals', name: 'Approvals', icon: BadgeCheck },
  { group: 'Server', to: '/settings/status', name: 'Status', icon: Gauge },
  { group: 'Server', to: '/settings/activity', name: 'Activity', icon: ScrollText },
  { group: 'Server', to: '/settings/tasks', name: 'Tasks', icon: CalendarClock },
  { group: 'Server', to: '/settings/backups', name: 'Backups', icon: DatabaseBackup },
  { group: 'Server', to: '/settings/tools', name: 'Tools', icon: Wrench },
  { group: 'Server', to: '/settings/workers', name: 'Workers', icon: Cpu },
]

/** The part whose address is the longest start of a path. */
export function partAt(path: string): Part | undefined {
  return parts
    .filter(({ to }) => `${path}/`.startsWith(`${to}/`))
    .sort((a, b) => b.to.length - a.to.length)[0]
}
