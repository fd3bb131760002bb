import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Progress, WorkDetail } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Dialog } from '../../ui/Dialog'
import { Entries, Entry, Remark } from '../../ui/Entries'
import { FormError } from '../../ui/Field'
import { formatAgo, formatClock } from '../../ui/format'
import { Loading } from '../../ui/Spinner'

/** The places that a jump, a mark or another device moved the person away from. */
export function EarlierPlaces({ work, onClose }: { work: WorkDetail; onClose: () => void }) {
  const params = { path: { id: work.id } }
  const { data, error } = useQuery({
    queryKey: keys.earlierPlaces(work.id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/works/{id}/progress/history', { params, signal })),
    staleTime: 0,
  })
  const restore = useChange(
    ({ position_seconds, cfi, page, percent, file_id }: Progress) => {
      const body = {
        position_seconds: position_seconds ?? undefined,
        cfi: cfi ?? undefined,
        page: page ?? undefined,
        file_id: work.files.find(({ id }) => id === file_id)?.id,
        percent,
      }
      return unwrap(api.PUT('/api/v1/works/{id}/progress', { params, body }))
    },
    { inForm: true },
  )
  const name = ({ position_seconds: seconds, page, percent }: Progress) => {
    if (seconds !== null) return formatClock(seconds - (work.files[0]?.work_start_seconds ?? 0))
    return page ? `Page ${page}` : `${Math.round(percent)}%`
  }

  return (
    <Dialog title="Earlier places" onClose={onClose}>
      <Remark>
        {data?.items.length === 0
          ? 'None yet. When you or another device jump away from your place, it is kept here.'
          : 'Choose one to make it your place again.'}
      </Remark>
      {!data && !error && <Loading />}
      <FormError error={error ?? restore.error} />
      {data && data.items.length > 0 && (
        <Entries label="Earlier places">
          {data.items.map((place) => (
            <Entry
              key={`${place.updated_at} ${place.percent}`}
              lead={name(place)}
              onPress={() => restore.mutate(place, { onSuccess: onClose })}
            >
              Left {formatAgo(place.updated_at ?? '')}
            </Entry>
          ))}
        </Entries>
      )}
    </Dialog>
  )
}
