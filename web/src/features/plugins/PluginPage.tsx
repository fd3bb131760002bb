import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link, useParams } from '@tanstack/react-router'
import { ChevronLeft, Puzzle } from 'lucide-react'
import { buttonClass } from '../../ui/Button'
import { Section } from '../../ui/Page'
import { Panel } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { StatementText } from '../approvals/StatementText'
import { PluginWork } from '../connections/PluginWork'
import { ActivityList } from './ActivityList'
import { PluginHeading } from './PluginHeading'
import { PluginReach } from './PluginReach'
import { PluginSettings } from './PluginSettings'
import styles from './Plugins.module.css'
import { activityQuery, type Plugin, pluginsQuery } from './queries'

export function PluginPage() {
  const { pluginId } = useParams({ from: '/signed-in/shell/settings/plugins/$pluginId' })
  const { data, error, refetch, isFetching } = useQuery(pluginsQuery)
  const plugin = data?.find(({ id }) => id === pluginId)
  useDocumentTitle(plugin?.name ?? 'Plugins')

  function content() {
    if (plugin) return <Details plugin={plugin} />
    if (error) return <ErrorState error={error} onRetry={refetch} />
    return isFetching && !data ? (
      <Loading />
    ) : (
      <EmptyState icon={Puzzle} title="That plugin is not installed" />
    )
  }
  return (
    <>
      <Link
        to="/settings/plugins"
        activeOptions={{ exact: true }}
        className={`${buttonClass({ variant: 'ghost', size: 'small' })} ${styles.back}`}
      >
        <ChevronLeft />
        All plugins
      </Link>
      {content()}
    </>
  )
}

function Details({ plugin }: { plugin: Plugin }) {
  const activity = useInfiniteQuery(activityQuery(plugin))
  return (
    <>
      <PluginHeading plugin={plugin} />
      {plugin.state === 'on' && <PluginWork id={plugin.id} />}
      {plugin.settings.length > 0 && <PluginSettings key={plugin.updated_at} plugin={plugin} />}
      <PluginReach plugin={plugin} />
      <Section title="What it may do">
        <Panel>
          <StatementText statement={plugin.statement} />
        </Panel>
      </Section>
      <Section title="Activity">
        <ActivityList query={activity} />
      </Section>
    </>
  )
}
