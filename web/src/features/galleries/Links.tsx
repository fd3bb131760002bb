import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Copyable } from '../../ui/Copy'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { Remark } from '../../ui/Entries'
import { ChoiceField } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatDate, joinFacts } from '../../ui/format'
import { Switch } from '../../ui/Switch'
import styles from './Galleries.module.css'
import { byId, type Gallery, touches } from './queries'

type PublicLink = Schemas['PublicLink']

export function LinkList({ links }: { links: PublicLink[] }) {
  const [ending, setEnding] = useState<PublicLink>()
  return (
    <>
      <ul aria-label="Public links" className={styles.rows}>
        {links.map((link) => (
          <li key={link.id}>
            <span>
              {link.gallery}, until {formatDate(link.expires_at)}{' '}
              <small>
                {joinFacts(
                  link.show_details ? 'Details shown' : 'Details hidden',
                  link.allow_downloads ? 'Downloads allowed' : 'No downloads',
                )}
              </small>
            </span>
            <Button size="small" onPress={() => setEnding(link)}>
              End link
            </Button>
          </li>
        ))}
      </ul>
      {ending && (
        <Confirm
          title={`End this link to ${ending.gallery}?`}
          action="End link"
          touches={touches}
          send={() => unwrap(api.DELETE('/api/v1/view/public-links/{id}', byId(ending.id)))}
          onClose={() => setEnding(undefined)}
        >
          <Remark>It stops working for everyone who has it. The Gallery stays.</Remark>
        </Confirm>
      )}
    </>
  )
}

const lifetimes = [
  { id: '1', name: 'A day' },
  { id: '7', name: 'A week' },
  { id: '30', name: '30 days' },
  { id: '365', name: 'A year' },
]

export function NewLinkDialog({ gallery, onClose }: { gallery: Gallery; onClose: () => void }) {
  const [days, setDays] = useState('7')
  const [details, setDetails] = useState(false)
  const [downloads, setDownloads] = useState(false)
  const body = { days: Number(days), show_details: details, allow_downloads: downloads }
  const change = useChange(
    () => unwrap(api.POST('/api/v1/view/galleries/{id}/public-links', { ...byId(gallery.id), body })),
    { touches, inForm: true },
  )
  const made = change.data
  return (
    <Dialog title={`A public link to ${gallery.name}`} steady={Boolean(made)} onClose={onClose}>
      {made ? (
        <>
          <Remark>
            Copy it now: it cannot be shown again. It works until {formatDate(made.expires_at)}.
          </Remark>
          <Copyable text={made.url} what="the link" />
          <DialogActions>
            <Button variant="primary" onPress={onClose}>
              Done
            </Button>
          </DialogActions>
        </>
      ) : (
        <Form action="Make link" change={change} onCancel={onClose} onSubmit={() => change.mutate()}>
          <Remark>
            Anyone who has it sees your items in this Gallery without signing in,{' '}
            {gallery.smart ? 'and whatever comes to match its rule.' : 'and any that you add later.'}
          </Remark>
          <ChoiceField label="Lasts for" value={days} options={lifetimes} onChange={setDays} />
          <Switch isSelected={details} onChange={setDetails} hint="Places, cameras, captions and file names.">
            Show details
          </Switch>
          <Switch
            isSelected={downloads}
            onChange={setDownloads}
            hint={details ? 'Of the original files.' : 'Of copies with no details in them.'}
          >
            Allow downloads
          </Switch>
        </Form>
      )}
    </Dialog>
  )
}
