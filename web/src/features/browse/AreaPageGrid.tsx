import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query'
import { lazy, type ReactNode, Suspense } from 'react'
import type { Work } from '../../api/types'
import { WorkCard } from '../../catalog/Cards'
import type { Shape } from '../../ui/Artwork'
import { VirtualGrid } from '../../ui/VirtualGrid'

const SelectGrid = lazy(async () => ({ default: (await import('../editor/SelectGrid')).SelectGrid }))

export interface GridProps {
  query: UseInfiniteQueryResult<InfiniteData<{ items: Work[] }>>
  frame: Shape
  empty: ReactNode
}

/** Present while a curator is selecting titles. */
export type Selecting = { onDone: () => void } | undefined

export function TitleGrid({ selecting, ...props }: GridProps & { selecting: Selecting }) {
  const plain = (
    <VirtualGrid label="Titles" query={props.query} shape={props.frame} empty={props.empty}>
      {(work) => <WorkCard work={work} frame={props.frame} />}
    </VirtualGrid>
  )
  if (!selecting) return plain
  return (
    <Suspense fallback={plain}>
      <SelectGrid {...props} {...selecting} />
    </Suspense>
  )
}
