import { useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { Plus } from 'lucide-react'
import { useState } from 'react'
import { useSession } from '../../api/useSession'
import { UniverseShelf } from '../../catalog/Cards'
import { Button } from '../../ui/Button'
import { Remark } from '../../ui/Entries'
import { Section } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { NewUniverse } from './editing/NewUniverse'
import { universesQuery } from './queries'

export function Universes() {
  const { data, error, refetch } = useQuery(universesQuery)
  const { mayCurate } = useSession()
  const navigate = useNavigate()
  const [making, setMaking] = useState(false)
  if (data?.length === 0 && !mayCurate) return null
  const action = mayCurate && (
    <Button size="small" icon={Plus} onPress={() => setMaking(true)}>
      New Universe
    </Button>
  )
  return (
    <Section title="Universes" aside={action}>
      {!data && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
      {data?.length === 0 && (
        <Remark>None yet. A Universe gathers the books, films and comics of one world.</Remark>
      )}
      {data && data.length > 0 && <UniverseShelf universes={data} />}
      {making && (
        <NewUniverse
          onMade={({ id }) => navigate({ to: '/universes/$universeId', params: { universeId: id } })}
          onClose={() => setMaking(false)}
        />
      )}
    </Section>
  )
}
