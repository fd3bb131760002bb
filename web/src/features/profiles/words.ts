import { areas } from '../../catalog/areas'
import { formatDate, formatList, joinFacts } from '../../ui/format'
import type { Member } from './queries'

export const maxMembers = 8
export const kidsLimit = 11
export const oldestLimit = 17
export const limitPresets = new Map([
  [6, 'G'],
  [kidsLimit, 'PG'],
  [14, 'PG-13'],
  [oldestLimit, 'R'],
])

export const palette = {
  '#c2703d': 'Copper',
  '#d0453a': 'Red',
  '#cf4f8c': 'Pink',
  '#9a4bb8': 'Plum',
  '#6558d3': 'Violet',
  '#2f6fd0': 'Blue',
  '#1789ad': 'Lagoon',
  '#128a7a': 'Teal',
  '#3a8f3f': 'Green',
  '#7d8a1e': 'Olive',
  '#7a5540': 'Walnut',
  '#5d6878': 'Slate',
}

/** The areas that hold libraries. View has a section of its own. */
export const areaIds = Object.keys(areas) as (keyof typeof areas)[]

export function describeRole({ rights }: Member): string {
  if (rights.server_admin) return 'Server administrator'
  if (rights.household_admin) return 'Household administrator'
  return rights.kids ? 'Kids profile' : 'Adult'
}

/** Their role, and whatever they are held to: "Kids profile · up to PG · Watch and Read". */
export function describeMember(member: Member): string {
  const limit = member.rights.content_limit
  const own = member.rights.areas.map((area) => (area === 'view' ? 'View' : areas[area].name))
  return joinFacts(
    describeRole(member),
    limit !== null && `up to ${limitPresets.get(limit) ?? `age ${limit}`}`,
    own.length <= areaIds.length && (own.length > 0 ? `${formatList(own)} only` : 'no areas'),
  )
}

export function describeSignIn({ state, expires_at, two_step }: NonNullable<Member['account']>): string {
  const lasts = (what: string) =>
    expires_at && Date.parse(expires_at) > Date.now()
      ? `${what} works until ${formatDate(expires_at)}`
      : `${what} has run out`
  return {
    active: two_step ? 'Signs in with two-step codes' : 'Can sign in',
    invited: lasts('Invitation'),
    temporary_password: lasts('Temporary password'),
    this_computer_only: 'Signs in on the server’s own computer, with no password',
    disabled: 'Sign-in switched off',
  }[state]
}
