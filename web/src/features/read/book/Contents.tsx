import { ListBox, ListBoxItem } from 'react-aria-components'
import type { ContentsEntry } from './BookView'
import styles from './Contents.module.css'

interface Props {
  entries: ContentsEntry[]
  current: ContentsEntry | undefined
  onChoose: (href: string) => void
  onClose: () => void
}

export function Contents({ entries, current, onChoose, onClose }: Props) {
  return (
    <ListBox
      aria-label="Contents"
      autoFocus
      selectionMode="single"
      escapeKeyBehavior="none"
      selectedKeys={current ? [current.id] : []}
      className={styles.list}
      onSelectionChange={(keys) => {
        // Choosing the current chapter again empties the selection.
        const chosen = entries.find(({ id }) => keys !== 'all' && keys.has(id)) ?? current
        if (chosen?.href) onChoose(chosen.href)
        onClose()
      }}
    >
      {entries.map(({ id, label, href, depth }) => (
        <ListBoxItem
          key={id}
          id={id}
          isDisabled={!href}
          className={styles.entry}
          style={{ marginInlineStart: `${Math.min(depth, 4)}rem` }}
        >
          {label}
        </ListBoxItem>
      ))}
    </ListBox>
  )
}
