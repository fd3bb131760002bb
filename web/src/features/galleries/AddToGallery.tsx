import { useQuery } from '@tanstack/react-query'
import { ImagePlus, Plus } from 'lucide-react'
import { useState } from 'react'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { Remark } from '../../ui/Entries'
import { FormError } from '../../ui/Field'
import { formatCount } from '../../ui/format'
import { Loading } from '../../ui/Spinner'
import { useAnnounce } from '../../ui/Toasts'
import styles from './Galleries.module.css'
import { Cover } from './GalleryCard'
import { GalleryDialog } from './GalleryDialog'
import { type Gallery, galleriesQuery, type Item, saveGallery, touches } from './queries'

interface Props {
  items: Item[]
  onDone: () => void
}

export function AddToGallery({ items, onDone }: Props) {
  const [isOpen, setOpen] = useState(false)
  if (items.some(({ kind }) => kind === 'documents')) return null
  if (items.some(({ shared, state }) => shared || state === 'hidden' || state === 'trashed')) return null
  return (
    <>
      <IconButton icon={ImagePlus} label="Add to Gallery" onPress={() => setOpen(true)} />
      {isOpen && <Choice items={items} onDone={onDone} onClose={() => setOpen(false)} />}
    </>
  )
}

function Choice({ items, onDone, onClose }: Props & { onClose: () => void }) {
  const { data, error } = useQuery(galleriesQuery)
  const [making, setMaking] = useState(false)
  const announce = useAnnounce()
  const add = items.map(({ id }) => id)
  const change = useChange((id: string) => saveGallery(id, { add }), { touches, inForm: true })
  function finish({ name }: Gallery) {
    announce(`Added ${formatCount(add.length, 'item')} to ${name}.`)
    onClose()
    onDone()
  }
  if (making) return <GalleryDialog add={add} onSaved={finish} onClose={onClose} />
  const open = data?.filter(({ smart, role }) => !smart && role !== 'view')
  return (
    <Dialog title="Add to Gallery" onClose={onClose}>
      {!open && !error && <Loading />}
      {open?.length === 0 && <Remark>You have no Gallery to add to yet.</Remark>}
      <ul aria-label="Galleries" className={styles.choices}>
        {open?.map((gallery) => (
          <li key={gallery.id}>
            <button
              type="button"
              className={styles.card}
              disabled={change.isPending}
              onClick={() => change.submit(gallery.id, finish)}
            >
              <span className={styles.face}>
                <Cover gallery={gallery} />
              </span>
              <strong dir="auto">{gallery.name}</strong>{' '}
              <small>
                {gallery.role === 'owner' ? formatCount(gallery.count, 'item') : `From ${gallery.owner}`}
              </small>
            </button>
          </li>
        ))}
      </ul>
      <FormError error={error ?? change.error} />
      <DialogActions>
        <Button icon={Plus} onPress={() => setMaking(true)}>
          New Gallery
        </Button>
      </DialogActions>
    </Dialog>
  )
}
