import { Smartphone } from 'lucide-react'
import { api, unwrap } from '../../../api/client'
import type { Schemas } from '../../../api/types'
import { Button } from '../../../ui/Button'
import { Copyable } from '../../../ui/Copy'
import { Dialog } from '../../../ui/Dialog'
import { Remark } from '../../../ui/Entries'
import { FormError } from '../../../ui/Field'
import { Form } from '../../../ui/Form'
import { Note, Statement } from '../../../ui/Panel'
import { ConfirmButton } from '../ConfirmButton'
import { AppCodeField } from '../fields'
import { useSignInChange } from '../queries'
import { CodesDialog } from './RecoveryCodes'
import styles from './Security.module.css'

export function TwoStep({ account }: { account: Schemas['Account'] }) {
  const begin = useSignInChange(() => unwrap(api.POST('/api/v1/account/two-step')))
  const enable = useSignInChange((code: string) =>
    unwrap(api.PUT('/api/v1/account/two-step', { body: { code } })),
  )
  const close = () => {
    begin.reset()
    enable.reset()
  }
  return (
    <Statement
      icon={Smartphone}
      title={account.two_step ? 'Two-step codes are on' : 'Two-step codes are off'}
      actions={
        account.two_step ? (
          <ConfirmButton
            action="Switch off"
            subject="two-step codes"
            send={() => unwrap(api.DELETE('/api/v1/account/two-step'))}
          >
            Your password alone will sign you in, and the codes in your app will stop working. Your recovery
            codes stay.
          </ConfirmButton>
        ) : (
          <Button size="small" isPending={begin.isPending} onPress={() => begin.mutate()}>
            Set up two-step codes
          </Button>
        )
      }
    >
      <Note>
        {account.two_step
          ? 'After your password, Alcove asks for a code from your authenticator app. A passkey or a linked sign-in needs none.'
          : 'Have Alcove ask for a code from an app on your phone, so that your password alone lets nobody in.'}
      </Note>
      <FormError error={begin.error} />
      {enable.data && <CodesDialog codes={enable.data.codes} email={account.email} onClose={close} />}
      {begin.data && !enable.data && (
        <Dialog title="Set up two-step codes" steady onClose={close}>
          <Form
            action="Switch on"
            change={enable}
            onCancel={close}
            onSubmit={(value) => enable.mutate(value('code'))}
          >
            <AppKey appKey={begin.data} />
            <AppCodeField hint="The app shows it once it has the key." />
            {account.recovery_codes_left > 0 && (
              <Note>New recovery codes will replace those that you have.</Note>
            )}
          </Form>
        </Dialog>
      )}
    </Statement>
  )
}

function AppKey({ appKey }: { appKey: Schemas['TwoStepKey'] }) {
  return (
    <>
      <Remark>Scan this with an authenticator app, or with your password manager.</Remark>
      <img
        src={appKey.qr_code}
        alt="The key, as a QR code"
        width={176}
        height={176}
        className={styles.qrCode}
      />
      <Note>
        Or{' '}
        <a href={appKey.uri} className={styles.link}>
          open it in an app on this device
        </a>
        , or type the key:
      </Note>
      <Copyable text={appKey.secret.replace(/.{4}(?=.)/g, '$& ')} what="the key" />
    </>
  )
}
