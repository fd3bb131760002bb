import { useQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import { useState } from 'react'
import type { Collection } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Entries, Entry, Remark } from '../../ui/Entries'
import { FormError } from '../../ui/Field'
import { Loading } from '../../ui/Spinner'
import { useAnnounce } from '../../ui/Toasts'
import { CollectionDialog } from './CollectionDialog'
import { changeCollection, collectionsQuery } from './queries'

export function AddToCollection({ workIds, onClose }: { workIds: string[]; onClose: () => void }) {
  const { data, error } = useQuery(collectionsQuery)
  const byHand = data?.filter(({ smart }) => !smart)
  const [making, setMaking] = useState(false)
  const announce = useAnnounce()
  const add = useChange((id: string) => changeCollection(id, { add: workIds }), { inForm: true })
  function finish({ title }: Collection) {
    announce(`Added to ${title}.`)
    onClose()
  }

  if (making) return <CollectionDialog workIds={workIds} onSaved={finish} onClose={onClose} />
  return (
    <Dialog title="Add to a Collection" onClose={onClose}>
      {!byHand && !error && <Loading />}
      {byHand?.length === 0 && <Remark>There are no Collections picked by hand yet.</Remark>}
      {byHand && byHand.length > 0 && (
        <Entries label="Collections">
          {byHand.map(({ id, title }) => (
            <Entry key={id} onPress={() => add.isPending || add.mutate(id, { onSuccess: finish })}>
              {title}
            </Entry>
          ))}
        </Entries>
      )}
      <FormError error={error ?? add.error} />
      <Button icon={Plus} onPress={() => setMaking(true)}>
        New Collection
      </Button>
    </Dialog>
  )
}
