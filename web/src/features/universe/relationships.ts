// Relationships in plain words.
import type { Relationship } from '../../api/types'
import { formatPartialDate, joinFacts } from '../../ui/format'

type Type = Relationship['type']

/** What the object is on the subject's card; what the subject is on the object's; and the two in a sentence. */
const wording: Record<Type, [forwards: string, backwards: string, sentence: string]> = {
  father: ['Father', 'Father of', '{object} is the father of {subject}'],
  mother: ['Mother', 'Mother of', '{object} is the mother of {subject}'],
  child: ['Parent of', 'Child of', '{object} is the child of {subject}'],
  spouse: ['Married to', 'Married to', '{subject} is married to {object}'],
  partner: ['Partner of', 'Partner of', '{subject} and {object} are partners'],
  sibling: ['Sibling of', 'Sibling of', '{subject} and {object} are siblings'],
  enemy: ['Enemy of', 'Enemy of', '{subject} and {object} are enemies'],
  student_of: ['Student of', 'Teacher of', '{subject} is a student of {object}'],
  significant_person: ['Cares about', 'Matters to', '{object} matters to {subject}'],
  member_of: ['Member of', 'Member', '{subject} is a member of {object}'],
  allegiance: ['Loyal to', 'Served by', '{subject} is loyal to {object}'],
  affiliation: ['Associated with', 'Associated with', '{subject} is associated with {object}'],
  educated_at: ['Educated at', 'Pupil', '{subject} was educated at {object}'],
  position: ['Holds the post of', 'Held by', '{subject} holds the post of {object}'],
  residence: ['Lives at', 'Home of', '{subject} lives at {object}'],
  creator: ['Made by', 'Maker of', '{subject} was made by {object}'],
  located_in: ['Found in', 'Site of', '{subject} is found in {object}'],
  part_of: ['Part of', 'Includes', '{subject} is part of {object}'],
  has_part: ['Includes', 'Part of', '{subject} includes {object}'],
  head: ['Led by', 'Head of', '{subject} is led by {object}'],
  parent_organisation: ['Branch of', 'Oversees', '{subject} is a branch of {object}'],
  conflict: ['Fought in', 'Fought by', '{subject} fought in {object}'],
  occurs_at: ['Happens at', 'Scene of', '“{subject}” happens at {object}'],
  participant: ['Involves', 'Takes part in', '{object} takes part in “{subject}”'],
  caused_by: ['Caused by', 'Leads to', '{subject} is caused by {object}'],
  causes: ['Leads to', 'Caused by', '{subject} leads to {object}'],
}

const types = Object.keys(wording) as Type[]

export const relationOptions = types.map((id) => ({ id, name: wording[id][0] }))

function isMutual(type: Type): boolean {
  return wording[type][0] === wording[type][1]
}

/** The words before the other's name, on the card of one of its two sides. */
export function labelFrom(id: string, { type, subject_id }: Relationship): string {
  return wording[type][subject_id === id ? 0 : 1]
}

export function sentenceOf(
  { type, subject_id, object_id }: Relationship,
  nameOf: (id: string) => string,
): string {
  return wording[type][2].replace(/\{(subject|object)\}/g, (_, side) =>
    nameOf(side === 'subject' ? subject_id : object_id),
  )
}

/** When, and in which telling, it holds. */
export function qualifiersOf({ from, until, when, only_in }: Relationship): string {
  const span = [from && `from ${formatPartialDate(from)}`, until && `until ${formatPartialDate(until)}`]
  return joinFacts(
    span.filter(Boolean).join(' '),
    when && formatPartialDate(when),
    only_in && `only in ${only_in}`,
  )
}

/** Types that say, from the other side, what one of these says as well or better. */
const restates: Partial<Record<Type, Type[]>> = {
  child: ['father', 'mother'],
  has_part: ['part_of'],
  causes: ['caused_by'],
}

/** Each fact once, though a source may state it of both sides. */
export function distinct(all: Relationship[]): Relationship[] {
  const key = (r: Relationship, type: Type, ends: string[]) => [type, ...ends, qualifiersOf(r)].join('\n')
  const stated = new Map<string, Relationship>()
  for (const r of all) {
    const ends = [r.subject_id, r.object_id]
    stated.set(key(r, r.type, isMutual(r.type) ? ends.sort() : ends), r)
  }
  return [...stated.values()].filter(
    (r) => !restates[r.type]?.some((type) => stated.has(key(r, type, [r.object_id, r.subject_id]))),
  )
}

/** One entity's relationships as it sees them, family first. */
export function tiesOf(id: string, all: Relationship[]) {
  return all
    .filter((r) => r.subject_id === id || r.object_id === id)
    .sort((a, b) => types.indexOf(a.type) - types.indexOf(b.type))
    .map((r) => ({
      label: labelFrom(id, r),
      otherId: r.subject_id === id ? r.object_id : r.subject_id,
      qualifiers: qualifiersOf(r),
      source: r.source,
      sourceName: r.source_name,
    }))
}

export function kinOf(id: string, all: Relationship[]) {
  const family: Type[] = ['father', 'mother', 'child', 'spouse', 'partner', 'sibling']
  return tiesOf(
    id,
    all.filter(({ type }) => family.includes(type)),
  )
}
