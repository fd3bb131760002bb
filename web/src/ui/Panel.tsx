import { ArrowUpRight, ChevronRight, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { classes } from './classes'
import styles from './Panel.module.css'

/** A card of things that belong together. */
export function Panel({ className, children }: { className?: string; children: ReactNode }) {
  return <div className={classes(styles.panel, className)}>{children}</div>
}

interface StatementProps {
  icon: LucideIcon
  title: string
  level?: 2 | 3
  actions?: ReactNode
  children?: ReactNode
}

/** A card that says how something stands, with what can be done about it. */
export function Statement({ icon: Icon, title, level = 2, actions, children }: StatementProps) {
  const Heading = level === 2 ? 'h2' : 'h3'
  return (
    <Panel className={styles.statement}>
      <span className={styles.emblem}>
        <Icon size={20} strokeWidth={1.8} />
      </span>
      <div className={styles.words}>
        <Heading>{title}</Heading>
        {children}
        {actions && <Actions>{actions}</Actions>}
      </div>
    </Panel>
  )
}

/** Blocks one under another. */
export function Stack({ children }: { children: ReactNode }) {
  return <div className={styles.stack}>{children}</div>
}

export function Actions({ children }: { children: ReactNode }) {
  return <div className={styles.actions}>{children}</div>
}

/** A quiet sentence, or one that tells of trouble. */
export function Note({ warning, children }: { warning?: boolean; children: ReactNode }) {
  return <p className={classes(styles.note, warning && styles.warning)}>{children}</p>
}

/** What few people need, folded away. */
export function Fold({ title, children }: { title: string; children: ReactNode }) {
  return (
    <details className={styles.fold}>
      <summary>
        <ChevronRight size={16} />
        {title}
      </summary>
      <Stack>{children}</Stack>
    </details>
  )
}

/** A link to another site, which is told nothing of this one. */
export function LinkOut({ href, children }: { href: string; children: ReactNode }) {
  return (
    <a href={href} target="_blank" rel="noreferrer" className={styles.out}>
      {children}
      <ArrowUpRight size={14} />
    </a>
  )
}
