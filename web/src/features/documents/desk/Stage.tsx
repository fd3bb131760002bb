import { useQuery } from '@tanstack/react-query'
import { ChevronDown, ChevronUp, FileWarning, TextSelect, ZoomIn, ZoomOut } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { api, unwrap } from '../../../api/client'
import { IconButton } from '../../../ui/Button'
import { FormError } from '../../../ui/Field'
import { formatCount } from '../../../ui/format'
import { EmptyState } from '../../../ui/States'
import { useShortcuts } from '../../../ui/useShortcuts'
import { Marked } from '../parts'
import { type Doc, keyOf, pageUrl } from '../queries'
import styles from './Desk.module.css'

const zooms = [1, 1.5, 2.2]

interface Props {
  doc: Doc
  q?: string
  /** The page to open at. */
  page?: number
}

/** A document's pages, one under another, with a search's words marked on them. */
export function Stage({ doc, q, page }: Props) {
  const scroller = useRef<HTMLElement>(null)
  const hasPictures = doc.file_kind === 'pdf' || doc.file_kind === 'image'
  const [asText, setAsText] = useState(false)
  const [zoom, setZoom] = useState(0)
  const [chosen, setChosen] = useState(page)
  const hits = useQuery({
    queryKey: keyOf('matches', doc.id, q),
    queryFn: ({ signal }) =>
      unwrap(
        api.GET('/api/v1/view/documents/{id}/matches', {
          params: { path: { id: doc.id }, query: { q } },
          signal,
        }),
      ),
    enabled: Boolean(q),
  }).data?.items
  const target = chosen ?? hits?.[0]
  const place = hits?.indexOf(target ?? 0) ?? -1
  const step = (by: number) => hits?.length && setChosen(hits.at((place + by) % hits.length))
  const scroll = (screens: number) => () =>
    scroller.current?.scrollBy({ top: screens * scroller.current.clientHeight })
  useShortcuts({
    ArrowDown: scroll(0.15),
    ArrowUp: scroll(-0.15),
    PageDown: scroll(0.9),
    PageUp: scroll(-0.9),
    n: (event) => step(event.shiftKey ? -1 : 1),
  })

  if (doc.pages === 0 && (doc.problem || doc.no_text)) {
    return (
      <div className={styles.unshown}>
        <EmptyState icon={FileWarning} title="No preview">
          {doc.text_problem ?? doc.problem} The file is kept as it is, and can be downloaded.
        </EmptyState>
      </div>
    )
  }
  return (
    <div className={styles.stage}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section ref={scroller} aria-label="Pages" tabIndex={0} className={styles.scroller}>
        <div className={styles.pages} style={{ width: `calc(min(100%, 52rem) * ${zooms[zoom]})` }}>
          {Array.from({ length: Math.max(doc.pages, 1) }, (_, index) => index + 1).map((number) => (
            <Page
              key={number}
              doc={doc}
              number={number}
              q={hits?.includes(number) ? q : undefined}
              asText={asText || !hasPictures}
              isTarget={number === target}
            />
          ))}
        </div>
      </section>
      <div className={styles.controls}>
        {hits && hits.length > 0 && (
          <span role="status">
            {hits.length === 1
              ? `Found on page ${hits[0]}`
              : `Page ${target}, of ${hits.length} with a match`}
          </span>
        )}
        {!hits?.length && doc.pages > 0 && <span>{formatCount(doc.pages, 'page')}</span>}
        {hits && hits.length > 1 && (
          <>
            <IconButton size="small" icon={ChevronUp} label="Previous match" onPress={() => step(-1)} />
            <IconButton size="small" icon={ChevronDown} label="Next match" onPress={() => step(1)} />
          </>
        )}
        <IconButton
          size="small"
          icon={ZoomOut}
          label="Zoom out"
          isDisabled={zoom === 0}
          onPress={() => setZoom(zoom - 1)}
        />
        <IconButton
          size="small"
          icon={ZoomIn}
          label="Zoom in"
          isDisabled={zoom === zooms.length - 1}
          onPress={() => setZoom(zoom + 1)}
        />
        {hasPictures && (
          <IconButton
            size="small"
            variant={asText ? 'primary' : 'ghost'}
            icon={TextSelect}
            label="Show the text"
            aria-pressed={asText}
            onPress={() => setAsText(!asText)}
          />
        )}
      </div>
    </div>
  )
}

interface PageProps {
  doc: Doc
  number: number
  q?: string
  asText: boolean
  isTarget: boolean
}

function Page({ doc, number, q, asText, isTarget }: PageProps) {
  const frame = useRef<HTMLDivElement>(null)
  const [isNear, setNear] = useState(number === 1 || isTarget)
  const [picture, setPicture] = useState<{ ratio?: number; failed?: string }>({})
  const url = pageUrl(doc, number)
  const showsText = asText || picture.failed === url
  const { data, error } = useQuery({
    queryKey: keyOf('page', doc.id, number, q),
    queryFn: ({ signal }) => {
      const params = { path: { id: doc.id, number }, query: { q } }
      return unwrap(api.GET('/api/v1/view/documents/{id}/pages/{number}', { params, signal }))
    },
    enabled: isNear && (showsText || Boolean(q)),
  })
  useEffect(() => {
    if (isNear || !frame.current) return
    const observer = new IntersectionObserver(
      (seen) => seen.some((one) => one.isIntersecting) && setNear(true),
      {
        root: frame.current.closest('section'),
        rootMargin: '100% 0px',
      },
    )
    observer.observe(frame.current)
    return () => observer.disconnect()
  }, [isNear])
  const ratio = picture.ratio ?? (doc.width && doc.height ? doc.width / doc.height : Math.SQRT1_2)
  // Its marks, and its own shape, each move what should be in view.
  const layout = isTarget && `${Boolean(data)} ${ratio} ${showsText}`
  useEffect(() => {
    if (!layout) return
    const mark = frame.current?.querySelector('mark')
    ;(mark ?? frame.current)?.scrollIntoView({ block: mark ? 'center' : 'start', inline: 'nearest' })
  }, [layout])

  if (showsText) {
    return (
      <div ref={frame} className={styles.text} dir="auto" style={data ? undefined : { aspectRatio: ratio }}>
        {!asText && <p className={styles.aside}>This page cannot be drawn now. Here is its text.</p>}
        {data && <Marked spans={data.spans} />}
        {data?.spans.every(({ text }) => !text.trim()) && (
          <p className={styles.aside}>
            {doc.text_state === 'read' ? `No text on page ${number}.` : 'Its text is yet to be read.'}
          </p>
        )}
        <FormError error={error} />
      </div>
    )
  }
  return (
    <div ref={frame} className={styles.page} style={{ aspectRatio: ratio }}>
      {isNear && (
        <img
          src={url}
          alt={`Page ${number}`}
          onLoad={({ currentTarget: image }) =>
            setPicture({ ratio: image.naturalWidth / image.naturalHeight })
          }
          onError={() => setPicture({ failed: url })}
        />
      )}
      {[...(data?.boxes ?? []).entries()].map(([place, { x, y, width, height }]) => (
        <mark
          key={place}
          style={{
            left: `${x * 100}%`,
            top: `${y * 100}%`,
            width: `${width * 100}%`,
            height: `${height * 100}%`,
          }}
        />
      ))}
    </div>
  )
}
