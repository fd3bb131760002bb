import { List } from 'lucide-react'
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import type { MediaFile, Progress, WorkDetail } from '../../../api/types'
import { useLeave } from '../../../progress/OpenTitle'
import { IconButton } from '../../../ui/Button'
import { classes } from '../../../ui/classes'
import { Dialog } from '../../../ui/Dialog'
import { Scrubber } from '../../../ui/Scrubber'
import { useShortcuts } from '../../../ui/useShortcuts'
import { useOnAir } from '../../companion/onAir'
import { BookmarkList, BookmarkToggle, useReaderBookmarks } from '../bookmarks'
import { EndDialog } from '../EndDialog'
import { ReaderFooter, ReaderFrame } from '../ReaderFrame'
import { type Step, type Turning, turningShortcuts, watchTouch, wheelTurner } from '../turning'
import { useSavePlace } from '../useSavePlace'
import { Page } from './Page'
import styles from './PageReader.module.css'
import { Strip } from './Strip'
import { groupPages, resumePage } from './spreads'
import { usePageOptions } from './usePageOptions'

const groupsAhead = 3

interface Props {
  work: WorkDetail
  file: MediaFile
  count: number
  saved: Progress | undefined
}

/** Reads a comic or PDF as pictures, which the server gives one page at a time. */
export function PageReader({ work, file, count, saved }: Props) {
  const save = useSavePlace(work.id, file.id)
  const bookmarks = useReaderBookmarks(work.id)
  const leave = useLeave(work.id)
  const { isStrip, paired, fullWidth, rightToLeft, menu } = usePageOptions(work)
  const [page, setPage] = useState(() => resumePage(saved, file.id, count))
  const [wide, setWide] = useState<ReadonlySet<number>>(new Set())
  const [showControls, setShowControls] = useState(true)
  const [panel, setPanel] = useState<'bookmarks' | 'end'>()
  const [jumps, setJumps] = useState(0)
  const stage = useRef<HTMLElement>(null)

  const groups = useMemo(() => groupPages(count, paired, wide), [count, paired, wide])
  const index = groups.findIndex((group) => group.includes(page))
  const shown = groups[index] ?? [page]
  const sides = rightToLeft ? (['right', 'left'] as const) : (['left', 'right'] as const)
  const nearby = groups.slice(Math.max(0, index - 1), index + 1 + groupsAhead).flat()

  function goTo(target: number) {
    const seen = groups.find((group) => group.includes(target))?.at(-1) ?? target
    setPage(target)
    setJumps(jumps + 1)
    if (!isStrip) stage.current?.scrollTo(0, 0)
    save({ page: target, percent: (seen / count) * 100 })
  }

  function turn(step: Step) {
    const target = groups[index + step]?.[0]
    if (target) goTo(target)
    else if (step > 0) {
      save({ page: count, percent: 100 })
      setPanel('end')
    }
  }

  /** At full width, the keys that mean "on" go down the page before they turn it. */
  function readOn(step: Step) {
    const view = stage.current
    const room = view && (step > 0 ? view.scrollHeight - view.clientHeight - view.scrollTop : view.scrollTop)
    if (view && room && room > 1) view.scrollBy(0, step * view.clientHeight * 0.8)
    else reader.turn(step)
  }

  const reader: Turning = {
    rightToLeft,
    leave,
    toggleControls: () => setShowControls(!showControls),
    turn(step) {
      setShowControls(false)
      turn(step)
    },
  }
  useOnAir(work, {
    report: () => ({
      state: 'reading',
      file_id: file.id,
      page,
      percent: (page / count) * 100,
      has_next: true,
    }),
    obey({ action, page: target }) {
      if (action === 'next' || action === 'previous') reader.turn(action === 'next' ? 1 : -1)
      else if (target) goTo(target)
    },
  })
  const { ArrowLeft, ArrowRight } = turningShortcuts(reader)
  useShortcuts({
    ...turningShortcuts({ ...reader, turn: readOn }),
    ArrowLeft,
    ArrowRight,
    Home: () => goTo(1),
    End: () => goTo(count),
  })

  const currentReader = useEffectEvent(() => reader)
  useEffect(() => {
    if (!stage.current) return
    const listening = new AbortController()
    const { signal } = listening
    const current = () => currentReader()
    watchTouch(stage.current, current, { signal, swipe: true })
    if (!fullWidth) stage.current.addEventListener('wheel', wheelTurner(current), { signal, passive: true })
    return () => listening.abort()
  }, [fullWidth])

  return (
    <ReaderFrame
      work={work}
      theme="dark"
      showControls={showControls}
      className={classes(styles.reader, showControls && styles.betweenBars)}
      actions={
        <>
          <BookmarkToggle
            bookmarks={bookmarks}
            isOnScreen={(mark) => mark.file_id === file.id && shown.includes(mark.page ?? 0)}
            here={() => ({ file_id: file.id, page, percent: (page / count) * 100, label: `Page ${page}` })}
          />
          <IconButton icon={List} label="Bookmarks" onPress={() => setPanel('bookmarks')} />
          {menu}
        </>
      }
      footer={
        <ReaderFooter rightToLeft={rightToLeft} onTurn={turn} place={`${shown.join('–')} / ${count}`}>
          <Scrubber
            label="Page"
            min={1}
            max={count}
            value={shown.includes(count) ? count : page}
            onStep={turn}
            rightToLeft={rightToLeft}
            describe={(value) => `Page ${Math.round(value)} of ${count}`}
            preview={(value) => ({ label: `Page ${Math.round(value)}` })}
            onCommit={(value) => goTo(Math.round(value))}
          />
        </ReaderFooter>
      }
    >
      <section
        ref={stage}
        aria-label="Pages"
        tabIndex={fullWidth ? 0 : undefined}
        dir={rightToLeft ? 'rtl' : 'ltr'}
        className={classes(
          styles.stage,
          isStrip ? styles.strip : fullWidth ? styles.fullWidth : styles.whole,
        )}
      >
        {isStrip && (
          <Strip
            stage={stage}
            file={file}
            count={count}
            page={page}
            jumps={jumps}
            onReach={(reached, atEnd) => {
              setPage(reached)
              save({ page: reached, percent: ((atEnd ? count : reached - 1) / count) * 100 })
            }}
          />
        )}
        {(isStrip ? [] : nearby).map((number) => (
          <Page
            key={number}
            file={file}
            page={number}
            hidden={!shown.includes(number)}
            side={shown.length > 1 ? sides[shown.indexOf(number)] : undefined}
            onWide={(found) => setWide((known) => new Set(known).add(found))}
          />
        ))}
      </section>
      {panel === 'bookmarks' && (
        <Dialog title="Bookmarks" onClose={() => setPanel(undefined)}>
          <BookmarkList
            bookmarks={bookmarks}
            onGo={(mark) => {
              goTo(resumePage(mark, file.id, count))
              setPanel(undefined)
            }}
          />
        </Dialog>
      )}
      {panel === 'end' && <EndDialog work={work} onClose={() => setPanel(undefined)} />}
    </ReaderFrame>
  )
}
