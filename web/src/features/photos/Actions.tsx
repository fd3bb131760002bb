import { Archive, ArchiveRestore, Eye, EyeOff, Heart, Trash2, Undo2 } from 'lucide-react'
import type { ComponentType } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import type { PhotoFeed } from './feed'
import type { SelectionProps } from './parts'

type Change = Partial<Record<'favorite' | 'archived' | 'hidden' | 'trashed', boolean>>
interface Props extends Omit<SelectionProps, 'space'> {
  feed: PhotoFeed
  actions: ComponentType<SelectionProps>[]
}

const mostPerRequest = 2000

export function Actions({ feed, actions, items, onDone }: Props) {
  const change = useChange(
    async (body: Change) => {
      for (let at = 0; at < items.length; at += mostPerRequest) {
        const item_ids = items.slice(at, at + mostPerRequest).map(({ id }) => id)
        await unwrap(api.PATCH('/api/v1/view/items', { body: { ...body, item_ids } }))
      }
    },
    { touches: keys.view },
  )
  const making = (body: Change) => ({
    isPending: change.isPending,
    onPress: () => change.submit(body, onDone),
  })
  const [archived, hidden, trashed] = ['archived', 'hidden', 'trashed'].map((state) =>
    items.every((item) => item.state === state),
  )
  const favorite = items.every((item) => item.favorite)
  if (trashed) {
    return (
      feed.changeable && (
        <Button icon={Undo2} {...making({ trashed: false })}>
          Restore
        </Button>
      )
    )
  }
  return (
    <>
      {[...actions.entries()].map(([place, Action]) => (
        <Action key={place} items={items} space={items[0]?.shared ? 'shared' : 'mine'} onDone={onDone} />
      ))}
      {feed.changeable && (
        <>
          <IconButton
            icon={Heart}
            filled={favorite}
            label={favorite ? 'Remove from favourites' : 'Favourite'}
            {...making({ favorite: !favorite })}
          />
          {!hidden && (
            <IconButton
              icon={archived ? ArchiveRestore : Archive}
              label={archived ? 'Unarchive' : 'Archive'}
              {...making({ archived: !archived })}
            />
          )}
          <IconButton
            icon={hidden ? Eye : EyeOff}
            label={hidden ? 'Unhide' : 'Hide'}
            {...making({ hidden: !hidden })}
          />
          <IconButton icon={Trash2} label="Move to Trash" {...making({ trashed: true })} />
        </>
      )}
    </>
  )
}
