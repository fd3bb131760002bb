// Ways into a shelf other than by title.
import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { MicVocal, Tags } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { byCursor } from '../../api/queries'
import type { WorkType } from '../../api/types'
import { Caption, CardFace, cardClass, FanPicture } from '../../catalog/Cards'
import { describeRoles } from '../../catalog/words'
import { Artwork } from '../../ui/Artwork'
import { EmptyState } from '../../ui/States'
import { VirtualGrid } from '../../ui/VirtualGrid'
import styles from './AreaPage.module.css'

interface Props {
  scope: { type: WorkType[]; library: string | undefined }
}

export function Artists({ scope }: Props) {
  const query = useInfiniteQuery({
    queryKey: keys.people(scope),
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/people', { params: { query: { ...scope, cursor } }, signal })),
    ...byCursor,
  })
  return (
    <VirtualGrid
      label="Artists"
      query={query}
      shape="square"
      empty={<EmptyState icon={MicVocal} title="No artists yet" />}
    >
      {({ id, name, roles, artwork_id }) => (
        <Link to="/people/$personId" params={{ personId: id }} className={`${cardClass} ${styles.artist}`}>
          <CardFace title={name} note={describeRoles(roles.slice(0, 2))}>
            <Artwork id={artwork_id ?? ''} shape="square" />
          </CardFace>
        </Link>
      )}
    </VirtualGrid>
  )
}

export function Genres({ scope }: Props) {
  const query = useInfiniteQuery({
    queryKey: keys.genres(scope),
    queryFn: async ({ pageParam: cursor, signal }) => {
      const page = await unwrap(
        api.GET('/api/v1/genres', { params: { query: { ...scope, cursor } }, signal }),
      )
      return { ...page, items: page.items.map((genre) => ({ ...genre, id: genre.name })) }
    },
    ...byCursor,
  })
  return (
    <VirtualGrid
      label="Genres"
      query={query}
      shape="wide"
      empty={
        <EmptyState icon={Tags} title="No genres yet">
          They come from the tags of your files.
        </EmptyState>
      }
    >
      {({ name, artwork_ids }) => (
        <Link
          to="/listen"
          search={{ library: scope.library, view: 'titles', genre: name }}
          className={cardClass}
        >
          <Caption title={name} note="" />
          <FanPicture covers={{ type: 'album', artwork_ids }} />
        </Link>
      )}
    </VirtualGrid>
  )
}
