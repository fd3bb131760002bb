import type { Schemas } from '../../api/types'
import { formatAgo, formatDate, joinFacts } from '../../ui/format'
import type { VisitProblem } from './providerVisit'

const problems: Record<VisitProblem, string> = {
  not_linked:
    'That sign-in is not linked to an account here. Sign in with your password, then link it under Security.',
  linked_elsewhere: 'That sign-in is already linked to someone else’s account here.',
  failed:
    'The visit to the provider was cancelled, took too long or went wrong. If it happens again, an administrator will find the reason in Alcove’s log.',
}

export function visitError(problem: VisitProblem | undefined): Error | undefined {
  return problem && new Error(problems[problem])
}

export function describeUse({ created_at, last_used_at }: Schemas['WayIn']): string {
  return joinFacts(
    `Added ${formatDate(created_at)}`,
    last_used_at ? `Used ${formatAgo(last_used_at)}` : 'Never used',
  )
}

const methods = {
  password: 'a password',
  link: 'the printed link',
  passkey: 'a passkey',
  openid: 'a linked sign-in',
}
const places = {
  this_computer: 'on the server itself',
  home_network: 'at home',
  remote: 'from outside or through a proxy',
}

export function describeSession(session: Schemas['SignedInPlace']): string {
  const who = session.housemate ? `${session.housemate}’s sign-in, in your profile` : session.profile_name
  return joinFacts(
    `${who}, ${session.current ? 'now' : formatAgo(session.last_seen_at)}`,
    `Signed in ${places[session.ingress]} with ${methods[session.method]} on ${formatDate(session.created_at)}`,
  )
}
