import { useQuery } from '@tanstack/react-query'
import { MoreLink } from '../../ui/MoreLink'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { tasksQuery } from '../upkeep/queries'
import { Rows } from '../upkeep/Rows'
import { TaskRow } from '../upkeep/TasksPage'
import { connectionsQuery } from './queries'

/** What a plugin that is on waits for: people to connect to it, and its tasks' times. */
export function PluginWork({ id }: { id: string }) {
  const connections = useQuery({ ...connectionsQuery, refetchInterval: false }).data
  const tasks = useQuery(tasksQuery).data?.filter(({ plugin_id }) => plugin_id === id) ?? []
  return (
    <>
      {connections?.some(({ plugin_id }) => plugin_id === id) && (
        <Section title="Connections" aside={<MoreLink to="/you/connections">Yours</MoreLink>}>
          <Note>It hears of and sends for only those who connect to it, under Yours › Connections.</Note>
        </Section>
      )}
      {tasks.length > 0 && (
        <Section title="Its tasks">
          <Rows label="Tasks">
            {tasks.map((task) => (
              <TaskRow key={task.key} task={task} />
            ))}
          </Rows>
        </Section>
      )}
    </>
  )
}
