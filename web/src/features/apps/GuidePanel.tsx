import { useQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { isOnlyHere } from '../../api/urls'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Chips } from '../../ui/Chips'
import { Copyable } from '../../ui/Copy'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Note, Panel } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Switch } from '../../ui/Switch'
import { appsKey } from '../devices/queries'
import styles from './Apps.module.css'
import type { Guide } from './guides'
import { QRCode } from './QRCode'
import { addressQuery, appPasswordsQuery } from './queries'

type Made = Schemas['IssuedAppPassword'] & { homeOnly: boolean }

/** The steps for one sort of app, with its address and a password to be made for it. */
export function GuidePanel({ guide }: { guide: Guide }) {
  const addresses = useQuery(addressQuery)
  // A password for music or books does not open the photos.
  const purpose = guide.id === 'photos' ? 'photos' : 'library'
  const [allMade, setAllMade] = useState<Partial<Record<typeof purpose, Made>>>({})
  const made = allMade[purpose]
  const [making, setMaking] = useState(false)
  const passwords = useQuery({
    ...appPasswordsQuery,
    // The list then says when the app has got in.
    refetchInterval: ({ state }) =>
      state.data?.some(({ id, last_used_at }) => id === made?.id && !last_used_at) === true && 3000,
  })
  if (!addresses.data)
    return addresses.error ? <ErrorState error={addresses.error} onRetry={addresses.refetch} /> : <Loading />

  const shown = passwords.data?.some(({ id }) => id === made?.id) ? made : undefined
  const address = shown?.homeOnly ? addresses.data.at_home : addresses.data.address
  return (
    <Panel className={styles.guide}>
      <div className={styles.words}>
        <p>{guide.about}</p>
        <ol>
          <li>Make an app password here. Your own password does not work in other apps.</li>
          {guide.steps.map((step, i) => (
            <li key={i}>{step}</li>
          ))}
        </ol>
      </div>
      <Details address={address + guide.path} made={shown} onMake={() => setMaking(true)} />
      {making && (
        <NewPassword
          guide={guide}
          onMade={(made) => setAllMade({ ...allMade, [purpose]: made })}
          onClose={() => setMaking(false)}
        />
      )}
    </Panel>
  )
}

function Details({ address, made, onMake }: { address: string; made?: Made; onMake: () => void }) {
  const [scanned, setScanned] = useState<'address' | 'password'>('address')
  const onlyHere = isOnlyHere(address)
  const code =
    made && scanned === 'password'
      ? { what: 'the password', text: made.password }
      : { what: 'the address', text: address }
  return (
    <div className={styles.details}>
      <div className={styles.fields}>
        <h3>Address</h3>
        <Copyable what="the address" text={address} />
        {onlyHere && (
          <Note warning>
            This address works only on this computer. For another device, use the computer’s name or network
            address in its place.
          </Note>
        )}
        {made ? (
          <>
            <h3>User name</h3>
            <Copyable what="the user name" text={made.user} />
            <h3>Password</h3>
            <Copyable what="the password" text={made.password} />
            <Note>Enter it now: Alcove cannot show it again once you leave this page.</Note>
            <Button size="small" icon={Plus} onPress={onMake}>
              Make another
            </Button>
          </>
        ) : (
          <Button variant="primary" icon={Plus} onPress={onMake}>
            Make an app password
          </Button>
        )}
      </div>
      <div className={styles.scan}>
        <QRCode {...code} />
        {made ? (
          <Chips
            label="What the QR code holds"
            selected={[scanned]}
            options={[
              { id: 'address', name: 'Address' },
              { id: 'password', name: 'Password' },
            ]}
            onChange={([one = 'address']) => setScanned(one)}
          />
        ) : (
          <Note>Scan to copy the address</Note>
        )}
      </div>
    </div>
  )
}

function NewPassword({
  guide,
  onMade,
  onClose,
}: {
  guide: Guide
  onMade: (made: Made) => void
  onClose: () => void
}) {
  const [homeOnly, setHomeOnly] = useState(false)
  const make = useChange(
    (label: string) =>
      unwrap(
        api.POST('/api/v1/app-passwords', {
          body: { label, home_only: homeOnly, photo_backup: guide.id === 'photos' },
        }),
      ),
    { touches: appsKey, inForm: true },
  )
  return (
    <Dialog title="Make an app password" onClose={onClose}>
      <Form
        action="Make the password"
        change={make}
        onCancel={onClose}
        onSubmit={(value) =>
          make.submit(value('label'), (issued) => {
            onMade({ ...issued, homeOnly })
            onClose()
          })
        }
      >
        <Field
          label="What will use it"
          name="label"
          hint={guide.id === 'photos' ? 'Make one for each phone.' : 'Your history shows this name.'}
          placeholder={guide.labelExample}
          maxLength={60}
          isRequired
          autoFocus
        />
        <Switch
          isSelected={homeOnly}
          onChange={setHomeOnly}
          hint="It is refused from outside your home network."
        >
          At home only
        </Switch>
      </Form>
    </Dialog>
  )
}
