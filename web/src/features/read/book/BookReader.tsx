import { List, SearchIcon, Undo2 } from 'lucide-react'
import { useRef, useState } from 'react'
import type { MediaFile, Progress, WorkDetail } from '../../../api/types'
import { FailureState } from '../../../playback/FailureState'
import { useLeave } from '../../../progress/OpenTitle'
import { Button, IconButton } from '../../../ui/Button'
import { classes } from '../../../ui/classes'
import { joinFacts } from '../../../ui/format'
import { Scrubber } from '../../../ui/Scrubber'
import { Loading } from '../../../ui/Spinner'
import { useShortcuts } from '../../../ui/useShortcuts'
import { type Controlled, useOnAir } from '../../companion/onAir'
import { BookmarkList, BookmarkToggle, useReaderBookmarks } from '../bookmarks'
import { EndDialog } from '../EndDialog'
import { ReaderFooter, ReaderFrame } from '../ReaderFrame'
import { type Step, type Turning, turningShortcuts } from '../turning'
import { type SavedPlace, useSavePlace } from '../useSavePlace'
import { AppearanceMenu, useLook } from './AppearanceMenu'
import { isWithin, type Passage, startOf } from './BookMarks'
import styles from './BookReader.module.css'
import type { Place, Target } from './BookView'
import { Contents } from './Contents'
import { HighlightDialog, SelectionBar } from './Highlighting'
import { HighlightList, Navigator } from './Navigator'
import { resumeTargets } from './openBook'
import { useReadAlong } from './ReadAlong'
import { Search, useBookSearch } from './Search'
import { useBook } from './useBook'
import { type Color, colors, type Draft, useHighlights } from './useHighlights'

interface Props {
  work: WorkDetail
  file: MediaFile
  saved: Progress | undefined
}

const percent = (fraction: number) => `${Math.floor(fraction * 100)}%`

export function BookReader({ work, file, saved }: Props) {
  const savePlace = useSavePlace(work.id, file.id)
  const leave = useLeave(work.id)
  const host = useRef<HTMLDivElement>(null)
  const savedCfi = useRef(saved?.cfi)
  const look = useLook()
  const [showControls, setShowControls] = useState(true)
  const [panel, setPanel] = useState<'contents' | 'search' | 'end' | Draft>()
  const close = () => setPanel(undefined)
  const [selected, setSelected] = useState<Passage>()
  /** The place before a jump, offered until reading goes on. */
  const [origin, setOrigin] = useState<Place>()
  const [lastSaved, setLastSaved] = useState<Place | 'spoken'>()

  // Only the reader's own moves are saved. Laying the same text out at another width is not one,
  // or the place would creep backwards with each change of device.
  function save(place: Place | undefined, fraction = place?.fraction ?? 0) {
    if (!place || place.isAside || along.narratorLeads) return
    savedCfi.current = place.cfi
    setLastSaved(place)
    savePlace({ cfi: place.cfi, percent: fraction * 100 })
  }

  // A place that came from the audiobook is a sentence, which the top of its page would fall short of.
  function saveHere() {
    const here = book?.place
    if (here && !(savedCfi.current && isWithin(startOf(savedCfi.current), here.cfi))) save(here)
  }

  function readOn(place: Place | undefined) {
    save(place)
    book?.marks.pointOut(undefined)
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
    onSelect: setSelected,
    onHighlightPressed: (cfi): void => setPanel(highlights.all.find((highlight) => highlight.cfi === cfi)),
  })
  const bookmarks = useReaderBookmarks(work.id)
  const highlights = useHighlights(work.id, file.id, book)
  const search = useBookSearch(book)
  const along = useReadAlong({
    work,
    file,
    book,
    saveHere,
    onSpoken: (cfi) => {
      savedCfi.current = cfi
      setLastSaved('spoken')
    },
  })
  // A look at a note or a search result is no place that has been reached.
  const reached = lastSaved === 'spoken' ? place : (lastSaved ?? origin ?? place)
  const screen: Controlled = {
    report: () => ({
      state: 'reading',
      file_id: file.id,
      has_next: true,
      ...(reached &&
        !reached.isAside && { cfi: reached.cfi, percent: Math.min(100, reached.fraction * 100) }),
    }),
    obey({ action, cfi }) {
      if (action === 'next' || action === 'previous') reader.turn(action === 'next' ? 1 : -1)
      else if (cfi) void jump(startOf(cfi)).then(save)
    },
  }
  // Until a page is turned by hand, a narrator who is only paused is still the one to control.
  useOnAir(work, lastSaved === 'spoken' && along.controls ? undefined : screen)
  useShortcuts({ ...turningShortcuts(reader), '/': () => setPanel('search') })

  // Looking up a mark or a word is not reading on, so the saved place waits for the next turn.
  function lookUp(mark: SavedPlace) {
    close()
    void jump(resumeTargets(mark, file.id)[0] ?? { fraction: 0 })
  }

  function takeSelection({ cfi, text }: Passage, color: Color): Draft {
    book?.marks.deselect()
    const where = {
      file_id: file.id,
      percent: (place?.fraction ?? 0) * 100,
      chapter_title: place?.chapter?.label.slice(0, 300),
    }
    return {
      ...where,
      ...highlights.all.find((old) => old.cfi === cfi),
      cfi,
      text: text.slice(0, 20_000),
      color,
    }
  }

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
            {place && (
              <BookmarkToggle
                bookmarks={bookmarks}
                isOnScreen={({ cfi = '', file_id }) =>
                  file_id === file.id && (cfi === startOf(place.cfi) || isWithin(cfi, place.cfi))
                }
                here={() => ({
                  file_id: file.id,
                  cfi: startOf(place.cfi),
                  percent: place.fraction * 100,
                  label:
                    joinFacts(place.chapter?.label.slice(0, 150), book.openingWords) ||
                    work.title.slice(0, 300),
                })}
              />
            )}
            {along.button}
            <IconButton icon={SearchIcon} label="Search this book" onPress={() => setPanel('search')} />
            <IconButton icon={List} label="Contents and marks" onPress={() => setPanel('contents')} />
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
      <div
        ref={host}
        hidden={Boolean(failure)}
        className={classes(
          styles.host,
          !book && styles.opening,
          Boolean(along.controls) && styles.aboveControls,
        )}
      />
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
      {along.controls}
      {selected && !book?.isFixed && (
        <SelectionBar
          onHighlight={(color) => highlights.save.mutate(takeSelection(selected, color))}
          onNote={() => setPanel(takeSelection(selected, colors[0]))}
        />
      )}
      {book && panel === 'contents' && (
        <Navigator
          onClose={close}
          parts={{
            contents: book.contents.length > 0 && (
              <Contents
                entries={book.contents}
                current={place?.chapter}
                onChoose={(href) => jump(href).then(save)}
                onClose={close}
              />
            ),
            bookmarks: <BookmarkList bookmarks={bookmarks} onGo={lookUp} />,
            highlights: !book.isFixed && (
              <HighlightList workId={work.id} highlights={highlights} onGo={lookUp} onEdit={setPanel} />
            ),
          }}
        />
      )}
      {panel === 'search' && (
        <Search
          {...search}
          onChoose={(cfi) => jump(cfi).then(() => book?.marks.pointOut(cfi))}
          onClose={close}
        />
      )}
      {typeof panel === 'object' && <HighlightDialog draft={panel} highlights={highlights} onClose={close} />}
      {panel === 'end' && <EndDialog work={work} onClose={close} />}
    </ReaderFrame>
  )
}
