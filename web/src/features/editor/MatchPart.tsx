import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { BadgeCheck, CircleHelp, CloudOff, Hourglass, Layers, Pin, Search, SearchX } from 'lucide-react'
import { useState } from 'react'
import type { Schemas, Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, buttonClass } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { LinkOut, Note, Stack, Statement } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useAnnounce } from '../../ui/Toasts'
import { LookupsOff } from '../identify/LookupsOff'
import { MatchSearch } from '../identify/MatchSearch'
import { keepAsIs, lookUpAgain, matchQuery } from '../identify/matching'
import { useLookupsOff } from '../identify/useLookupsOff'
import { describeTries } from '../identify/words'

const small = buttonClass({ size: 'small' })

export function MatchPart({ work }: { work: Work }) {
  const whole = work.show ?? work.parent
  if (!whole && work.type !== 'track') return <OwnMatch work={work} />
  return (
    <Statement
      icon={Layers}
      title={whole ? `Matched as part of ${whole.title}` : 'It needs an album first'}
      actions={
        <Link
          to="/titles/$workId/edit"
          params={{ workId: (whole ?? work).id }}
          search={{ part: whole ? 'match' : 'place' }}
          className={small}
        >
          {whole ? 'See that match' : 'Put in an album'}
        </Link>
      }
    >
      <Note>Songs are looked up with their album, and episodes with their show.</Note>
    </Statement>
  )
}

function standingOf({ outcome, provider_name, chosen, waiting }: Schemas['Match']) {
  switch (outcome) {
    case 'matched':
      return {
        icon: BadgeCheck,
        title: `Matched at ${provider_name}`,
        text: chosen ? 'Someone picked this match, so it stays.' : 'Alcove found this match by itself.',
      }
    case 'needs_review':
      return { icon: CircleHelp, title: 'Needs review', text: 'Some entries look like it, but none surely.' }
    case 'no_match':
      return { icon: SearchX, title: 'Unmatched', text: 'No catalogue knows it by these details.' }
    case 'kept_as_is':
      return { icon: Pin, title: 'Kept as is', text: 'It shows what its files say, and is not looked up.' }
    default:
      return {
        icon: Hourglass,
        title: waiting ? 'Waiting to be looked up' : 'Not looked up',
        text: 'It shows what its files say.',
      }
  }
}

function OwnMatch({ work }: { work: Work }) {
  const { data: match, error, refetch } = useQuery(matchQuery(work.id))
  const [dialog, setDialog] = useState<'search' | 'afresh' | 'keep'>()
  const close = () => setDialog(undefined)
  const announce = useAnnounce()
  const again = useChange(() => lookUpAgain(work.id).then(() => announce('Looking it up again.')))
  if (!match) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />

  const { text, ...standing } = standingOf(match)
  const isMatched = match.outcome === 'matched'
  const loss = isMatched && (
    <p>
      Its match at {match.provider_name} is forgotten, with the details, pictures and connections that came of
      it. Your own edits stay.
    </p>
  )
  const actions = (
    <>
      {match.available && (
        <>
          <Button size="small" variant="primary" icon={Search} onPress={() => setDialog('search')}>
            {isMatched ? 'Match again' : 'Find a match'}
          </Button>
          <Button size="small" isPending={again.isPending} onPress={() => again.mutate()}>
            {match.outcome ? 'Look up again' : 'Look up now'}
          </Button>
          {isMatched && (
            <Button size="small" onPress={() => setDialog('afresh')}>
              Look up afresh…
            </Button>
          )}
        </>
      )}
      {match.outcome !== 'kept_as_is' && !match.exempt && (
        <Button size="small" onPress={() => setDialog('keep')}>
          Keep as is…
        </Button>
      )}
    </>
  )
  return (
    <Stack>
      <Statement {...standing} actions={actions}>
        <p>
          {text} {match.page_url && <LinkOut href={match.page_url}>See its page</LinkOut>}
        </p>
        <Note>{match.waiting && match.outcome ? 'Being looked up…' : describeTries(match)}</Note>
        {match.last_error && <Note warning>{match.last_error}</Note>}
      </Statement>
      {match.available && isMatched && (
        <Note>
          Looking up again fetches the latest for this same match. Afresh searches anew, and may find another.
        </Note>
      )}
      {!match.available && <Unavailable exempt={match.exempt} />}
      {dialog === 'search' && <MatchSearch work={work} onClose={close} />}
      {dialog === 'afresh' && (
        <Confirm
          title="Look it up afresh?"
          action="Search afresh"
          send={() => lookUpAgain(work.id, true)}
          onClose={close}
        >
          <p>
            Alcove searches for it as if it were new{match.chosen && ', though someone picked this match'}.
          </p>
          <p>
            Its match at {match.provider_name} stays until an answer comes, and then gives way to that answer,
            with the details, pictures and connections that came of it. Your own edits stay.
          </p>
        </Confirm>
      )}
      {dialog === 'keep' && (
        <Confirm title="Keep it as it is?" action="Keep as is" send={() => keepAsIs(work.id)} onClose={close}>
          {loss}
          <p>It will show what its own files say, and not be looked up until you ask.</p>
        </Confirm>
      )}
    </Stack>
  )
}

function Unavailable({ exempt }: Pick<Schemas['Match'], 'exempt'>) {
  const isOff = useLookupsOff()
  if (exempt) {
    return (
      <Statement icon={CloudOff} title="Its library is never looked up">
        <Note>Nothing about a library of this kind, such as home videos, is sent to any catalogue.</Note>
      </Statement>
    )
  }
  return (
    <LookupsOff title={isOff ? undefined : 'No provider is on'}>
      No match can be found for it meanwhile.
    </LookupsOff>
  )
}
