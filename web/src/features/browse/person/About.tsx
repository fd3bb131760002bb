import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import type { Schemas } from '../../../api/types'
import { OutsideLink, SmallPrint } from '../../../catalog/Attribution'
import { countOf, describeRoles } from '../../../catalog/words'
import { formatPartialDate } from '../../../ui/format'
import styles from './About.module.css'

type PersonDetail = Schemas['PersonDetail']

const relationNames = {
  pen_name: 'Also writes as',
  pen_name_of: 'Pen name of',
  member_of: 'Member of',
  has_member: 'Members',
}

const aliasNames = {
  birth_name: 'Name at birth',
  pseudonym: 'Other pen names',
  wikidata_alias: 'Also known as',
  spelling: 'Also spelt',
}

function whenAndWhere(date: string | undefined, place: string | undefined): string {
  return [date && formatPartialDate(date), place].filter(Boolean).join(', ')
}

function factsOf(person: PersonDetail): [name: string, value: ReactNode][] {
  const roles = [...new Set(person.credits.map(({ role }) => describeRoles([role])))]
  // A pen name with a page of its own is given as a link instead.
  const aliases = person.aliases.filter((alias) => !person.related.some(({ name }) => name === alias.name))
  return [
    ['Born', whenAndWhere(person.birth_date, person.birth_place)],
    ['Died', whenAndWhere(person.death_date, person.death_place)],
    ['Nationality', person.nationality],
    ...Object.entries(relationNames).map(([relation, label]): [string, ReactNode] => {
      const links = person.related
        .filter((other) => other.relation === relation)
        .map(({ id, name }) => (
          <Link key={id} to="/people/$personId" params={{ personId: id }}>
            {name}
          </Link>
        ))
      return [label, links.length > 0 && links]
    }),
    ...Object.entries(aliasNames).map(([type, label]): [string, ReactNode] => [
      label,
      aliases.flatMap((alias) => (alias.type === type ? alias.name : [])).join(', '),
    ]),
    ...roles.map((role): [string, ReactNode] => [
      role,
      countsOf(person.credits.filter((credit) => describeRoles([credit.role]) === role)),
    ]),
  ]
}

function countsOf(credits: PersonDetail['credits']): string {
  return credits.map(({ count, type }) => countOf(count, type)).join(', ')
}

/** Who someone is, and what they have done in each medium. */
export function About({ person }: { person: PersonDetail }) {
  const { has_portrait, portrait_credit, portrait_credit_url } = person
  return (
    <>
      <dl className={styles.facts}>
        {factsOf(person).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      {has_portrait && (portrait_credit || portrait_credit_url) && (
        <SmallPrint>
          Portrait: <OutsideLink url={portrait_credit_url}>{portrait_credit || 'its source'}</OutsideLink>
        </SmallPrint>
      )}
    </>
  )
}
