import { Link } from '@tanstack/react-router'
import { FileText } from 'lucide-react'
import { iconButtonClass } from '../../ui/Button'
import type { Item } from '../photos/feed'

const label = 'Open its pages and details'

/** Folders and the Trash show a document as they do a photo, which is its first page alone. */
export function OpenDocument({ items: [item, ...others] }: { items: Item[] }) {
  if (item?.kind !== 'documents' || others.length > 0) return null
  return (
    <Link
      to="/view/documents/$documentId"
      params={{ documentId: item.id }}
      aria-label={label}
      title={label}
      className={iconButtonClass()}
    >
      <FileText />
    </Link>
  )
}
