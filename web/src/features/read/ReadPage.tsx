import { lazy, Suspense } from 'react'
import { FailureState } from '../../playback/FailureState'
import { OpenTitle, type OpenTitleProps } from '../../progress/OpenTitle'
import type { Opening } from '../../progress/opening'
import { FullPage } from '../../ui/fullScreen'
import { Loading } from '../../ui/Spinner'
import { PageReader } from './pages/PageReader'
import { ReaderFrame } from './ReaderFrame'

const BookReader = lazy(async () => ({ default: (await import('./book/BookReader')).BookReader }))

/** Opens a book, comic or PDF, filling the window. */
export function ReadPage(props: OpenTitleProps) {
  return (
    <FullPage>
      <OpenTitle key={`${props.workId} ${props.editionId}`} {...props}>
        {(opening) => <Reader opening={opening} />}
      </OpenTitle>
    </FullPage>
  )
}

const picturedFormats = ['cbz', 'cbr', 'cb7', 'cbt', 'pdf']

/** The file decides, not the type of title: a comic may be an EPUB, and a book a PDF. */
function Reader({ opening: { work, files, saved } }: { opening: Opening }) {
  const file = files.find(({ id }) => id === saved?.file_id) ?? files[0]
  if (file && !picturedFormats.includes(file.container)) {
    return (
      <Suspense fallback={<Loading />}>
        <BookReader work={work} file={file} saved={saved} />
      </Suspense>
    )
  }
  if (file?.pages) return <PageReader work={work} file={file} count={file.pages} saved={saved} />

  const message = file
    ? `Alcove found no pages in this ${file.container.toUpperCase()} file.`
    : 'This title has no file to open.'
  return (
    <ReaderFrame work={work} showControls>
      <FailureState title="This did not open" failure={{ message, download: file }} />
    </ReaderFrame>
  )
}
