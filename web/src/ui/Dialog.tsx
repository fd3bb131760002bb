import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from 'react-aria-components'
import { IconButton } from './Button'
import { classes } from './classes'
import styles from './Dialog.module.css'

interface Props {
  title: string
  isOpen?: boolean
  onClose: () => void
  role?: 'dialog' | 'alertdialog'
  wide?: boolean
  /** A press beside it does not close it, since what it shows cannot be had again. */
  steady?: boolean
  children: ReactNode
}

/** A modal panel: centred on a desktop, a sheet from the bottom on a phone. */
export function Dialog({ title, isOpen = true, onClose, role, wide, steady, children }: Props) {
  return (
    <ModalOverlay isOpen={isOpen} onOpenChange={onClose} isDismissable={!steady} className={styles.overlay}>
      <Modal className={classes(styles.modal, wide && styles.wide)}>
        <AriaDialog role={role} className={styles.dialog}>
          <div className={styles.header}>
            <Heading slot="title">{title}</Heading>
            <IconButton icon={X} label="Close" size="small" onPress={onClose} />
          </div>
          {children}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  )
}

export function DialogActions({ children }: { children: ReactNode }) {
  return <div className={styles.actions}>{children}</div>
}
