import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react'
import type { MediaFile, Progress } from '../../../api/types'
import type { Failure } from '../../../playback/failure'
import { runShortcut } from '../../../ui/useShortcuts'
import { type Turning, turningShortcuts, watchTouch, wheelTurner } from '../turning'
import { appearanceOf, type Look } from './appearance'
import type { BookEvents, BookView, Place } from './BookView'
import { describeFailure, fetchBook, resumeTargets } from './openBook'

interface Options extends Pick<BookEvents, 'onDragged' | 'onLink' | 'onSelect' | 'onHighlightPressed'> {
  file: MediaFile
  saved: Progress | undefined
  look: Look
  reader: Turning
}

/** Shows a book in `host` from its saved place. `book` is given only once that place is on screen. */
export function useBook(host: RefObject<HTMLElement | null>, options: Options) {
  const { file, saved } = options
  const [book, setBook] = useState<BookView>()
  const [place, setPlace] = useState<Place>()
  const [failure, setFailure] = useState<Failure>()
  const latest = useEffectEvent(() => options)
  const failed = failure !== undefined

  // A layout effect, because its clean-up runs while the host is still in the page.
  useLayoutEffect(() => {
    const element = host.current
    if (!element || failed) return
    const open = new AbortController()
    const { signal } = open
    const reader = () => latest().reader
    const onWheel = wheelTurner(reader)
    const listen = (surface: HTMLElement | Document, swipe: boolean) => {
      watchTouch(surface, reader, { signal, swipe, selectable: surface !== element && !swipe })
      surface.addEventListener('wheel', onWheel as EventListener, { signal, passive: true })
    }

    async function show(element: HTMLElement) {
      const view = await fetchBook(file, signal)
      if (signal.aborted) return view.close()
      signal.addEventListener('abort', () => view.close())
      await view.mount(element, {
        onPlace: setPlace,
        onDragged: (place) => latest().onDragged(place),
        onLink: (target) => latest().onLink(target),
        onSelect: (passage) => latest().onSelect(passage),
        onHighlightPressed: (cfi) => latest().onHighlightPressed(cfi),
        onDocument(page) {
          listen(page, view.isFixed)
          page.addEventListener('keydown', (event) => runShortcut(turningShortcuts(reader()), event))
        },
      })
      view.setAppearance(appearanceOf(element, latest().look))
      await view.start(resumeTargets(saved, file.id))
      listen(element, view.isFixed)
      if (!signal.aborted) setBook(view)
    }
    show(element).catch((error: unknown) => signal.aborted || setFailure(describeFailure(error, file)))
    return () => open.abort()
  }, [host, file, saved, failed])

  const { textSize, theme, font, spacing } = options.look
  useEffect(() => {
    const apply = () =>
      host.current && book?.setAppearance(appearanceOf(host.current, { textSize, theme, font, spacing }))
    const system = matchMedia('(prefers-color-scheme: dark)')
    apply()
    system.addEventListener('change', apply)
    return () => system.removeEventListener('change', apply)
  }, [book, host, textSize, theme, font, spacing])

  return { book, place, failure, retry: () => setFailure(undefined) }
}
