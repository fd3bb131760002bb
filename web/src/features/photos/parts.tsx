// What other features add to View's screens.
import type { LinkProps } from '@tanstack/react-router'
import type { ComponentType } from 'react'
import type { Schemas } from '../../api/types'
import { EmptyTrash } from '../declutter/EmptyTrash'
import { Tidy } from '../declutter/Tidy'
import { OpenDocument } from '../documents/OpenDocument'
import { ContributionsLink } from '../family/ContributionsLink'
import { SendToShared } from '../family/SendToShared'
import { SpaceNotices } from '../family/SpaceNotices'
import { AddToGallery } from '../galleries/AddToGallery'
import { Interrupted } from '../intake/Interrupted'
import { Upload, UploadButton } from '../intake/Upload'
import type { Item, Space } from './feed'

export interface SelectionProps {
  items: Item[]
  space: Space
  onDone: () => void
}

export const tabs: { to: LinkProps['to']; name: string; needs?: 'documents' }[] = [
  { to: '/view', name: 'Photos' },
  { to: '/view/documents', name: 'Documents', needs: 'documents' },
  { to: '/view/search', name: 'Search' },
  { to: '/view/galleries', name: 'Galleries' },
  { to: '/view/map', name: 'Map' },
  { to: '/view/folders', name: 'Folders' },
  { to: '/view/favourites', name: 'Favourites' },
  { to: '/view/archive', name: 'Archive' },
  { to: '/view/hidden', name: 'Hidden' },
  { to: '/view/contributions', name: 'Contributions' },
  { to: '/view/duplicates', name: 'Duplicates' },
  { to: '/view/trash', name: 'Trash' },
  { to: '/view/backup', name: 'Backup' },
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
