import { useQuery } from '@tanstack/react-query'
import { Link, Navigate, useParams } from '@tanstack/react-router'
import { Ellipsis, Pencil, RotateCcw, ScanSearch, Trash2, Unlink } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { allWorksQuery, workQuery } from '../../api/queries'
import type { Work, WorkDetail } from '../../api/types'
import { useSession } from '../../api/useSession'
import {
  Banner,
  BannerActions,
  BannerCover,
  BannerFacts,
  BannerHeading,
  BannerProgress,
} from '../../catalog/Banner'
import { Caption, tileListClass, titleLink } from '../../catalog/Cards'
import { Description } from '../../catalog/Description'
import { StartButton } from '../../catalog/StartButton'
import { useStart } from '../../catalog/useStart'
import { isUnderway, typeNames } from '../../catalog/words'
import { Avatar } from '../../ui/Avatar'
import { buttonClass, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { formatCount, formatDuration, formatPartialDate, joinFacts } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { Page, Section } from '../../ui/Page'
import { Actions, Note } from '../../ui/Panel'
import { PageFallback } from '../browse/PageFallback'
import { Chapters } from '../browse/title/Chapters'
import { Editions } from '../browse/title/Editions'
import { Episodes } from '../browse/title/Episodes'
import { describeFiles, filesOf, isOffline } from '../browse/title/facts'
import { Tracks } from '../browse/title/Tracks'
import { MyListButton } from '../personal/Marks'
import { PluginChips, PluginMenu, PluginSections } from '../plugindisplay/OnTitle'
import { DeleteTitle } from '../removal/DeleteTitle'
import { EditDialog } from './EditDialog'
import { IdentifyDialog } from './IdentifyDialog'
import { titleQuery } from './queries'
import styles from './Vault.module.css'
import { LockButton } from './VaultFrame'
import { describeMatch, type VaultTitle } from './words'

const beside = { variant: 'secondary', size: 'large' } as const

export function VaultTitlePage() {
  const { workId } = useParams({ from: '/signed-in/shell/vault/titles/$workId' })
  const detail = useQuery(workQuery(workId))
  const extra = useQuery(titleQuery(workId))
  const [work, title] = [detail.data, extra.data]
  const holdsEpisodes = work?.type === 'show' || work?.type === 'season'
  const contents = useQuery({
    ...allWorksQuery({ parent: workId }),
    enabled: holdsEpisodes || work?.type === 'album',
  })
  if (!work || !title) return <PageFallback query={title ? detail : extra} />
  if (work.type === 'track') return <Navigate {...titleLink(work)} replace />

  const files = filesOf(work)
  return (
    <>
      <Head work={work} title={title} contents={contents.data ?? []} />
      <Page>
        {work.type === 'album' && <Tracks album={work} query={contents} />}
        {holdsEpisodes && <Episodes work={work} query={contents} />}
        {title.performers.length > 0 && (
          <Section title={work.type === 'book' || work.type === 'comic' ? 'By' : 'Performers'}>
            <ul className={tileListClass}>
              {title.performers.map(({ id, name, artwork_id, title_count }) => (
                <li key={id}>
                  <Link to="/vault" search={{ performer: id }} className={styles.name}>
                    <Avatar name={name} size="medium" portraitId={artwork_id} />
                    <Caption title={name} note={formatCount(title_count, 'title')} />
                  </Link>
                </li>
              ))}
            </ul>
          </Section>
        )}
        {title.tags.length > 0 && (
          <Section title="Tags">
            <Actions>
              {title.tags.map(({ id, name }) => (
                <Link key={id} to="/vault" search={{ tag: id }} className={buttonClass({ size: 'small' })}>
                  {name}
                </Link>
              ))}
            </Actions>
          </Section>
        )}
        <PluginSections work={work} />
        <Chapters work={work} />
        <Editions work={work} />
        {files.length > 0 && (
          <Section title="Details">
            <Note>{joinFacts(files.length === 1 && files[0]?.name, describeFiles(files))}</Note>
            {describeMatch(title) && <Note>{describeMatch(title)}</Note>}
          </Section>
        )}
      </Page>
    </>
  )
}

function Head({ work, title, contents }: { work: WorkDetail; title: VaultTitle; contents: Work[] }) {
  const start = useStart()
  const { mayCurate } = useSession()
  const shown = { ...work, artwork_id: title.cover_id ?? work.artwork_id }
  const offline = isOffline(filesOf(work))
  const owner = work.show ?? work.parent
  const eyebrow = (
    <>
      <Link to="/vault">Vault</Link>
      {owner && (
        <span>
          {' · '}
          <Link to="/vault/titles/$workId" params={{ workId: owner.id }}>
            {owner.title}
          </Link>
        </span>
      )}
      {title.studios.map(({ id, name }) => (
        <span key={id}>
          {' · '}
          <Link to="/vault" search={{ studio: id }}>
            {name}
          </Link>
        </span>
      ))}
    </>
  )
  return (
    <Banner artworkId={shown.artwork_id} picture={<BannerCover work={shown} />}>
      <BannerHeading eyebrow={eyebrow} title={work.title} />
      <BannerFacts>
        {joinFacts(
          typeNames[work.type].one,
          title.release_date ? formatPartialDate(title.release_date) : work.year,
          work.duration_seconds && formatDuration(work.duration_seconds),
          offline && 'Drive offline',
        )}
      </BannerFacts>
      <PluginChips work={work} />
      {work.description && <Description text={work.description} />}
      {work.type !== 'album' && <BannerProgress work={work.resume ?? work} />}
      <BannerActions>
        <StartButton
          work={work}
          resume={work.resume}
          tracks={work.type === 'album' ? contents : []}
          isDisabled={offline}
        />
        {!offline && isUnderway(work.progress) && (
          <IconButton
            {...beside}
            icon={RotateCcw}
            label="Start over"
            onPress={() => start(work, { restart: true })}
          />
        )}
        {!owner && <MyListButton work={work} size="large" />}
        {!owner && mayCurate && <Curating work={shown} title={title} />}
        <PluginMenu work={work} />
        <LockButton size="large" />
      </BannerActions>
    </Banner>
  )
}

function Curating(props: { work: WorkDetail; title: VaultTitle }) {
  const { work, title } = props
  const [dialog, setDialog] = useState<'edit' | 'identify' | 'unmatch' | 'delete'>()
  const { isAdministrator } = useSession()
  const close = () => setDialog(undefined)
  return (
    <>
      <Menu placement="bottom start" trigger={<IconButton {...beside} icon={Ellipsis} label="More" />}>
        <MenuItem icon={Pencil} onAction={() => setDialog('edit')}>
          Edit…
        </MenuItem>
        {title.server_name && (
          <MenuItem icon={ScanSearch} onAction={() => setDialog('identify')}>
            Identify…
          </MenuItem>
        )}
        {title.match && (
          <MenuItem icon={Unlink} onAction={() => setDialog('unmatch')}>
            Remove the match…
          </MenuItem>
        )}
        {isAdministrator && (
          <MenuItem icon={Trash2} onAction={() => setDialog('delete')}>
            Delete…
          </MenuItem>
        )}
      </Menu>
      {dialog === 'delete' && <DeleteTitle work={work} onClose={close} />}
      {dialog === 'edit' && <EditDialog {...props} onClose={close} />}
      {dialog === 'identify' && <IdentifyDialog {...props} onClose={close} />}
      {dialog === 'unmatch' && (
        <Confirm
          title="Remove the match?"
          action="Remove the match"
          send={() =>
            unwrap(api.DELETE('/api/v1/vault/titles/{id}/match', { params: { path: { id: work.id } } }))
          }
          onClose={close}
        >
          <p>
            All that came from the server goes, and the file’s own details return. Your edits stay. It will
            not be matched again unless you identify it.
          </p>
        </Confirm>
      )}
    </>
  )
}
