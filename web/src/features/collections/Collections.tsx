import { useQuery } from '@tanstack/react-query'
import { Link, useNavigate } from '@tanstack/react-router'
import { LibraryBig, Plus } from 'lucide-react'
import { useState } from 'react'
import type { Collection } from '../../api/types'
import { useSession } from '../../api/useSession'
import { Caption, CardFace, cardClass, FanPicture } from '../../catalog/Cards'
import { Button } from '../../ui/Button'
import { Remark } from '../../ui/Entries'
import { Section } from '../../ui/Page'
import { Shelf, ShelfItem } from '../../ui/Shelf'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { CollectionDialog } from './CollectionDialog'
import styles from './Collections.module.css'
import { collectionsQuery } from './queries'

export function Collections() {
  const { data, error, refetch } = useQuery(collectionsQuery)
  const { mayCurate } = useSession()
  const navigate = useNavigate()
  const [making, setMaking] = useState(false)
  if (data?.length === 0 && !mayCurate) return null
  const action = mayCurate && (
    <Button size="small" icon={Plus} onPress={() => setMaking(true)}>
      New Collection
    </Button>
  )
  return (
    <Section title="Our Collections" aside={action}>
      {!data && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
      {data?.length === 0 && <Remark>None yet. Pick titles by hand, or let a rule pick them.</Remark>}
      {data && data.length > 0 && (
        <Shelf id="collections" shape="wide">
          {data.map((collection) => (
            <ShelfItem key={collection.id} shape="wide">
              <CollectionCard collection={collection} />
            </ShelfItem>
          ))}
        </Shelf>
      )}
      {making && (
        <CollectionDialog
          onSaved={({ id }) => navigate({ to: '/collections/$collectionId', params: { collectionId: id } })}
          onClose={() => setMaking(false)}
        />
      )}
    </Section>
  )
}

function CollectionCard({ collection }: { collection: Collection }) {
  const words = { title: collection.title, note: collection.smart ? 'Smart Collection' : 'Picked by hand' }
  return (
    <Link to="/collections/$collectionId" params={{ collectionId: collection.id }} className={cardClass}>
      {collection.artwork_ids.length > 0 ? (
        <>
          <Caption {...words} />
          <FanPicture covers={collection} />
        </>
      ) : (
        <CardFace {...words}>
          <span className={styles.blank}>
            <LibraryBig size={40} strokeWidth={1.25} />
          </span>
        </CardFace>
      )}
    </Link>
  )
}
