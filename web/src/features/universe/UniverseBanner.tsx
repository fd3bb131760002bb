import type { UniverseDetail, Work } from '../../api/types'
import { useSession } from '../../api/useSession'
import { SmallPrint } from '../../catalog/Attribution'
import { Banner, BannerActions, BannerFacts, BannerHeading } from '../../catalog/Banner'
import { BannerFan } from '../../catalog/BannerFan'
import { Description } from '../../catalog/Description'
import { StartButton } from '../../catalog/StartButton'
import { countOf, isUnderway, titleAndFormat } from '../../catalog/words'
import { joinFacts } from '../../ui/format'
import { UniverseMenu } from './editing/UniverseMenu'

export function UniverseBanner({ universe, works }: { universe: UniverseDetail; works: Work[] }) {
  const { mayCurate } = useSession()
  const upNext =
    works.find(({ progress }) => isUnderway(progress)) ?? works.find(({ progress }) => !progress?.finished)
  const owned = universe.types.map((type) => {
    const count = works.filter((work) => work.type === type).length
    return count > 0 && countOf(count, type)
  })
  return (
    <Banner
      artworkId={universe.artwork_ids[0]}
      backdropId={works.find((work) => work.backdrop_id)?.backdrop_id}
      picture={<BannerFan covers={universe} />}
    >
      <BannerHeading eyebrow="Universe" title={universe.title} />
      <BannerFacts>{joinFacts(...owned)}</BannerFacts>
      {universe.description && <Description text={universe.description} />}
      <BannerActions>
        {upNext && <StartButton work={upNext} />}
        {mayCurate && <UniverseMenu universe={universe} />}
      </BannerActions>
      {upNext && <SmallPrint>Up next: {titleAndFormat(upNext)}</SmallPrint>}
    </Banner>
  )
}
