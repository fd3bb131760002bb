import { CalendarDays } from 'lucide-react'
import { api, unwrap } from '../../../api/client'
import { useChange } from '../../../api/useChange'
import { useSession } from '../../../api/useSession'
import { ChoiceField } from '../../../ui/Field'
import { languageName } from '../../../ui/format'
import { Note, Statement } from '../../../ui/Panel'
import { Loading } from '../../../ui/Spinner'
import { ErrorState } from '../../../ui/States'
import { type Space, touches, useDocumentOverview } from '../queries'

const common =
  `en-AU en-CA en-GB en-IE en-IN en-NZ en-SG en-US en-ZA de-AT de-CH de-DE fr-BE fr-CA fr-CH fr-FR es-AR es-CL es-CO es-ES es-MX es-US
  cs-CZ da-DK fi-FI it-IT ja-JP nb-NO nl-BE nl-NL pl-PL pt-BR pt-PT sv-SE`.split(/\s+/)

function nameOf(tag: string): string {
  const { language, region } = new Intl.Locale(tag).maximize()
  return `${new Intl.DisplayNames('en-GB', { type: 'region' }).of(region ?? '001')} (${languageName(language)})`
}

/** The household's locale. */
export function Region({ space }: { space: Space }) {
  const { data, error, refetch } = useDocumentOverview(space)
  const { session } = useSession()
  const set = useChange((locale: string) => unwrap(api.PUT('/api/v1/view/locale', { body: { locale } })), {
    touches,
  })
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const options = [
    ...new Set([data.locale, ...navigator.languages.filter((tag) => /^\w+-[A-Z]{2}$/.test(tag)), ...common]),
  ]
    .map((id) => ({ id, name: nameOf(id) }))
    .sort((a, b) => a.name.localeCompare(b.name))
  return (
    <Statement
      icon={CalendarDays}
      level={3}
      title={`3/10/2016 is read as ${data.month_first ? '10 March' : '3 October'} 2016`}
    >
      <p>
        A date that starts with its year is always year, month, day.
        {data.currency && ` An amount with no currency is in ${data.currency}.`}
      </p>
      {session?.manages_household ? (
        <ChoiceField
          label="Your household’s region"
          value={data.locale}
          options={options}
          onChange={set.mutate}
        />
      ) : (
        <Note>Your household’s region is {nameOf(data.locale)}. An administrator can change it.</Note>
      )}
    </Statement>
  )
}
