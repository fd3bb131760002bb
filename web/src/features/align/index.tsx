// What the first page shows of this feature loads only for a book or an audiobook.
import { lazy, Suspense } from 'react'
import type { Work } from '../../api/types'

const Continue = lazy(async () => ({ default: (await import('./SwitchButtons')).ContinueInOther }))
const Book = lazy(async () => ({ default: (await import('./SwitchButtons')).ToTheBook }))

export function ContinueInOther({ work }: { work: Work }) {
  return (
    <Suspense>{(work.type === 'book' || work.type === 'audiobook') && <Continue work={work} />}</Suspense>
  )
}

export function ToTheBook(props: { work: Work; compact?: boolean }) {
  return <Suspense>{props.work.type === 'audiobook' && <Book {...props} />}</Suspense>
}
