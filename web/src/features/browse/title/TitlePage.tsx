import { useQuery } from '@tanstack/react-query'
import { Navigate, useParams } from '@tanstack/react-router'
import { hasStatus } from '../../../api/errors'
import { allWorksQuery, workQuery } from '../../../api/queries'
import { titleLink } from '../../../catalog/Cards'
import { Page } from '../../../ui/Page'
import { useDocumentTitle } from '../../../ui/useDocumentTitle'
import { Insights } from '../../ai/Insights'
import { InStep } from '../../align/InStep'
import { PluginSections } from '../../plugindisplay/OnTitle'
import { MoreLikeThis } from '../../taste/MoreLikeThis'
import { WhoIsInIt } from '../../universe/Cast'
import { PageFallback } from '../PageFallback'
import { Chapters } from './Chapters'
import { Connections } from './Connections'
import { Details } from './Details'
import { Editions } from './Editions'
import { Episodes } from './Episodes'
import { Credits, MoreFromCreator, MoreInSeries, UpNext } from './Related'
import styles from './Sections.module.css'
import { TitleBanner } from './TitleBanner'
import { Tracks } from './Tracks'

/** The page of one title. Each section knows the types that it has something to say about. */
export function TitlePage() {
  const { workId } = useParams({ from: '/signed-in/shell/titles/$workId' })
  const query = useQuery(workQuery(workId))
  const work = hasStatus(query.error, 404) ? undefined : query.data
  const holdsOthers = work?.type === 'album' || work?.type === 'show' || work?.type === 'season'
  const contents = useQuery({ ...allWorksQuery({ parent: workId }), enabled: holdsOthers })
  useDocumentTitle(work?.in_vault ? undefined : work?.title)

  if (!work) return <PageFallback query={query} />
  if (work.in_vault || (work.type === 'track' && work.parent_id))
    return <Navigate {...titleLink(work)} replace />
  return (
    <>
      <TitleBanner work={work} contents={contents.data ?? []} />
      <Page>
        {work.type === 'album' && <Tracks album={work} query={contents} />}
        {(work.type === 'show' || work.type === 'season') && <Episodes work={work} query={contents} />}
        <Insights work={work} />
        <InStep work={work} />
        <PluginSections work={work} />
        <Connections work={work} />
        <WhoIsInIt work={work} />
        <Chapters work={work} />
        <Editions work={work} />
        {work.type === 'episode' && <UpNext episode={work} />}
        {work.series && <MoreInSeries work={work} series={work.series} />}
        <MoreFromCreator work={work} />
        <MoreLikeThis work={work} />
        <div className={styles.about}>
          <Credits work={work} />
          <Details work={work} />
        </div>
      </Page>
    </>
  )
}
