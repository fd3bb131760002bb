// What other features add to View's screens.
import type { LinkProps } from '@tanstack/react-router'
import {
  Archive,
  BookImage,
  Copy,
  EyeOff,
  FileText,
  Folder,
  Heart,
  HeartHandshake,
  Images,
  type LucideIcon,
  MapPin,
  Search,
  Smartphone,
  Trash2,
} from 'lucide-react'
import type { ComponentType } from 'react'
import type { Schemas } from '../../api/types'
import { EmptyTrash } from '../declutter/EmptyTrash'
import { Tidy } from '../declutter/Tidy'
import { OpenDocument } from '../documents/OpenDocument'
import { ContributionsLink } from '../family/ContributionsLink'
import { SendToShared } from '../family/SendToShared'
import { SpaceNotices } from '../family/SpaceNotices'
import { AddToGallery } from '../galleries/AddToGallery'
import { Interrupted, Upload, UploadButton } from '../intake/Upload'
import type { Item, Space } from './feed'

export interface SelectionProps {
  items: Item[]
  space: Space
  onDone: () => void
}

export interface ViewTab {
  to: LinkProps['to']
  name: string
  /** For the menu, which has all that are not in the row. */
  icon: LucideIcon
  /** When it is in the row. */
  row: 'always' | 'wide' | 'never'
  /** The switch without which it is left out. */
  needs?: 'documents'
}

export const tabs: ViewTab[] = [
  { to: '/view', name: 'Photos', icon: Images, row: 'always' },
  { to: '/view/documents', name: 'Documents', icon: FileText, row: 'always', needs: 'documents' },
  { to: '/view/search', name: 'Search', icon: Search, row: 'wide' },
  { to: '/view/galleries', name: 'Galleries', icon: BookImage, row: 'always' },
  { to: '/view/map', name: 'Map', icon: MapPin, row: 'wide' },
  { to: '/view/folders', name: 'Folders', icon: Folder, row: 'wide' },
  { to: '/view/favourites', name: 'Favourites', icon: Heart, row: 'wide' },
  { to: '/view/archive', name: 'Archive', icon: Archive, row: 'never' },
  { to: '/view/hidden', name: 'Hidden', icon: EyeOff, row: 'never' },
  { to: '/view/contributions', name: 'Contributions', icon: HeartHandshake, row: 'never' },
  { to: '/view/backup', name: 'Backup', icon: Smartphone, row: 'never' },
  { to: '/view/duplicates', name: 'Duplicates', icon: Copy, row: 'never' },
  { to: '/view/trash', name: 'Trash', icon: Trash2, row: 'never' },
]

export const headActions: ComponentType<{ space: Space }>[] = [ContributionsLink, Upload]

/** Shown above the tabs. */
export const frameNotices: ComponentType[] = [SpaceNotices, Interrupted]

/** Offered while the timeline is empty. */
export const emptyActions: ComponentType<{ space: Space }>[] = [UploadButton]

/** Shown in the bar when items are selected, and in the viewer. */
export const selectionActions: ComponentType<SelectionProps>[] = [
  OpenDocument,
  AddToGallery,
  SendToShared,
  EmptyTrash,
]

export const trashActions: ComponentType<{ space: Space }>[] = [EmptyTrash]

export const sourceActions: ComponentType<{ source: Schemas['ViewSource']; space: Space }>[] = [Tidy]
