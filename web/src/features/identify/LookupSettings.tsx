import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { CirclePause } from 'lucide-react'
import { useState } from 'react'
import type { Schemas } from '../../api/types'
import { Button } from '../../ui/Button'
import { ChoiceField, Field, FormError } from '../../ui/Field'
import { Beside } from '../../ui/Form'
import { formatCount } from '../../ui/format'
import { countryOptions, languageOptions } from '../../ui/languages'
import { Section } from '../../ui/Page'
import { Actions, Note, Panel, Stack, Statement } from '../../ui/Panel'
import { ProgressBar } from '../../ui/ProgressBar'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useAnnounce } from '../../ui/Toasts'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { KeepGoing } from './KeepGoing'
import { LookupSwitch, useChangeLookups } from './LookupSwitch'
import styles from './Lookups.module.css'
import { ProviderCard } from './ProviderCard'
import { attentionQuery, lookupsQuery, pausedFoldersQuery, pollMs } from './queries'
import { describePause } from './words'

export function LookupSettings() {
  useDocumentTitle('Lookups')
  const { data: lookups, error, refetch } = useQuery(lookupsQuery)
  if (!lookups) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return (
    <>
      <LookupSwitch lookups={lookups} />
      {lookups.enabled && <Progress />}
      <Section title="Language and country">
        <Locale lookups={lookups} />
      </Section>
      <Section title="Providers">
        <Note>They are asked in this order, until one is sure.</Note>
        <ol className={styles.providers}>
          {lookups.providers.map((provider, position) => (
            <ProviderCard key={provider.id} provider={provider} position={position} lookups={lookups} />
          ))}
        </ol>
      </Section>
    </>
  )
}

function Progress() {
  const { data, error } = useQuery(attentionQuery)
  const paused = useQuery({ ...pausedFoldersQuery, refetchInterval: data?.waiting ? pollMs : false })
  if (!data) return error ? <FormError error={error} /> : <Loading />
  const { matched, reviews, unmatched, waiting, failing } = data
  const done = matched + reviews + unmatched
  return (
    <Stack>
      <Panel>
        <Stack>
          <div className={styles.tallies}>
            <p>
              <Tally count={matched} /> Matched
            </p>
            <Link to="/review">
              <Tally count={reviews} /> {reviews === 1 ? 'Needs' : 'Need'} review
            </Link>
            <Link to="/review" search={{ list: 'unmatched' }}>
              <Tally count={unmatched} /> Unmatched
            </Link>
          </div>
          {waiting > 0 && <ProgressBar label="Lookups" percent={(100 * done) / (done + waiting)} />}
          <Note>
            {waiting > 0 ? `${formatCount(waiting, 'title')} still to look up.` : 'No title is waiting.'}{' '}
            {failing > 0 && `${formatCount(failing, 'lookup')} failed, and will be tried again.`}
          </Note>
        </Stack>
      </Panel>
      <FormError error={paused.error} />
      {paused.data?.map((check) => (
        <Statement
          key={check.folder_id}
          icon={CirclePause}
          title="Lookups are paused for a folder"
          actions={<KeepGoing check={check} />}
        >
          <p>{check.path}</p>
          <Note>{describePause(check)}</Note>
        </Statement>
      ))}
    </Stack>
  )
}

function Tally({ count }: { count: number }) {
  return <strong>{count.toLocaleString('en-GB')}</strong>
}

/** Saved by a button, since a new language has every title looked up again. */
function Locale({ lookups }: { lookups: Schemas['Lookups'] }) {
  const [draft, setDraft] = useState<Schemas['LookupsChange']>()
  const { language, country, contact } = { ...lookups, ...draft }
  const change = useChangeLookups()
  const announce = useAnnounce()
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        change.submit({ language, country, contact }, () => {
          setDraft(undefined)
          announce('Saved.')
        })
      }}
    >
      <Stack>
        <Beside>
          <ChoiceField
            label="Language of descriptions"
            value={language}
            options={languageOptions(language)}
            onChange={(language) => setDraft({ ...draft, language })}
          />
          <ChoiceField
            label="Country for age ratings"
            value={country}
            options={countryOptions(country)}
            onChange={(country) => setDraft({ ...draft, country })}
          />
        </Beside>
        <Field
          label="Contact"
          hint="Optional. An email or web address, sent with each request so that a provider can reach you."
          maxLength={200}
          value={contact}
          onChange={(contact) => setDraft({ ...draft, contact })}
        />
        {draft && (
          <Actions>
            <Button type="submit" size="small" variant="primary" isPending={change.isPending}>
              Save
            </Button>
            {(language !== lookups.language || country !== lookups.country) && (
              <Note>Titles will be looked up again. Your own edits stay.</Note>
            )}
          </Actions>
        )}
      </Stack>
    </form>
  )
}
