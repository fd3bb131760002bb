import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Unplug } from 'lucide-react'
import { Fragment } from 'react'
import { workQuery } from '../../../api/queries'
import type { Work, WorkDetail } from '../../../api/types'
import { TextCredit } from '../../../catalog/Attribution'
import { Banner, BannerCover, BannerFacts, BannerHeading, BannerProgress } from '../../../catalog/Banner'
import { Description } from '../../../catalog/Description'
import { episodeCode, placeInSeries, typeNames } from '../../../catalog/words'
import { shapeOf } from '../../../ui/Artwork'
import { Rating } from '../../personal/Marks'
import { PluginChips } from '../../plugindisplay/OnTitle'
import { filesOf, headlineFacts, isOffline, leadCredits } from './facts'
import { TitleActions } from './TitleActions'
import styles from './TitleBanner.module.css'

export function TitleBanner({ work, contents }: { work: WorkDetail; contents: Work[] }) {
  const credits = leadCredits(work)
  const offline = useOffline(work)
  // A wide cover is a scene already, and it pushes the words over where a backdrop would be.
  const backdropId = shapeOf(work.type) === 'wide' ? null : work.backdrop_id
  return (
    <Banner artworkId={work.artwork_id} backdropId={backdropId} picture={<BannerCover work={work} />}>
      <BannerHeading eyebrow={<Eyebrow work={work} />} title={work.title} />
      <p className={styles.creators}>
        {credits.length === 0 && work.creators.join(', ')}
        {credits.map(({ lead, people }) => (
          <span key={lead}>
            {lead && <span className={styles.lead}>{lead} </span>}
            {people.map(({ person_id: personId, name }, index) => (
              <Fragment key={personId}>
                {index > 0 && ', '}
                <Link to="/people/$personId" params={{ personId }}>
                  {name}
                </Link>
              </Fragment>
            ))}
          </span>
        ))}
      </p>
      <BannerFacts>{headlineFacts(work, contents)}</BannerFacts>
      <Rating work={work} />
      <PluginChips work={work} />
      {work.tagline && <p className={styles.tagline}>{work.tagline}</p>}
      {work.description && (
        <Description
          text={work.description}
          credit={work.description_source && <TextCredit source={work.description_source} />}
        />
      )}
      {work.type !== 'album' && <BannerProgress work={work.resume ?? work} />}
      {offline && (
        <p className={styles.offline}>
          <Unplug size={18} />
          Drive offline. This opens again once the drive is back.
        </p>
      )}
      <TitleActions work={work} contents={contents} offline={offline} />
    </Banner>
  )
}

/** A show or an album has no files of its own, so the episode or song that it would open answers for it. */
function useOffline(work: WorkDetail): boolean {
  const part = useQuery({ ...workQuery(work.resume?.id ?? work.id), enabled: Boolean(work.resume) }).data
  return isOffline(filesOf(part ?? work))
}

/** What the title is, and the way up to whatever it is part of. */
function Eyebrow({ work }: { work: WorkDetail }) {
  const owner = work.show ?? work.parent
  if (owner) {
    return (
      <>
        <Link to="/titles/$workId" params={{ workId: owner.id }}>
          {owner.title}
        </Link>
        {work.type === 'episode' && ` · ${episodeCode(work) || typeNames.episode.one}`}
      </>
    )
  }
  if (!work.series) return typeNames[work.type].one
  return (
    <>
      <Link to="/series/$seriesId" params={{ seriesId: work.series.id }}>
        {work.series.title}
      </Link>
      {` · ${placeInSeries(work) ?? typeNames[work.type].one}`}
    </>
  )
}
