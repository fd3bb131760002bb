import type { LucideIcon } from 'lucide-react'
import { type Item, ownItems } from './feed'
import { Thumbnail } from './Thumbnail'
import styles from './View.module.css'

interface Props {
  item?: Item
  /** Stands in while there is no picture. */
  icon: LucideIcon
  name: string
  note: string
}

/** The inside of a link to a folder, a place, a person or a year. */
export function Cover({ item, icon: Icon, name, note }: Props) {
  return (
    <>
      <span className={styles.cover}>
        {item && !item.problem ? (
          <Thumbnail item={item} feed={ownItems} />
        ) : (
          <Icon size={32} strokeWidth={1.5} />
        )}
      </span>
      <strong dir="auto">{name}</strong> <small>{note}</small>
    </>
  )
}
