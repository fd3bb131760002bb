import { ArrowLeft, ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import type { Work } from '../../api/types'
import { useLeave } from '../../progress/OpenTitle'
import { IconButton } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { FullScreenButton, useOverlayTheme } from '../../ui/fullScreen'
import { DevicesButton } from '../companion/DevicesButton'
import styles from './ReaderFrame.module.css'
import type { Step } from './turning'

interface Props {
  work: Work
  /** When false, the bars still appear under the mouse or the keyboard's focus. */
  showControls: boolean
  /** Fixes the theme. Without it the reader follows the app. */
  theme?: 'light' | 'dark'
  className?: string
  actions?: ReactNode
  footer?: ReactNode
  children: ReactNode
}

/** What every reader has around its pages: a bar above and a bar below, which get out of the way. */
export function ReaderFrame({ work, showControls, theme, className, actions, footer, children }: Props) {
  const leave = useLeave(work.id)
  useOverlayTheme(theme)
  // Once reading goes on, a button that kept the focus would hold its bar over the page.
  useEffect(() => {
    const focused = document.activeElement
    if (!showControls && focused instanceof HTMLButtonElement) focused.blur()
  }, [showControls])

  return (
    <div data-theme={theme} className={classes(styles.frame, !showControls && styles.quiet, className)}>
      <div className={classes(styles.bar, styles.top)}>
        <IconButton icon={ArrowLeft} label="Back" onPress={leave} />
        <div className={styles.names}>
          <h1>{work.title}</h1>
          <p>{work.creators.join(', ')}</p>
        </div>
        {actions}
        <FullScreenButton />
      </div>
      <div className={styles.content}>{children}</div>
      {footer && (
        <div className={classes(styles.bar, styles.bottom)}>
          {footer}
          <DevicesButton work={work} />
        </div>
      )}
    </div>
  )
}

interface FooterProps {
  rightToLeft: boolean
  onTurn: (step: Step) => void
  /** Where the reader is, in a word or two. */
  place: string
  /** The slider. */
  children: ReactNode
}

export function ReaderFooter({ rightToLeft, onTurn, place, children }: FooterProps) {
  const arrow = (icon: typeof ChevronLeft, step: Step) => (
    <IconButton icon={icon} label={step > 0 ? 'Next page' : 'Previous page'} onPress={() => onTurn(step)} />
  )
  return (
    <div className={styles.footer}>
      {arrow(ChevronLeft, rightToLeft ? 1 : -1)}
      {children}
      <span className={styles.place}>{place}</span>
      {arrow(ChevronRight, rightToLeft ? -1 : 1)}
    </div>
  )
}
