import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import {
  Calendar,
  Camera,
  FileImage,
  type LucideIcon,
  MapPin,
  Pencil,
  Tag,
  Text,
  UserPlus,
  Users,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Schemas } from '../../../api/types'
import { IconButton } from '../../../ui/Button'
import { formatBytes, formatClock, joinFacts } from '../../../ui/format'
import { Loading } from '../../../ui/Spinner'
import { ErrorState } from '../../../ui/States'
import { momentName, offsetName, offsetOf } from '../dates'
import { type Edit, EditDialog, editNames } from '../edit/EditDialog'
import { detailQuery, type Item, type PhotoFeed } from '../feed'
import styles from './Viewer.module.css'

type Detail = Schemas['ViewItemDetail']

const dateOrigins: Record<Detail['captured_source'], string | undefined> = {
  camera: undefined,
  person: 'corrected by hand',
  xmp_sidecar: 'from its sidecar',
  takeout_sidecar: 'from its export',
  name: 'from its name',
  last_edit: 'when it was last edited',
  file_time: 'the time of its file',
}

function exposure({ exposure_seconds: seconds, aperture, iso, focal_length_mm: focal }: Detail): string {
  const rounded = (value: number) => Number(value.toFixed(1))
  return joinFacts(
    aperture && `ƒ/${rounded(aperture)}`,
    seconds && (seconds < 0.3 ? `1/${Math.round(1 / seconds)} s` : `${rounded(seconds)} s`),
    focal && `${rounded(focal)} mm`,
    iso && `ISO ${iso}`,
  )
}

/** All that the feed tells of one item, with ways to change it and to find more like it. */
export function Details({ item, feed }: { item: Item; feed: PhotoFeed }) {
  const { data, error, refetch } = useQuery(detailQuery(feed, item))
  const [edit, setEdit] = useState<Edit>()
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />

  const editable = feed.changeable && item.state !== 'trashed'
  const space = item.shared ? 'shared' : 'mine'
  const pencil = (what: Edit) =>
    editable && (
      <IconButton
        icon={Pencil}
        size="small"
        label={`Edit ${editNames[what].toLowerCase()}`}
        onPress={() => setEdit(what)}
      />
    )
  const find = (by: 'place' | 'camera' | 'person' | 'tag', name: string) =>
    feed.own ? (
      <Link key={name} to="/view/search" search={{ space, [by]: name }}>
        {name}
      </Link>
    ) : (
      name
    )
  const { title, description, camera, lens, town, region, country, latitude, longitude, people, tags } = data
  const position = latitude !== null && longitude !== null && `${latitude.toFixed(5)},${longitude.toFixed(5)}`
  const close = () => setEdit(undefined)
  return (
    <>
      {(editable || title || description) && (
        <Fact icon={Text} action={pencil('caption')}>
          {title && <strong dir="auto">{title}</strong>}
          {description && <p dir="auto">{description}</p>}
          {!title && !description && <small>No caption</small>}
        </Fact>
      )}
      <Fact icon={Calendar} action={pencil('date')}>
        {momentName(item)}
        <small>
          {joinFacts(
            `UTC${offsetName(offsetOf(item))}${data.offset_assumed ? ' (assumed)' : ''}`,
            dateOrigins[data.captured_source],
          )}
        </small>
      </Fact>
      {position && (
        <Fact icon={MapPin}>
          {town && find('place', town)}
          <small>{joinFacts(region !== town && region, country)}</small>
          <small>
            {feed.own ? (
              <Link to="/view/map" search={{ space, centre: `${position},9` }}>
                Show on the map
              </Link>
            ) : (
              position.replace(',', ', ')
            )}
          </small>
          {town && <small>Names from GeoNames, CC BY 4.0</small>}
        </Fact>
      )}
      {(editable || people.length > 0) && (
        <Fact icon={Users} action={pencil('people')}>
          <span className={styles.names}>{people.map((name) => find('person', name))}</span>
          {people.length === 0 && <small>Nobody is named</small>}
        </Fact>
      )}
      {(editable || tags.length > 0) && (
        <Fact icon={Tag} action={pencil('tags')}>
          <span className={styles.names}>{tags.map((name) => find('tag', name))}</span>
          {tags.length === 0 && <small>No tags</small>}
        </Fact>
      )}
      {(camera || lens) && (
        <Fact icon={Camera}>
          {camera && find('camera', camera)}
          <small>{lens}</small>
          <small>{exposure(data)}</small>
        </Fact>
      )}
      <Fact icon={FileImage}>
        {item.file_name}
        <small>
          {joinFacts(
            item.width > 0 && `${item.width} × ${item.height}`,
            item.duration_seconds && formatClock(item.duration_seconds),
          )}
        </small>
        {data.files.map((file) => (
          <small key={file.id}>
            <Link to="/view/folders" search={{ space, source: file.source_id, folder: file.folder }}>
              {file.folder === '.' ? file.source : `${file.source}/${file.folder}`}
            </Link>
            /{joinFacts(file.name, formatBytes(file.size_bytes), file.offline && 'drive offline')}
          </small>
        ))}
      </Fact>
      {item.shared && data.added_by && <Fact icon={UserPlus}>Added by {data.added_by}</Fact>}
      {edit && <EditDialog edit={edit} feed={feed} items={[item]} onSaved={close} onClose={close} />}
    </>
  )
}

function Fact({
  icon: Icon,
  action,
  children,
}: {
  icon: LucideIcon
  action?: ReactNode
  children: ReactNode
}) {
  return (
    <div className={styles.fact}>
      <Icon size={19} />
      <div>{children}</div>
      {action}
    </div>
  )
}
