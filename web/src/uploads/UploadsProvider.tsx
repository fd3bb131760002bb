// The little of uploading that every page carries. The rest loads with View.
import { createContext, lazy, type ReactNode, Suspense, use, useState } from 'react'
import type { UploadQueue } from './queue'

const Tray = lazy(() => import('./Tray').then(({ Tray }) => ({ default: Tray })))

const Uploads = createContext<[UploadQueue | undefined, (queue: UploadQueue | undefined) => void]>([
  undefined,
  () => undefined,
])

/** Keeps uploads going wherever the person goes. */
export function UploadsProvider({ children }: { children: ReactNode }) {
  return <Uploads value={useState<UploadQueue>()}>{children}</Uploads>
}

export const useUploadQueue = () => use(Uploads)

export function UploadTray() {
  const [queue, setQueue] = useUploadQueue()
  return (
    queue && (
      <Suspense>
        <Tray queue={queue} onClose={() => setQueue(undefined)} />
      </Suspense>
    )
  )
}
