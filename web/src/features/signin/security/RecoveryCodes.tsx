import { Download, LifeBuoy } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import { saveAs } from '../../../api/files'
import type { Schemas } from '../../../api/types'
import { serverUrl } from '../../../api/urls'
import { Button } from '../../../ui/Button'
import { CopyButton } from '../../../ui/Copy'
import { Dialog, DialogActions } from '../../../ui/Dialog'
import { Remark } from '../../../ui/Entries'
import { FormError } from '../../../ui/Field'
import { formatCount } from '../../../ui/format'
import { Actions, Note, Statement } from '../../../ui/Panel'
import { ConfirmButton } from '../ConfirmButton'
import { useSignInChange } from '../queries'
import styles from './Security.module.css'

export function RecoveryCodes({ account }: { account: Schemas['Account'] }) {
  const left = account.recovery_codes_left
  const [codes, setCodes] = useState<string[]>()
  const make = async () => setCodes((await unwrap(api.POST('/api/v1/account/recovery-codes'))).codes)
  const makeFirst = useSignInChange(make)
  return (
    <Statement
      icon={LifeBuoy}
      title="Recovery codes"
      actions={
        left > 0 ? (
          <ConfirmButton action="Replace" subject="your recovery codes" send={make}>
            The {formatCount(left, 'code')} that you have now will stop working, and you will get a new set.
          </ConfirmButton>
        ) : (
          <Button size="small" isPending={makeFirst.isPending} onPress={() => makeFirst.mutate()}>
            Make recovery codes
          </Button>
        )
      }
    >
      <Note>
        Each gets you in once, if you forget your password or lose your authenticator app.{' '}
        {left > 0 ? `You have ${left} left.` : 'You have none.'}
      </Note>
      <FormError error={makeFirst.error} />
      {codes && <CodesDialog codes={codes} email={account.email} onClose={() => setCodes(undefined)} />}
    </Statement>
  )
}

interface CodesProps {
  codes: string[]
  email: string | null
  onClose: () => void
}

export function CodesDialog({ codes, email, onClose }: CodesProps) {
  const list = codes.join('\n')
  const save = () => {
    const text = `Recovery codes for ${email} at ${serverUrl('.')}\nEach works once.\n\n${list}\n`
    saveAs(new Blob([text], { type: 'text/plain' }), 'alcove-recovery-codes.txt')
  }
  return (
    <Dialog title="Save your recovery codes" steady onClose={onClose}>
      <Remark>
        They are shown only now. Keep them somewhere safe: anyone who has one can change your password.
      </Remark>
      <ul className={styles.codes}>
        {codes.map((code) => (
          <li key={code}>
            <code>{code}</code>
          </li>
        ))}
      </ul>
      <Actions>
        <CopyButton text={list} what="the codes" />
        <Button size="small" icon={Download} onPress={save}>
          Save as a file
        </Button>
      </Actions>
      <DialogActions>
        <Button variant="primary" onPress={onClose}>
          I have saved them
        </Button>
      </DialogActions>
    </Dialog>
  )
}
