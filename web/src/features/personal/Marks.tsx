import { Heart, ListCheck, ListPlus, Star } from 'lucide-react'
import { Radio, RadioGroup } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import type { Work } from '../../api/types'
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
  const { liked, mark } = useMarks(work)
  return (
    <IconButton
      {...look}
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
  const { rating, mark } = useMarks(work)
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
