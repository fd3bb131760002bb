import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import type { MediaFile } from '../../../api/types'
import { Page } from './Page'

const pagesAhead = 4

interface Props {
  stage: RefObject<HTMLElement | null>
  file: MediaFile
  count: number
  page: number
  /** Changes when the page was chosen, rather than scrolled to. */
  jumps: number
  onReach: (page: number, atEnd: boolean) => void
}

/** Pages end to end with no gap, as a webtoon is drawn. Only those near the reader are fetched. */
export function Strip({ stage, file, count, page, jumps, onReach }: Props) {
  const strip = useRef<HTMLDivElement>(null)
  // A page that has loaded stays, or the strip would change its length above the reader.
  const [fetched, setFetched] = useState<ReadonlySet<number>>(new Set())
  const near = Array.from({ length: pagesAhead + 2 }, (_, i) => page - 1 + i)
  if (near.some((number) => !fetched.has(number))) setFetched(new Set([...fetched, ...near]))

  const showPage = useEffectEvent((_jump: number) => strip.current?.children[page - 1]?.scrollIntoView())
  useLayoutEffect(() => void showPage(jumps), [jumps])

  // A page that loads above the reader must not push theirs down. Not every browser sees to that.
  const isAbove = useEffectEvent((index: number) => index < page - 1)
  useLayoutEffect(() => {
    const pages = [...(strip.current?.children ?? [])]
    const heightOf = (one: Element) => one.getBoundingClientRect().height
    const heights = pages.map(heightOf)
    const observer = new ResizeObserver((entries) => {
      for (const { target } of entries) {
        const index = pages.indexOf(target)
        const grown = heightOf(target) - (heights[index] ?? 0)
        heights[index] = heightOf(target)
        if (isAbove(index)) stage.current?.scrollBy(0, grown)
      }
    })
    for (const one of pages) observer.observe(one)
    return () => observer.disconnect()
  }, [stage])

  const onScroll = useEffectEvent(({ scrollTop, scrollHeight, clientHeight }: HTMLElement) => {
    const pages = [...(strip.current?.children ?? [])]
    const atEnd = scrollHeight - scrollTop - clientHeight < 2
    const reached = atEnd
      ? count
      : pages.findIndex((one) => one.getBoundingClientRect().bottom > clientHeight / 6) + 1
    if (reached > 0 && (reached !== page || atEnd)) onReach(reached, atEnd)
  })
  useEffect(() => {
    const view = stage.current
    const listener = () => view && onScroll(view)
    view?.addEventListener('scroll', listener, { passive: true })
    return () => view?.removeEventListener('scroll', listener)
  }, [stage])

  return (
    <div ref={strip}>
      {Array.from({ length: count }, (_, i) => i + 1).map((number) => (
        <div key={number}>{fetched.has(number) && <Page file={file} page={number} hidden={false} />}</div>
      ))}
    </div>
  )
}
