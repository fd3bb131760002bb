import { useQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import { useState } from 'react'
import type { Universe } from '../../api/types'
import { useChange } from '../../api/useChange'
import { universeByline } from '../../catalog/words'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Entries, Entry, Remark } from '../../ui/Entries'
import { FormError } from '../../ui/Field'
import { Loading } from '../../ui/Spinner'
import { useAnnounce } from '../../ui/Toasts'
import { NewUniverse } from './editing/NewUniverse'
import { changeTitles, universesQuery } from './queries'

export function AddToUniverse({ workIds, onClose }: { workIds: string[]; onClose: () => void }) {
  const { data, error } = useQuery(universesQuery)
  const [making, setMaking] = useState(false)
  const announce = useAnnounce()
  const add = useChange(({ id }: Universe) => changeTitles(id, { add: workIds }), { inForm: true })
  function finish({ title }: Universe) {
    announce(`Added to ${title}.`)
    onClose()
  }

  if (making) return <NewUniverse workIds={workIds} onMade={finish} onClose={onClose} />
  return (
    <Dialog title="Add to a Universe" onClose={onClose}>
      {!data && !error && <Loading />}
      {data && (
        <Remark>
          {data.length > 0 ? 'A title is in one Universe at a time.' : 'There are no Universes yet.'}
        </Remark>
      )}
      {data && data.length > 0 && (
        <Entries label="Universes">
          {data.map((universe) => (
            <Entry
              key={universe.id}
              details={[universeByline(universe)]}
              onPress={() => add.isPending || add.mutate(universe, { onSuccess: () => finish(universe) })}
            >
              {universe.title}
            </Entry>
          ))}
        </Entries>
      )}
      <FormError error={error ?? add.error} />
      <Button icon={Plus} onPress={() => setMaking(true)}>
        New Universe
      </Button>
    </Dialog>
  )
}
