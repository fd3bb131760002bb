import { Heart, ListCheck, ListPlus, Star } from 'lucide-react'
import { Radio, RadioGroup } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import type { Schemas, Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { type ButtonLook, IconButton } from '../../ui/Button'
import styles from './Marks.module.css'

/** A title's marks, showing a change while it is on its way. */
export function useMarks(work: Work) {
  const { mutate, isPending, variables } = useChange((body: Partial<Work['marks']>) =>
    unwrap(api.PATCH('/api/v1/works/{id}/marks', { params: { path: { id: work.id } }, body })),
  )
  return { ...work.marks, ...(isPending && variables), mark: mutate }
}

export function LikeButton({ work, ...look }: { work: Work } & ButtonLook) {
  return <Like {...look} {...useMarks(work)} />
}

type Marking = {
  liked: boolean
  rating: number
  mark: (change: { liked?: boolean; rating?: number }) => void
}

/** The like and rating of an artist, an author or an actor. */
export function PersonMarks({ person: { id, liked, rating } }: { person: Schemas['PersonDetail'] }) {
  const { mutate, isPending, variables } = useChange((body: Schemas['PersonMarks']) =>
    unwrap(api.PATCH('/api/v1/people/{id}/marks', { params: { path: { id } }, body })),
  )
  const marking = { liked, rating, ...(isPending && variables), mark: mutate }
  return (
    <>
      <Like variant="secondary" {...marking} />
      <Stars {...marking} />
    </>
  )
}

function Like({ liked, mark, size, variant }: Marking & ButtonLook) {
  return (
    <IconButton
      size={size}
      variant={variant}
      icon={Heart}
      filled={liked}
      label="Like"
      aria-pressed={liked}
      onPress={() => mark({ liked: !liked })}
    />
  )
}

export function MyListButton({ work, size }: { work: Work } & ButtonLook) {
  const { listed, mark } = useMarks(work)
  return (
    <IconButton
      icon={listed ? ListCheck : ListPlus}
      size={size}
      variant={listed ? 'primary' : 'secondary'}
      label={listed ? 'Take off My list' : 'Add to My list'}
      onPress={() => mark({ listed: !listed })}
    />
  )
}

export const stars = [1, 2, 3, 4, 5]

export function starsName(count: number): string {
  return count === 1 ? '1 star' : `${count} stars`
}

export function Rating({ work }: { work: Work }) {
  return <Stars {...useMarks(work)} />
}

function Stars({ rating, mark }: Marking) {
  return (
    <div className={styles.rating}>
      <RadioGroup
        aria-label="Your rating"
        orientation="horizontal"
        value={rating ? String(rating) : null}
        onChange={(value) => mark({ rating: Number(value) })}
        className={styles.stars}
      >
        {stars.map((count) => (
          <Radio key={count} value={String(count)} aria-label={starsName(count)} className={styles.star}>
            <Star
              size={18}
              fill={count <= rating ? 'currentColor' : 'none'}
              data-lit={count <= rating || undefined}
            />
          </Radio>
        ))}
      </RadioGroup>
      {rating > 0 && (
        <button type="button" className={styles.clear} onClick={() => mark({ rating: 0 })}>
          Clear rating
        </button>
      )}
    </div>
  )
}
