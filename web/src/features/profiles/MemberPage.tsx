import { useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useParams } from '@tanstack/react-router'
import { ChevronLeft, UserX } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useSession } from '../../api/useSession'
import { Button, buttonClass } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Limits } from './Limits'
import { ProfileHeading } from './LookEditor'
import styles from './People.module.css'
import { PinRow } from './PinRow'
import { byId, type Household, householdsQuery, type Member, useRefreshPeople } from './queries'
import { RoleRow } from './RoleRow'
import { Row, Rows } from './Rows'
import { SignInRows } from './SignInRows'
import { describeMember } from './words'

export function MemberPage() {
  const { profileId } = useParams({ from: '/signed-in/shell/settings/people/$profileId' })
  const { data, error, refetch, isFetching } = useQuery(householdsQuery)
  const household = data?.find(({ members }) => members.some(({ id }) => id === profileId))
  const member = household?.members.find(({ id }) => id === profileId)
  useDocumentTitle(member?.name ?? 'People')

  function content() {
    if (member && household) return <Details member={member} household={household} />
    if (error) return <ErrorState error={error} onRetry={refetch} />
    return isFetching ? <Loading /> : <EmptyState icon={UserX} title="There is nobody here" />
  }
  return (
    <>
      <Link
        to="/settings/people"
        activeOptions={{ exact: true }}
        className={`${buttonClass({ variant: 'ghost', size: 'small' })} ${styles.back}`}
      >
        <ChevronLeft />
        Everyone
      </Link>
      {content()}
    </>
  )
}

function Details({ member, household }: { member: Member; household: Household }) {
  const { session, isAdministrator } = useSession()
  const isSelf = member.id === session?.profile.id
  const note = joinFacts(describeMember(member), !household.own && household.name)
  return (
    <>
      <ProfileHeading profile={member} note={note} readOnly={!member.managed && !isSelf} />
      {member.managed ? (
        <Limits member={member} />
      ) : (
        <Note>Only a server administrator can change what an administrator sees and does.</Note>
      )}
      {(member.managed || isSelf) && (
        <Section title="Getting in">
          <Rows>
            <PinRow profile={member} />
            {!isSelf && <SignInRows member={member} />}
          </Rows>
        </Section>
      )}
      {member.managed && (isAdministrator || !isSelf) && (
        <Section title="In the household">
          <Rows>
            {isAdministrator && <RoleRow member={member} isSelf={isSelf} />}
            {!isSelf && <DeleteRow member={member} household={household} />}
          </Rows>
        </Section>
      )}
    </>
  )
}

function DeleteRow({ member, household }: { member: Member; household: Household }) {
  const [isAsking, setIsAsking] = useState(false)
  const navigate = useNavigate()
  const refresh = useRefreshPeople()
  async function remove() {
    await unwrap(api.DELETE('/api/v1/profiles/{id}', byId(member.id)))
    void refresh()
    await navigate({ to: '/settings/people', replace: true })
  }
  return (
    <Row title="Delete this profile" note="With all that is their own.">
      <Button size="small" onPress={() => setIsAsking(true)}>
        Delete…
      </Button>
      {isAsking && (
        <Confirm
          title={`Delete ${member.name}?`}
          action="Delete for good"
          send={remove}
          onClose={() => setIsAsking(false)}
        >
          <p>
            Their profile goes, with their progress, activity, lists, playlists, bookmarks and highlights
            {member.account && ', and their sign-in'}. This cannot be undone.
          </p>
          {household.members.length === 1 && (
            <p>Nobody else is in {household.name}, so that household goes too.</p>
          )}
          <p>
            So do the captions, tags, favourites and thumbnails of their photos, and their Galleries. What
            they gave to the Shared Library stays there.
          </p>
          <p>
            No file is touched. What they uploaded stays on the server, in the View folder under People/
            {member.id}.
          </p>
        </Confirm>
      )}
    </Row>
  )
}
