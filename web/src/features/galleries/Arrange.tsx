import { Grip } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button, GridList, GridListItem, useDragAndDrop } from 'react-aria-components'
import { useChange } from '../../api/useChange'
import { Remark } from '../../ui/Entries'
import { Form } from '../../ui/Form'
import styles from './Galleries.module.css'
import { touches } from './queries'

export interface Tile {
  id: string
  name: string
  face: ReactNode
}

interface Props {
  label: string
  tiles: Tile[]
  /** Writes each one's name under it. */
  named?: boolean
  save: (ids: string[]) => Promise<unknown>
  extra?: ReactNode
  onClose: () => void
}

/** Pictures that are put in order by dragging, or by keyboard. */
export function Arrange({ label, tiles, named, save, extra, onClose }: Props) {
  const [order, setOrder] = useState(tiles)
  const change = useChange(() => save(order.map(({ id }) => id)), { touches, inForm: true })
  const { dragAndDropHooks } = useDragAndDrop({
    getItems: (keys) => order.filter(({ id }) => keys.has(id)).map(({ name }) => ({ 'text/plain': name })),
    onReorder({ keys, target }) {
      const cut = order.findIndex(({ id }) => id === target.key) + (target.dropPosition === 'after' ? 1 : 0)
      const stays = ({ id }: Tile) => !keys.has(id)
      setOrder([
        ...order.slice(0, cut).filter(stays),
        ...order.filter(({ id }) => keys.has(id)),
        ...order.slice(cut).filter(stays),
      ])
    },
  })
  return (
    <Form
      action="Save order"
      change={change}
      extra={extra}
      onCancel={onClose}
      onSubmit={() => change.submit(undefined, onClose)}
    >
      <Remark>
        Drag them into place. On a touch screen, hold one first; with a keyboard, press Enter on its handle.
      </Remark>
      <GridList
        aria-label={label}
        layout="grid"
        keyboardNavigationBehavior="tab"
        items={order}
        dragAndDropHooks={dragAndDropHooks}
        className={styles.arranging}
      >
        {({ id, name, face }) => (
          <GridListItem id={id} textValue={name} className={styles.movable}>
            <span className={styles.face}>{face}</span>
            {named && <span dir="auto">{name}</span>}
            <Button slot="drag" className={styles.handle}>
              <Grip size={16} />
            </Button>
          </GridListItem>
        )}
      </GridList>
    </Form>
  )
}
