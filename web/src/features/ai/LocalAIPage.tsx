import { useQuery } from '@tanstack/react-query'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Features } from './Features'
import { localAIQuery } from './queries'
import { ServerCard } from './ServerCard'
import { Usage } from './Usage'

export function LocalAIPage() {
  useDocumentTitle('Local AI')
  const { data, error, refetch } = useQuery(localAIQuery)
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const ready = Boolean(data.server?.model)
  return (
    <>
      <ServerCard server={data.server} />
      <Section title="What it may do">
        <Note>
          {ready
            ? 'Its answers are guesses. They are marked as such, give way to tags, lookups and your own edits, and are never written to a file.'
            : 'Choose a server and a model first.'}
        </Note>
        <Features features={data.features} ready={ready} />
      </Section>
      <Usage />
    </>
  )
}
