import { useLocation, useNavigate } from '@tanstack/react-router'
import { ImagePlus } from 'lucide-react'
import { DropAnywhere, UploadMenu, useSendTo } from '../../uploads/choosing'
import type { Chosen } from '../../uploads/chosen'
import type { Destination } from '../../uploads/destination'
import { InterruptedUploads } from '../../uploads/Interrupted'
import type { Space } from '../photos/feed'
import { useSpace } from '../photos/useSpace'

const ownSpace: Destination = { route: '/api/v1/view/uploads', name: 'your photos' }

export function useHasOwnSpace() {
  return useSpace().spaces.some(({ name }) => name === 'mine')
}

const useIsAmongDocuments = () =>
  useLocation({ select: ({ pathname }) => pathname.includes('/view/documents') })

/** Sends files to the person's own space. Among documents, a picture is taken for one of paper. */
function useUpload() {
  const send = useSendTo(ownSpace)
  const folder = useIsAmongDocuments() ? 'Documents/' : ''
  const navigate = useNavigate()
  const { space } = useSpace()
  return (chosen: Chosen[]) => {
    send(chosen.map((one) => ({ ...one, path: folder + one.path })))
    // They would never appear in the Shared Library, and so would seem lost.
    if (chosen.length > 0 && space !== 'mine')
      void navigate({ to: folder ? '/view/documents' : '/view', search: { space: 'mine' } })
  }
}

/** The button, and the whole window as a place to drop files. */
export function Upload() {
  const upload = useUpload()
  const into = useIsAmongDocuments() ? 'your documents' : 'your photos'
  return (
    useHasOwnSpace() && (
      <>
        <Ways name="Upload" verb="upload" size="small" />
        <DropAnywhere into={into} onDrop={upload} />
      </>
    )
  )
}

/** For an empty timeline. */
export function UploadButton({ space }: { space: Space }) {
  return space === 'mine' && <Ways name="Add photos" verb="add" />
}

export function Interrupted() {
  const upload = useUpload()
  return useHasOwnSpace() && <InterruptedUploads to={ownSpace} upload={upload} />
}

function Ways(props: { name: string; verb: string; size?: 'small' }) {
  const what = useIsAmongDocuments() ? 'Documents and scans' : 'Photos and videos'
  return <UploadMenu {...props} icon={ImagePlus} what={what} upload={useUpload()} />
}
