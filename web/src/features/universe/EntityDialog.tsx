import { Pencil, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useSession } from '../../api/useSession'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { Remark } from '../../ui/Entries'
import { EntityCard } from './EntityCard'
import { EditEntity } from './editing/EntityEditor'
import { usePlace, type World } from './world'

/** The card of the entity that the address names, over the part of the page that it came from. */
export function EntityDialog({ world, entityId: id }: { world: World; entityId: string }) {
  const { mayCurate } = useSession()
  const [{ part }, move] = usePlace(world.id)
  const [task, setTask] = useState<'edit' | 'delete'>()
  const entity = world.find(id)
  const close = () => move({ entity: undefined })
  const endTask = () => setTask(undefined)

  if (!entity) {
    return (
      <Dialog title="Not met yet" onClose={close}>
        <Remark>This lies further on than you have got, or is no longer in this Universe.</Remark>
      </Dialog>
    )
  }
  if (task === 'edit') return <EditEntity world={world} entity={entity} onClose={endTask} />
  if (task === 'delete') {
    const remove = () => unwrap(api.DELETE('/api/v1/entities/{id}', { params: { path: { id } } })).then(close)
    return (
      <Confirm title={`Delete ${entity.name}?`} action="Delete" send={remove} onClose={endTask}>
        <Remark>
          The description, appearances and relationships go for good, for everyone. No title is touched.
        </Remark>
      </Confirm>
    )
  }
  const actions = mayCurate && entity.source !== 'plugin' && (
    <>
      <Button size="small" variant="ghost" icon={Pencil} onPress={() => setTask('edit')}>
        Edit
      </Button>
      {entity.source === 'person' && (
        <Button size="small" variant="ghost" icon={Trash2} onPress={() => setTask('delete')}>
          Delete
        </Button>
      )}
    </>
  )
  return (
    <Dialog title={entity.name} wide onClose={close}>
      <EntityCard key={id} world={world} entity={entity} part={part} actions={actions} />
    </Dialog>
  )
}
