import { AppWindow, Car, Plug, Smartphone, Tv } from 'lucide-react'
import type { Work } from '../../api/types'
import { episodeCode } from '../../catalog/words'
import { formatAgo, joinFacts } from '../../ui/format'
import type { Copy, Device, Key, Permission } from './queries'

export const permissionWords: Record<Permission, { name: string; hint: string }> = {
  browse: { name: 'Browse', hint: 'See and search titles and their covers.' },
  play: { name: 'Play', hint: 'Watch, listen, read and download files.' },
  personal: { name: 'Places and lists', hint: 'See and change progress, history, playlists and bookmarks.' },
  view: { name: 'Photos', hint: 'See, add and change your photos and home videos.' },
  backup: { name: 'Phone backup', hint: 'Send this device’s photos and videos to one person’s View.' },
  offline: { name: 'Offline copies', hint: 'Have copies prepared, and keep them.' },
  profiles: { name: 'Switch profile', hint: 'Move to others in the household. PINs still apply.' },
  curate: { name: 'Curate', hint: 'Edit titles for everyone. For keys only.' },
  administer: { name: 'Administer', hint: 'Change folders, settings and people. For keys only.' },
  monitor: { name: 'Monitor', hint: 'Read the server’s metrics. For administrators’ keys only.' },
}

export const allPermissions = Object.keys(permissionWords) as Permission[]

export const roleWords: Record<Key['role'], { name: string; hint: string }> = {
  consumer: { name: 'Consumer', hint: 'Browses and plays, and keeps your places and lists.' },
  curator: { name: 'Curator', hint: 'Also edits and reviews titles.' },
  administrator: { name: 'Administrator', hint: 'Also changes folders, settings and people.' },
}

export const deviceIcons = {
  web: AppWindow,
  mobile: Smartphone,
  television: Tv,
  automotive: Car,
  other: Plug,
}

export const qualityNames: Record<Copy['quality'], string> = {
  1080: '1080p',
  720: '720p',
  480: '480p',
  audio: 'Sound',
  original: 'Original',
}

/** The app as it names itself, or else as it is registered. */
export function appName(device: Pick<Device, 'client_name' | 'client_version' | 'application'>): string {
  return device.client_name ? `${device.client_name} ${device.client_version}`.trim() : device.application
}

export function lastUse(moment: string | null, never: string): string {
  return moment ? `Used ${formatAgo(moment)}` : never
}

/** An episode's title says little without its show, or a song's without its album. */
export function fullTitle(work: Work): string {
  return joinFacts((work.show ?? work.parent)?.title, work.show && episodeCode(work), work.title)
}
