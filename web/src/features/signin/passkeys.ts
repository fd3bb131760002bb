import {
  browserSupportsWebAuthn,
  type PublicKeyCredentialCreationOptionsJSON,
  type PublicKeyCredentialRequestOptionsJSON,
  startAuthentication,
  startRegistration,
} from '@simplewebauthn/browser'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'

type Answer = Schemas['PasskeyAnswer']

/** Undefined where passkeys work. */
export function whyNoPasskeys(methods: Schemas['Methods']): string | undefined {
  if (!methods.passkeys) return methods.why_no_passkeys
  return browserSupportsWebAuthn() ? undefined : 'This browser cannot use passkeys.'
}

export async function presentPasskey(): Promise<Answer> {
  const { ceremony, options } = await unwrap(api.POST('/api/v1/session/passkey-options'))
  const optionsJSON = options as PublicKeyCredentialRequestOptionsJSON
  return { ceremony, credential: { ...(await startAuthentication({ optionsJSON }).catch(explain)) } }
}

export async function createPasskey(): Promise<Answer> {
  const { ceremony, options } = await unwrap(api.POST('/api/v1/account/passkey-options'))
  const optionsJSON = options as PublicKeyCredentialCreationOptionsJSON
  return { ceremony, credential: { ...(await startRegistration({ optionsJSON }).catch(explain)) } }
}

/** A browser's own messages are written for programmers. */
function explain(error: Error): never {
  const sentences: Record<string, string> = {
    NotAllowedError: 'The passkey request was cancelled, or took too long.',
    InvalidStateError: 'This device already holds a passkey for your account.',
    SecurityError: 'This browser does not allow passkeys at this address.',
  }
  throw new Error(sentences[error.name] ?? `This device could not use a passkey: ${error.message}`)
}
