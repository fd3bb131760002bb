import type { UseQueryResult } from '@tanstack/react-query'
import { type LucideIcon, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../../ui/Button'
import { Note } from '../../../ui/Panel'
import { Loading } from '../../../ui/Spinner'
import { EmptyState, ErrorState } from '../../../ui/States'
import styles from './Organise.module.css'

interface Props<T> {
  query: UseQueryResult<T[]>
  icon: LucideIcon
  /** What one of them is called. */
  word: string
  about: string
  /** Sets them side by side. */
  tiled?: boolean
  onNew: () => void
  children: (item: T, place: number, all: T[]) => ReactNode
}

/** Things of one sort, what they are for, and the way to another. */
export function Listing<T>({ query, icon, word, about, tiled, onNew, children }: Props<T>) {
  if (!query.data)
    return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />
  const add = (
    <Button variant="primary" size="small" icon={Plus} onPress={onNew}>
      New {word}
    </Button>
  )
  if (query.data.length === 0) {
    return (
      <EmptyState icon={icon} title={`No ${word}s yet`} action={add}>
        {about}
      </EmptyState>
    )
  }
  return (
    <>
      <div className={styles.about}>
        <Note>{about}</Note>
        {add}
      </div>
      <ul className={tiled ? styles.tiles : styles.cards}>{query.data.map(children)}</ul>
    </>
  )
}
