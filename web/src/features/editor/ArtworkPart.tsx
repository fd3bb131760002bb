import { useQuery } from '@tanstack/react-query'
import { Check, ImagePlus, Search, Trash2, WandSparkles } from 'lucide-react'
import { useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import { asBody } from '../../api/files'
import type { Schemas, Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { Button, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { FileButton } from '../../ui/FileButton'
import { formatCount } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Actions, Note } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useAnnounce } from '../../ui/Toasts'
import { matchQuery } from '../identify/matching'
import styles from './Pictures.module.css'
import { picturesQuery } from './queries'

type Picture = Schemas['Picture']

const pictureTypes = ['image/jpeg', 'image/png', 'image/webp', 'image/gif', 'image/bmp']

const sourceNames = {
  upload: 'Uploaded',
  folder: 'From its folder',
  embedded: 'From its file',
  provider: 'Found online',
  frame: 'From the video',
  generated: 'Made by Alcove',
}

export function ArtworkPart({ work }: { work: Work }) {
  const { id } = work
  const { data: pictures, error, refetch } = useQuery(picturesQuery(id))
  const { data: match } = useQuery(matchQuery(id))
  const announce = useAnnounce()
  const find = useChange(async () => {
    const { added } = await unwrap(
      api.POST('/api/v1/works/{id}/artwork-search', { params: { path: { id } } }),
    )
    announce(added > 0 ? `Found ${formatCount(added, 'more picture')}.` : 'There are no more pictures.')
  })
  if (!pictures) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return (
    <>
      {match?.available && match.outcome === 'matched' && (
        <Actions>
          <Button size="small" icon={Search} isPending={find.isPending} onPress={() => find.mutate()}>
            Find more pictures
          </Button>
        </Actions>
      )}
      {(['cover', 'backdrop'] as const).map((slot) => (
        <Slot key={slot} work={work} slot={slot} pictures={pictures.filter((one) => one.slot === slot)} />
      ))}
    </>
  )
}

function Slot({ work, slot, pictures }: { work: Work; slot: Picture['slot']; pictures: Picture[] }) {
  const path = { id: work.id }
  const [removing, setRemoving] = useState<Picture>()
  const choose = useChange((artwork_id: string | undefined) =>
    unwrap(api.PUT('/api/v1/works/{id}/artwork', { params: { path }, body: { slot, artwork_id } })),
  )
  const upload = useChange((file: File) =>
    unwrap(
      api.POST('/api/v1/works/{id}/artwork', {
        params: { path, query: { slot } },
        ...asBody(file, pictureTypes.includes(file.type) ? file.type : 'image/jpeg'),
      }),
    ),
  )
  const shape = slot === 'cover' ? shapeOf(work.type) : 'wide'
  const isChosen = pictures.some(({ chosen }) => chosen)

  return (
    <Section
      title={slot === 'cover' ? 'Cover' : 'Backdrop'}
      aside={
        <Actions>
          {isChosen && (
            <Button size="small" variant="ghost" icon={WandSparkles} onPress={() => choose.mutate(undefined)}>
              Let Alcove choose
            </Button>
          )}
          <FileButton
            icon={ImagePlus}
            accept={pictureTypes}
            isPending={upload.isPending}
            onChoose={upload.mutate}
          >
            Upload
          </FileButton>
        </Actions>
      }
    >
      {pictures.length === 0 ? (
        <Note>
          It has no {slot} of its own.{slot === 'backdrop' && ' A wide picture would stand behind its page.'}
        </Note>
      ) : (
        <ul className={styles.pictures} data-shape={shape}>
          {pictures.map((picture, i) => (
            <li key={picture.id}>
              <AriaButton
                aria-label={`Use ${slot} ${i + 1}`}
                aria-pressed={picture.in_use}
                className={styles.choice}
                onPress={() => choose.mutate(picture.id)}
              >
                <Artwork id={picture.id} shape={shape} />
                {picture.in_use && <Check size={26} strokeWidth={3} className={styles.tick} />}
              </AriaButton>
              <div className={styles.caption}>
                <Note>{picture.provider_name ?? sourceNames[picture.source]}</Note>
                {(picture.source === 'upload' || picture.source === 'provider') && (
                  <IconButton
                    icon={Trash2}
                    size="small"
                    label={`Remove ${slot} ${i + 1}`}
                    onPress={() => setRemoving(picture)}
                  />
                )}
              </div>
            </li>
          ))}
        </ul>
      )}
      {removing && (
        <Confirm
          title="Remove this picture?"
          action="Remove"
          send={() => unwrap(api.DELETE('/api/v1/artwork/{id}', { params: { path: { id: removing.id } } }))}
          onClose={() => setRemoving(undefined)}
        >
          <Artwork id={removing.id} shape={shape} className={styles.removed} />
          <p>
            It leaves {work.title}.{removing.in_use && ' The next best takes its place.'}
            {removing.source === 'upload' && ' To have it back, you would upload it again.'}
          </p>
        </Confirm>
      )}
    </Section>
  )
}
