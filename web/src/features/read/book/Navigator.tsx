import { Download, Pencil } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Highlight } from '../../../api/types'
import { serverUrl } from '../../../api/urls'
import { buttonClass, IconButton } from '../../../ui/Button'
import { Chips } from '../../../ui/Chips'
import { Dialog } from '../../../ui/Dialog'
import { Entries, Entry, Remark } from '../../../ui/Entries'
import { FormError } from '../../../ui/Field'
import { joinFacts } from '../../../ui/format'
import type { Highlights } from './useHighlights'

const names = { contents: 'Contents', bookmarks: 'Bookmarks', highlights: 'Highlights' }
type Part = keyof typeof names

/** The ways to move about a book. A part that is absent gets no tab. */
export function Navigator({ parts, onClose }: { parts: Record<Part, ReactNode>; onClose: () => void }) {
  const options = (Object.keys(names) as Part[])
    .filter((id) => parts[id])
    .map((id) => ({ id, name: names[id] }))
  const [part, setPart] = useState(options[0]?.id ?? 'bookmarks')
  return (
    <Dialog title="In this book" onClose={onClose}>
      <Chips label="Show" options={options} selected={[part]} onChange={([next]) => next && setPart(next)} />
      {parts[part]}
    </Dialog>
  )
}

interface ListProps {
  workId: string
  highlights: Highlights
  onGo: (highlight: Highlight) => void
  onEdit: (highlight: Highlight) => void
}

const longestQuote = 240

export function HighlightList({ workId, highlights: { all, error }, onGo, onEdit }: ListProps) {
  if (error) return <FormError error={error} />
  if (all.length === 0) return <Remark>No highlights yet. Select some text to make one.</Remark>
  return (
    <>
      <Entries label="Highlights">
        {all.map((highlight) => {
          const { id, text, note, color, chapter_title, percent } = highlight
          return (
            <Entry
              key={id}
              color={color}
              details={[note, joinFacts(chapter_title, `${Math.floor(percent)}%`)]}
              onPress={() => onGo(highlight)}
              actions={
                <IconButton
                  icon={Pencil}
                  size="small"
                  label="Change this highlight"
                  onPress={() => onEdit(highlight)}
                />
              }
            >
              {text.length > longestQuote ? `${text.slice(0, longestQuote)}…` : text}
            </Entry>
          )
        })}
      </Entries>
      <a href={serverUrl(`stream/works/${workId}/highlights`)} download className={buttonClass()}>
        <Download />
        Save as Markdown
      </a>
    </>
  )
}
