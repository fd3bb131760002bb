import { X } from 'lucide-react'
import { createContext, type ReactNode, use, useEffect, useMemo, useState } from 'react'
import { errorMessage } from '../api/errors'
import { IconButton } from './Button'
import { classes } from './classes'
import styles from './Toasts.module.css'

const newsShownMs = 4000

const Toaster = createContext<{ report(error: unknown): void; announce(news: string): void } | null>(null)

/** Shows why an action failed, or that it was done, where nothing else on screen would. */
export function Toasts({ children }: { children: ReactNode }) {
  const [toast, setToast] = useState<{ text: string; failed?: boolean }>()
  const toaster = useMemo(
    () => ({
      report: (error: unknown) => setToast({ text: errorMessage(error), failed: true }),
      announce: (text: string) => setToast({ text }),
    }),
    [],
  )
  useEffect(() => {
    if (!toast || toast.failed) return
    const timer = setTimeout(() => setToast(undefined), newsShownMs)
    return () => clearTimeout(timer)
  }, [toast])

  return (
    <Toaster value={toaster}>
      {children}
      {toast && (
        <div
          role={toast.failed ? 'alert' : 'status'}
          // It stays in reach while a dialog is open.
          data-react-aria-top-layer
          className={classes(styles.toast, toast.failed && styles.failed)}
        >
          {toast.text}
          <IconButton icon={X} label="Dismiss" size="small" onPress={() => setToast(undefined)} />
        </div>
      )}
    </Toaster>
  )
}

function useToaster() {
  const toaster = use(Toaster)
  if (!toaster) throw new Error('A toast needs Toasts around it.')
  return toaster
}

export function useReportError(): (error: unknown) => void {
  return useToaster().report
}

export function useAnnounce(): (news: string) => void {
  return useToaster().announce
}
