import { X } from 'lucide-react'
import { createContext, type ReactNode, use, useCallback, useState } from 'react'
import { errorMessage } from '../api/errors'
import { IconButton } from './Button'
import styles from './Toasts.module.css'

const ReportError = createContext<((error: unknown) => void) | null>(null)

/** Shows why an action failed, for actions that have no form of their own to say it in. */
export function Toasts({ children }: { children: ReactNode }) {
  const [message, setMessage] = useState<string>()
  const report = useCallback((error: unknown) => setMessage(errorMessage(error)), [])
  return (
    <ReportError value={report}>
      {children}
      {message && (
        <div role="alert" className={styles.toast}>
          {message}
          <IconButton icon={X} label="Dismiss" size="small" onPress={() => setMessage(undefined)} />
        </div>
      )}
    </ReportError>
  )
}

export function useReportError(): (error: unknown) => void {
  const report = use(ReportError)
  if (!report) throw new Error('useReportError needs Toasts around it.')
  return report
}
