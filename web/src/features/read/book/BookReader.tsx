import { List, Undo2 } from 'lucide-react'
import { useRef, useState } from 'react'
import type { MediaFile, Progress, WorkDetail } from '../../../api/types'
import { FailureState } from '../../../playback/FailureState'
import { useLeave } from '../../../progress/OpenTitle'
import { useOutbox } from '../../../progress/ProgressProvider'
import { Button, IconButton } from '../../../ui/Button'
import { classes } from '../../../ui/classes'
import { joinFacts } from '../../../ui/format'
import { Scrubber } from '../../../ui/Scrubber'
import { Loading } from '../../../ui/Spinner'
import { useShortcuts } from '../../../ui/useShortcuts'
import { EndDialog } from '../EndDialog'
import { ReaderFooter, ReaderFrame } from '../ReaderFrame'
import { type Step, type Turning, turningShortcuts } from '../turning'
import { AppearanceMenu, useLook } from './AppearanceMenu'
import styles from './BookReader.module.css'
import type { Place, Target } from './BookView'
import { Contents } from './Contents'
import { useBook } from './useBook'

interface Props {
  work: WorkDetail
  file: MediaFile
  saved: Progress | undefined
}

const percent = (fraction: number) => `${Math.floor(fraction * 100)}%`

export function BookReader({ work, file, saved }: Props) {
  const outbox = useOutbox()
  const leave = useLeave(work.id)
  const host = useRef<HTMLDivElement>(null)
  const look = useLook()
  const [showControls, setShowControls] = useState(true)
  const [panel, setPanel] = useState<'contents' | 'end'>()
  /** The place before a jump, offered until reading goes on. */
  const [origin, setOrigin] = useState<Place>()

  // Only the reader's own moves are saved. Laying the same text out at another width is not one,
  // or the place would creep backwards with each change of device.
  function save(place: Place | undefined, fraction = place?.fraction ?? 0) {
    if (!place || place.isAside) return
    outbox.note(work.id, { cfi: place.cfi, percent: fraction * 100, file_id: file.id })
  }

  function readOn(place: Place | undefined) {
    save(place)
    if (!place?.isAside) setOrigin(undefined)
  }

  async function turn(step: Step) {
    const moved = await book?.turn(step)
    if (moved) readOn(book?.place)
    else if (moved === false && step > 0 && !book?.place?.isAside) {
      save(book?.place, 1)
      setPanel('end')
    }
  }

  async function jump(target: Target): Promise<Place | undefined> {
    const from = book?.place
    if (!(await book?.goTo(target))) return undefined
    setOrigin((earlier) => earlier ?? from)
    setShowControls(true)
    return book?.place
  }

  async function goBack({ cfi }: Place) {
    setOrigin(undefined)
    await book?.goTo(cfi)
    save(book?.place)
  }

  const reader: Turning = {
    get rightToLeft() {
      return book?.rightToLeft ?? false
    },
    leave,
    toggleControls: () => setShowControls(!showControls),
    turn(step) {
      setShowControls(false)
      void turn(step)
    },
  }
  const { book, place, failure, retry } = useBook(host, {
    file,
    saved,
    reader,
    look,
    onDragged(place) {
      setShowControls(false)
      readOn(place)
    },
    // A glance at a note near the end must not count as finishing, so a link saves nothing.
    onLink: jump,
  })
  useShortcuts(turningShortcuts(reader))

  const minutesLeft = Math.round(place?.minutesLeftInSection ?? 0)
  return (
    <ReaderFrame
      work={work}
      showControls={showControls || !book}
      theme={look.theme === 'auto' ? undefined : look.theme === 'dark' ? 'dark' : 'light'}
      className={classes(look.theme === 'sepia' && styles.sepia)}
      actions={
        book && (
          <>
            {origin && (
              <Button
                size="small"
                icon={Undo2}
                aria-label={`Back to ${percent(origin.fraction)}`}
                onPress={() => goBack(origin)}
              >
                {percent(origin.fraction)}
              </Button>
            )}
            {book.contents.length > 0 && (
              <IconButton icon={List} label="Contents" onPress={() => setPanel('contents')} />
            )}
            <AppearanceMenu {...look} hasText={!book.isFixed} />
          </>
        )
      }
      footer={
        book &&
        place && (
          <ReaderFooter rightToLeft={book.rightToLeft} onTurn={turn} place={percent(place.fraction)}>
            <Scrubber
              label="Position"
              value={place.fraction * 100}
              max={100}
              rightToLeft={book.rightToLeft}
              describe={(value) => joinFacts(percent(value / 100), place.chapter?.label)}
              preview={(value) => ({ label: percent(value / 100), detail: book.chapterAt(value / 100) })}
              onStep={turn}
              onCommit={(value) => jump({ fraction: value / 100 }).then(save)}
            />
          </ReaderFooter>
        )
      }
    >
      <div ref={host} hidden={Boolean(failure)} className={classes(styles.host, !book && styles.opening)} />
      {failure && <FailureState title="This book did not open" failure={failure} onRetry={retry} />}
      {!failure && !book && <Loading label="Opening the book" />}
      {book && place && !book.isFixed && (
        <>
          <p className={styles.head}>{place.chapter?.label ?? work.title}</p>
          <p className={styles.foot}>
            {joinFacts(percent(place.fraction), minutesLeft > 0 && `${minutesLeft} min left in this section`)}
          </p>
        </>
      )}
      {book && panel === 'contents' && (
        <Contents
          entries={book.contents}
          current={place?.chapter}
          onChoose={(href) => jump(href).then(save)}
          onClose={() => setPanel(undefined)}
        />
      )}
      {panel === 'end' && <EndDialog work={work} onClose={() => setPanel(undefined)} />}
    </ReaderFrame>
  )
}
