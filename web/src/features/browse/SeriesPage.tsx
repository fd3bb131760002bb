import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { useParams } from '@tanstack/react-router'
import { LibraryBig } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { worksQuery } from '../../api/queries'
import type { Schemas, Series } from '../../api/types'
import { SourceCredits } from '../../catalog/Attribution'
import { Banner, BannerActions, BannerFacts, BannerHeading } from '../../catalog/Banner'
import { BannerFan } from '../../catalog/BannerFan'
import { WorkCard } from '../../catalog/Cards'
import { StartButton } from '../../catalog/StartButton'
import { UniverseLink } from '../../catalog/UniverseLink'
import { isUnderway, placeInSeries, seriesByline } from '../../catalog/words'
import { shapeOf } from '../../ui/Artwork'
import { Button } from '../../ui/Button'
import { Remark } from '../../ui/Entries'
import { FormError } from '../../ui/Field'
import { formatCount, joinFacts } from '../../ui/format'
import { Page } from '../../ui/Page'
import { ProgressBar } from '../../ui/ProgressBar'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { VirtualGrid } from '../../ui/VirtualGrid'
import { PageFallback } from './PageFallback'
import { Manifest } from './series/Manifest'
import styles from './series/Series.module.css'

function useSeries(id: string, broader: boolean, enabled = true) {
  return useQuery({
    queryKey: keys.series(id, broader),
    queryFn: ({ signal }) =>
      unwrap(
        api.GET('/api/v1/series/{id}', {
          params: { path: { id }, query: broader ? { broader } : {} },
          signal,
        }),
      ),
    enabled,
  })
}

export function SeriesPage() {
  const { seriesId: id } = useParams({ from: '/signed-in/shell/series/$seriesId' })
  const query = useSeries(id, false)
  const members = useInfiniteQuery(worksQuery({ series: id }))
  const series = query.data
  useDocumentTitle(series?.title)
  const refetch = () => Promise.all([query.refetch(), members.refetch()])
  if (!series) return <PageFallback query={{ error: query.error, refetch }} />

  const { manifest, universe } = series
  const frame = shapeOf(series.type)
  const works = members.data?.pages.flatMap((page) => page.items) ?? []
  const upNext =
    works.find((work) => isUnderway(work.progress)) ?? works.find((work) => !work.progress?.finished)
  return (
    <>
      <Banner artworkId={series.artwork_ids[0]} picture={<BannerFan covers={series} />}>
        <BannerHeading eyebrow="Series" title={series.title} />
        <BannerFacts>{seriesByline(series)}</BannerFacts>
        {manifest && manifest.total > 0 && (
          <p className={styles.owned}>
            <ProgressBar label="Owned" percent={(100 * manifest.owned) / manifest.total} />
            You own {manifest.owned} of {manifest.total}
          </p>
        )}
        {upNext && (
          <BannerActions>
            <StartButton work={upNext} />
            <p className={styles.next}>{joinFacts(placeInSeries(upNext), upNext.title)}</p>
          </BannerActions>
        )}
      </Banner>
      <Page>
        {universe && <UniverseLink universe={universe} />}
        {manifest?.entries.length ? (
          <Listed key={id} series={series} manifest={manifest} />
        ) : (
          <VirtualGrid
            label="Titles in order"
            query={members}
            shape={frame}
            empty={<EmptyState icon={LibraryBig} title="This Series has no titles now" />}
          >
            {(work) => (
              <WorkCard work={work} frame={frame} note={joinFacts(placeInSeries(work), work.year)} />
            )}
          </VirtualGrid>
        )}
      </Page>
    </>
  )
}

function Listed({ series, manifest }: { series: Series; manifest: Schemas['Manifest'] }) {
  const [wantsMore, setWantsMore] = useState(false)
  const broader = useSeries(series.id, true, wantsMore)
  const all = wantsMore ? broader.data?.manifest?.entries : undefined
  const { source, warnings } = manifest
  return (
    <>
      <Manifest series={series} entries={all ?? manifest.entries} />
      {all && !all.some(({ scope }) => scope === 'BroaderContext') && (
        <Remark>{source.name} lists nothing else in this franchise.</Remark>
      )}
      <FormError error={wantsMore && broader.error} />
      {source.id === 'wikidata' && (
        <div>
          <Button
            size="small"
            aria-expanded={wantsMore}
            isPending={broader.isLoading}
            onPress={() => setWantsMore(!wantsMore)}
          >
            {wantsMore ? 'Hide' : 'Show'} the rest of the franchise
          </Button>
        </div>
      )}
      <div>
        {warnings.length > 0 && (
          <details className={styles.warnings}>
            <summary>{formatCount(warnings.length, 'doubt')} about this order</summary>
            <ul>
              {[...new Set(warnings)].map((warning) => (
                <li key={warning}>{warning}</li>
              ))}
            </ul>
          </details>
        )}
        <SourceCredits lead="The list of titles is from" sources={[source]} />
      </div>
    </>
  )
}
