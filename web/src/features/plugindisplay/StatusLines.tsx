import { useQuery } from '@tanstack/react-query'
import { Puzzle } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { Section } from '../../ui/Page'
import { Row, Rows } from '../upkeep/Rows'
import { creditOf, iconOf, keyOf } from './Contributions'

/** What plugins say of how they are doing. With none that does, it shows nothing. */
export function StatusLines() {
  const { data } = useQuery({
    queryKey: ['catalog', 'plugin-status-lines'],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/plugin-status-lines', { signal })),
    staleTime: 0,
  })
  if (!data?.items.length) return null
  return (
    <Section title="Plugins">
      <Rows label="Plugins">
        {data.items.map((line) => (
          <Row key={keyOf(line)} icon={iconOf(line) ?? Puzzle}>
            {line.title && <h3>{line.title}</h3>}
            {line.text}
            <small>{creditOf(line)}</small>
          </Row>
        ))}
      </Rows>
    </Section>
  )
}
