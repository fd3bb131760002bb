// What other features add to View's screens.
import type { LinkProps } from '@tanstack/react-router'
import type { ComponentType } from 'react'
import type { Schemas } from '../../api/types'
import { Contributions } from '../family/Contributions'
import { Duplicates } from '../declutter/Duplicates'
import { EmptyTrash } from '../declutter/EmptyTrash'
import { SendToShared } from '../family/SendToShared'
import { Tidy } from '../declutter/Tidy'
import { AddToGallery } from '../galleries/AddToGallery'
import { Upload } from '../intake/Upload'
import type { Item, Space } from './feed'

export interface SelectionProps {
  items: Item[]
  space: Space
  onDone: () => void
}

export const tabs: { to: LinkProps['to']; name: string }[] = [
  { to: '/view', name: 'Photos' },
  { to: '/view/galleries', name: 'Galleries' },
  { to: '/view/favourites', name: 'Favourites' },
  { to: '/view/archive', name: 'Archive' },
  { to: '/view/hidden', name: 'Hidden' },
  { to: '/view/trash', name: 'Trash' },
  { to: '/view/backup', name: 'Backup' },
]

export const headActions: ComponentType<{ space: Space }>[] = [Contributions, Upload]

/** Shown in the bar when items are selected, and in the viewer. */
export const selectionActions: ComponentType<SelectionProps>[] = [AddToGallery, SendToShared, EmptyTrash]

export const trashActions: ComponentType<{ space: Space }>[] = [Duplicates, EmptyTrash]

export const sourceActions: ComponentType<{ source: Schemas['ViewSource']; space: Space }>[] = [Tidy]
