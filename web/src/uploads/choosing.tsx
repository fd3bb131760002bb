import { useQueryClient } from '@tanstack/react-query'
import { FolderUp, type LucideIcon, Upload as UploadIcon } from 'lucide-react'
import { type ChangeEvent, useEffect, useEffectEvent, useRef, useState } from 'react'
import { createPortal } from 'react-dom'
import { keys } from '../api/keys'
import { useSession } from '../api/useSession'
import { Button } from '../ui/Button'
import { Menu, MenuItem } from '../ui/Menu'
import { useAnnounce, useReportError } from '../ui/Toasts'
import { type Chosen, fromDrop, fromInput } from './chosen'
import type { Destination } from './destination'
import { UploadQueue } from './queue'
import styles from './Uploads.module.css'
import { useUploadQueue } from './UploadsProvider'

/** Puts files in the queue, which goes on wherever the person goes. */
export function useSendTo(to: Destination) {
  const [current, setQueue] = useUploadQueue()
  const { session } = useSession()
  const client = useQueryClient()
  const announce = useAnnounce()
  return (chosen: Chosen[]) => {
    if (chosen.length === 0 || !session) return announce('There are no files in that.')
    const queue =
      current ??
      new UploadQueue(session.profile.id, () => void client.invalidateQueries({ queryKey: keys.view }))
    queue.add(chosen, to)
    setQueue(queue)
  }
}

interface MenuProps {
  name: string
  verb: string
  size?: 'small'
  /** The entry for choosing files, beside the one for a folder. */
  icon: LucideIcon
  what: string
  upload: (chosen: Chosen[]) => void
}

export function UploadMenu({ name, verb, size, icon, what, upload }: MenuProps) {
  const files = useRef<HTMLInputElement>(null)
  const folder = useRef<HTMLInputElement>(null)
  const take = ({ target }: ChangeEvent<HTMLInputElement>) => {
    upload(fromInput(target.files))
    target.value = ''
  }
  return (
    <>
      <Menu
        trigger={
          <Button variant="primary" size={size} icon={UploadIcon} className={size && styles.compact}>
            <span>{name}</span>
          </Button>
        }
      >
        <MenuItem icon={icon} onAction={() => files.current?.click()}>
          {what}
        </MenuItem>
        <MenuItem icon={FolderUp} onAction={() => folder.current?.click()}>
          A folder
        </MenuItem>
      </Menu>
      <input ref={files} type="file" aria-label={`Files to ${verb}`} hidden multiple onChange={take} />
      <input
        ref={folder}
        type="file"
        aria-label={`Folder to ${verb}`}
        hidden
        {...{ webkitdirectory: '' }}
        onChange={take}
      />
    </>
  )
}

/** Makes the whole window a place to drop files. */
export function DropAnywhere({ into, onDrop }: { into: string; onDrop: (chosen: Chosen[]) => void }) {
  const [isOver, setOver] = useState(false)
  const reportError = useReportError()
  const take = useEffectEvent((dropped: DataTransfer) =>
    fromDrop(dropped).then(onDrop, () =>
      reportError(new Error('Not all of that could be read, so none of it was sent.')),
    ),
  )
  useEffect(() => {
    const listening = new AbortController()
    // A picture that is dragged within the page also counts as a file.
    let isOwn = false
    let depth = 0
    const on = (name: 'dragenter' | 'dragover' | 'dragleave' | 'drop', act: (data: DataTransfer) => void) =>
      window.addEventListener(
        name,
        (event) => {
          if (isOwn || !event.dataTransfer?.types.includes('Files')) return
          event.preventDefault()
          act(event.dataTransfer)
          setOver(depth > 0)
        },
        listening,
      )
    for (const name of ['dragstart', 'dragend']) {
      window.addEventListener(
        name,
        (event) => (isOwn = name === 'dragstart' && !event.defaultPrevented),
        listening,
      )
    }
    on('dragenter', () => depth++)
    on('dragleave', () => (depth = Math.max(depth - 1, 0)))
    on('dragover', (data) => (data.dropEffect = 'copy'))
    on('drop', (data) => {
      depth = 0
      void take(data)
    })
    return () => listening.abort()
  }, [])

  if (!isOver) return null
  return createPortal(
    <div className={styles.drop} role="status">
      <UploadIcon size={44} strokeWidth={1.4} />
      <strong>Drop to add to {into}</strong>
      Files or whole folders
    </div>,
    document.body,
  )
}
