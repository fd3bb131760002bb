import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { useParams } from '@tanstack/react-router'
import { LibraryBig } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { worksQuery } from '../../api/queries'
import { Banner, BannerActions, BannerFacts, BannerHeading } from '../../catalog/Banner'
import { Fan, WorkCard } from '../../catalog/Cards'
import { StartButton } from '../../catalog/StartButton'
import { isUnderway, placeInSeries, seriesByline } from '../../catalog/words'
import { shapeOf } from '../../ui/Artwork'
import { joinFacts } from '../../ui/format'
import { Page } from '../../ui/Page'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { VirtualGrid } from '../../ui/VirtualGrid'
import { PageFallback } from './PageFallback'
import styles from './SeriesPage.module.css'

export function SeriesPage() {
  const { seriesId: id } = useParams({ from: '/signed-in/shell/series/$seriesId' })
  const query = useQuery({
    queryKey: keys.series(id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/series/{id}', { params: { path: { id } }, signal })),
  })
  const members = useInfiniteQuery(worksQuery({ series: id }))
  const series = query.data
  useDocumentTitle(series?.title)
  const refetch = () => Promise.all([query.refetch(), members.refetch()])
  if (!series) return <PageFallback query={{ error: query.error, refetch }} />

  const frame = shapeOf(series.type)
  const works = members.data?.pages.flatMap((page) => page.items) ?? []
  const upNext =
    works.find((work) => isUnderway(work.progress)) ?? works.find((work) => !work.progress?.finished)
  return (
    <>
      <Banner
        artworkId={series.artwork_ids[0]}
        picture={
          <div className={styles.fan}>
            <Fan covers={series} />
          </div>
        }
      >
        <BannerHeading eyebrow="Series" title={series.title} />
        <BannerFacts>{seriesByline(series)}</BannerFacts>
        {upNext && (
          <BannerActions>
            <StartButton work={upNext} />
            <p className={styles.next}>{joinFacts(placeInSeries(upNext), upNext.title)}</p>
          </BannerActions>
        )}
      </Banner>
      <Page>
        <VirtualGrid
          label="Titles in order"
          query={members}
          shape={frame}
          empty={<EmptyState icon={LibraryBig} title="This Series has no titles now" />}
        >
          {(work) => <WorkCard work={work} frame={frame} note={joinFacts(placeInSeries(work), work.year)} />}
        </VirtualGrid>
      </Page>
    </>
  )
}
