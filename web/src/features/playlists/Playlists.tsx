import { useQuery } from '@tanstack/react-query'
import { Link, useNavigate } from '@tanstack/react-router'
import { Plus, Upload } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { asBody } from '../../api/files'
import { useChange } from '../../api/useChange'
import { CardFace, cardClass } from '../../catalog/Cards'
import { countOf } from '../../catalog/words'
import { Button } from '../../ui/Button'
import { Remark } from '../../ui/Entries'
import { FileButton } from '../../ui/FileButton'
import { Beside } from '../../ui/Form'
import { Section } from '../../ui/Page'
import { Shelf, ShelfItem } from '../../ui/Shelf'
import { ErrorState } from '../../ui/States'
import { NameDialog } from './dialogs'
import { PlaylistCover } from './PlaylistCover'
import { createPlaylist, playlistsQuery } from './queries'

export function Playlists() {
  const { data, error, refetch } = useQuery(playlistsQuery)
  const navigate = useNavigate()
  const [naming, setNaming] = useState(false)
  const show = ({ id }: { id: string }) =>
    navigate({ to: '/playlists/$playlistId', params: { playlistId: id } })
  const bringIn = useChange((file: File) =>
    unwrap(
      api.POST('/api/v1/playlist-imports', {
        params: { query: { title: file.name.replace(/\.m3u8?$/i, '').slice(0, 200) } },
        ...asBody(file, 'audio/x-mpegurl'),
      }),
    ).then(show),
  )
  const actions = (
    <Beside>
      <Button size="small" icon={Plus} onPress={() => setNaming(true)}>
        New playlist
      </Button>
      <FileButton
        icon={Upload}
        accept={['.m3u', '.m3u8']}
        isPending={bringIn.isPending}
        onChoose={bringIn.mutate}
      >
        Import
      </FileButton>
    </Beside>
  )

  return (
    <Section title="Playlists" aside={actions}>
      {!data && error && <ErrorState error={error} onRetry={refetch} />}
      {data?.length === 0 && <Remark>None yet. Make one, or import an M3U file.</Remark>}
      {data && data.length > 0 && (
        <Shelf id="playlists" shape="square">
          {data.map((playlist) => (
            <ShelfItem key={playlist.id} shape="square">
              <Link to="/playlists/$playlistId" params={{ playlistId: playlist.id }} className={cardClass}>
                <CardFace title={playlist.title} note={countOf(playlist.work_count, 'track')}>
                  <PlaylistCover playlist={playlist} />
                </CardFace>
              </Link>
            </ShelfItem>
          ))}
        </Shelf>
      )}
      {naming && (
        <NameDialog
          title="New playlist"
          action="Create"
          save={(name) => createPlaylist(name).then(show)}
          onClose={() => setNaming(false)}
        />
      )}
    </Section>
  )
}
