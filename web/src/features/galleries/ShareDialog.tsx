import { useQuery } from '@tanstack/react-query'
import { Link2 } from 'lucide-react'
import { Fragment, useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Remark } from '../../ui/Entries'
import { ChoiceField, FormError } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Loading } from '../../ui/Spinner'
import { Switch } from '../../ui/Switch'
import { LinkList, NewLinkDialog } from './Links'
import { byId, type Gallery, galleriesKey, linksQuery, touches } from './queries'

type Share = Schemas['GalleryShare']

const rights = [
  { id: 'none', name: 'Not shared' },
  { id: 'view', name: 'Can look' },
  { id: 'contribute', name: 'Can look and add' },
] as const

export function ShareDialog({ gallery, onClose }: { gallery: Gallery; onClose: () => void }) {
  const { data, error } = useQuery({
    queryKey: [...galleriesKey, gallery.id, 'sharing'],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/view/galleries/{id}/sharing', { ...byId(gallery.id), signal })),
    staleTime: 0,
  })
  const links = useQuery(linksQuery).data?.filter((link) => link.gallery_id === gallery.id) ?? []
  const [edited, setEdited] = useState<Share[]>()
  const [linking, setLinking] = useState(false)
  const shares = edited ?? data?.shares ?? []
  const change = useChange(
    () => unwrap(api.PUT('/api/v1/view/galleries/{id}/shares', { ...byId(gallery.id), body: { shares } })),
    { touches, inForm: true },
  )
  const set = (id: string, ...share: Share[]) =>
    setEdited([...shares.filter((one) => one.profile_id !== id), ...share])
  return (
    <Dialog title={`Share ${gallery.name}`} onClose={onClose}>
      {!data && (error ? <FormError error={error} /> : <Loading />)}
      {data && !data.may_share && (
        <Remark>An administrator has switched off sharing Galleries for you.</Remark>
      )}
      {data?.may_share && (
        <Form
          action="Save"
          change={change}
          onCancel={onClose}
          onSubmit={() => change.submit(undefined, onClose)}
          extra={
            data.may_link && (
              <Button icon={Link2} onPress={() => setLinking(true)}>
                Public link
              </Button>
            )
          }
        >
          <Remark>
            {data.housemates.length > 0
              ? 'Those you choose see this Gallery, and nothing else of yours. What someone adds leaves with them.'
              : 'There is nobody else in your household yet.'}
          </Remark>
          {data.housemates.map(({ id, name }) => {
            const share = shares.find((one) => one.profile_id === id)
            return (
              <Fragment key={id}>
                <ChoiceField
                  label={name}
                  value={share?.permission ?? 'none'}
                  options={rights.filter((right) => !gallery.smart || right.id !== 'contribute')}
                  onChange={(permission) =>
                    permission === 'none' ? set(id) : set(id, { ...share, profile_id: id, permission })
                  }
                />
                {share && (
                  <Switch
                    isSelected={share.show_details ?? false}
                    onChange={(on) => set(id, { ...share, show_details: on })}
                    hint="Places, cameras, captions and the original files."
                  >
                    Show details to {name}
                  </Switch>
                )}
              </Fragment>
            )
          })}
          {!data.may_link && (
            <Remark>
              A link for people outside the household is not allowed here. A server administrator decides
              that, under Settings → Network.
            </Remark>
          )}
          {links.length > 0 && <LinkList links={links} />}
        </Form>
      )}
      {linking && <NewLinkDialog gallery={gallery} onClose={() => setLinking(false)} />}
    </Dialog>
  )
}
