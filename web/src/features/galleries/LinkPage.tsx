import { useQuery } from '@tanstack/react-query'
import { useLocation } from '@tanstack/react-router'
import { Images } from 'lucide-react'
import { useMemo } from 'react'
import { api, unwrap } from '../../api/client'
import { hasStatus } from '../../api/errors'
import type { Schemas } from '../../api/types'
import { formatCount, formatDate, joinFacts } from '../../ui/format'
import { Logo } from '../../ui/Logo'
import { Page } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { Toasts } from '../../ui/Toasts'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Timeline } from '../photos/Timeline'
import { DownloadAll } from './DownloadAll'
import { galleryFeed } from './feeds'
import styles from './Galleries.module.css'

/** What a public link opens. Its token follows the #, which a browser sends nowhere. */
export function LinkPage() {
  const token = useLocation({ select: ({ hash }) => hash })
  const { data, error, refetch } = useQuery({
    queryKey: ['public-link', token],
    queryFn: ({ signal }) => unwrap(api.POST('/api/v1/public-link-visits', { body: { token }, signal })),
  })
  useDocumentTitle(data?.name)
  const title = hasStatus(error, 404) ? 'Ask for a new link' : undefined
  return (
    <Toasts>
      <main>
        {data && <Linked key={data.link_id} gallery={data} />}
        {!data &&
          (error ? <ErrorState error={error} level={1} title={title} onRetry={refetch} /> : <Loading />)}
      </main>
      <footer className={styles.foot}>
        <Logo />
      </footer>
    </Toasts>
  )
}

function Linked({ gallery }: { gallery: Schemas['LinkedGallery'] }) {
  const {
    link_id: id,
    name,
    description,
    cover,
    count,
    arranged,
    expires_at: ends,
    allow_downloads: downloads,
  } = gallery
  const feed = useMemo(
    () => ({ ...galleryFeed('public-links', id, arranged), noDownloads: !downloads }),
    [id, arranged, downloads],
  )
  return (
    <>
      <header className={styles.hero}>
        {cover && !cover.problem && <img alt="" src={feed.pictureUrl(cover, 'large')} />}
        <div className={styles.head}>
          <div className={styles.words}>
            <h1 dir="auto">{name}</h1>
            {description && <p dir="auto">{description}</p>}
            <small>{joinFacts(formatCount(count, 'item'), `Shared until ${formatDate(ends)}`)}</small>
          </div>
          {downloads && count > 0 && <DownloadAll door="public-links" id={id} />}
        </div>
      </header>
      <Page>
        <Timeline feed={feed} empty={<EmptyState icon={Images} title="Nothing here yet" />} />
      </Page>
    </>
  )
}
