import { ImagePlus } from 'lucide-react'
import { useState } from 'react'
import { Label, Radio, RadioGroup } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import { asBody } from '../../api/files'
import type { Profile } from '../../api/types'
import { type AvatarIcon, avatarIcons } from '../../ui/avatarIcons'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field, FormError } from '../../ui/Field'
import { FileButton } from '../../ui/FileButton'
import { Form } from '../../ui/Form'
import { initials } from '../../ui/format'
import { Actions } from '../../ui/Panel'
import { ProfileAvatar } from '../../ui/ProfileAvatar'
import styles from './People.module.css'
import { byId, type Look, usePeopleChange } from './queries'
import { palette } from './words'

/** A name, a colour and an icon, beside the avatar that they make. */
export function LookFields({ look, onChange }: { look: Look; onChange: (look: Look) => void }) {
  return (
    <>
      <div className={styles.naming}>
        <ProfileAvatar profile={look} size="medium" className={styles.preview} />
        <Field
          label="Name"
          isRequired
          autoFocus
          autoComplete="off"
          maxLength={60}
          value={look.name}
          onChange={(name) => onChange({ ...look, name })}
        />
      </div>
      <RadioGroup
        orientation="horizontal"
        className={styles.swatches}
        value={look.avatar_color in palette ? look.avatar_color : null}
        onChange={(avatar_color) => onChange({ ...look, avatar_color })}
      >
        <Label>Colour</Label>
        {Object.entries(palette).map(([color, name]) => (
          <Radio
            key={color}
            value={color}
            aria-label={name}
            className={styles.swatch}
            style={{ background: color }}
          />
        ))}
      </RadioGroup>
      <RadioGroup
        orientation="horizontal"
        className={styles.swatches}
        value={look.avatar_icon ?? 'initials'}
        onChange={(id) =>
          onChange({ ...look, avatar_icon: id in avatarIcons ? (id as AvatarIcon) : undefined })
        }
      >
        <Label>Picture</Label>
        <Radio value="initials" aria-label="Initials" className={styles.swatch}>
          {initials(look.name) || 'Aa'}
        </Radio>
        {Object.entries(avatarIcons).map(([id, Icon]) => (
          <Radio key={id} value={id} aria-label={id} className={styles.swatch}>
            <Icon size={22} strokeWidth={1.6} />
          </Radio>
        ))}
      </RadioGroup>
    </>
  )
}

/** Someone's avatar and name, with the buttons that change them. */
export function ProfileHeading({
  profile,
  note,
  readOnly,
}: {
  profile: Profile
  note?: string
  readOnly?: boolean
}) {
  const [isEditing, setIsEditing] = useState(false)
  const path = byId(profile.id)
  const photo = usePeopleChange((file: File | undefined) =>
    unwrap(
      file
        ? api.PUT('/api/v1/profiles/{id}/photo', { ...path, ...asBody(file, file.type || 'image/*') })
        : api.DELETE('/api/v1/profiles/{id}/photo', path),
    ),
  )
  return (
    <div className={styles.heading}>
      <ProfileAvatar profile={profile} size="large" className={styles.portrait} />
      <div className={styles.lines}>
        <h2>{profile.name}</h2>
        <small>{note}</small>
      </div>
      {!readOnly && (
        <Actions>
          <Button size="small" onPress={() => setIsEditing(true)}>
            Name and avatar…
          </Button>
          <FileButton
            icon={ImagePlus}
            accept={['image/*']}
            isPending={photo.isPending}
            onChoose={photo.mutate}
          >
            {profile.photo_id ? 'Change photo' : 'Use a photo'}
          </FileButton>
          {profile.photo_id && (
            <Button size="small" variant="ghost" onPress={() => photo.mutate(undefined)}>
              Remove photo
            </Button>
          )}
        </Actions>
      )}
      <FormError error={photo.error} />
      {isEditing && <LookDialog profile={profile} onClose={() => setIsEditing(false)} />}
    </div>
  )
}

function LookDialog({ profile, onClose }: { profile: Profile; onClose: () => void }) {
  const { name, avatar_color, avatar_icon } = profile
  const [look, setLook] = useState<Look>({ name, avatar_color, avatar_icon })
  const save = usePeopleChange(
    () => unwrap(api.PUT('/api/v1/profiles/{id}/look', { ...byId(profile.id), body: look })),
    onClose,
  )
  return (
    <Dialog title="Name and avatar" onClose={onClose}>
      <Form action="Save" change={save} onCancel={onClose} onSubmit={() => save.mutate()}>
        <LookFields look={look} onChange={setLook} />
        {profile.photo_id && <p>The photo is shown in place of these until it is removed.</p>}
      </Form>
    </Dialog>
  )
}
