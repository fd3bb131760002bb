import { useQuery } from '@tanstack/react-query'
import { Images } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { Collection } from '../../api/types'
import { Chips } from '../../ui/Chips'
import { Section } from '../../ui/Page'
import { EmptyState } from '../../ui/States'
import { Timeline } from '../photos/Timeline'
import { galleryFeed, ruleFeed } from './feeds'
import { galleryQuery } from './queries'

/** A Collection's photos, one source at a time. */
export function ViewSources({ sources }: { sources: Collection['view_sources'] }) {
  const [chosen, setChosen] = useState<string>()
  const {
    id = '',
    name = '',
    gallery_id: galleryId,
  } = sources.find((one) => one.id === chosen) ?? sources[0] ?? {}
  const arranged = useQuery({ ...galleryQuery(galleryId ?? ''), enabled: Boolean(galleryId) }).data?.arranged
  const feed = useMemo(
    () => (galleryId ? galleryFeed('view/galleries', galleryId, arranged) : ruleFeed(id)),
    [id, galleryId, arranged],
  )
  const several = sources.length > 1
  return (
    <Section title={several ? 'Photos and videos' : name}>
      {several && (
        <Chips label="From" options={sources} selected={[id]} onChange={([next]) => setChosen(next)} />
      )}
      <Timeline key={id} feed={feed} empty={<EmptyState icon={Images} title="Nothing of yours is here" />} />
    </Section>
  )
}
