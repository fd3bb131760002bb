import { Download, FileWarning } from 'lucide-react'
import type { ReactNode } from 'react'
import { downloadUrl } from '../api/urls'
import { Button, buttonClass } from '../ui/Button'
import { EmptyState } from '../ui/States'
import type { Failure } from './failure'

interface Props {
  title: string
  failure: Failure
  onRetry?: () => void
  /** One more way out. */
  alternative?: ReactNode
}

/** Stands in for a picture or page that cannot be shown, and offers the file itself where that helps. */
export function FailureState({ title, failure: { message, download }, onRetry, alternative }: Props) {
  return (
    <div role="alert">
      <EmptyState
        icon={FileWarning}
        title={title}
        action={
          <>
            {download && (
              <a href={downloadUrl(download.id)} download className={buttonClass({ variant: 'primary' })}>
                <Download />
                Download
              </a>
            )}
            {alternative}
            {onRetry && <Button onPress={onRetry}>Try again</Button>}
          </>
        }
      >
        {message} {download && 'You can download it and open it in another app.'}
      </EmptyState>
    </div>
  )
}
