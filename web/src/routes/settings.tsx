import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { inShell } from './frames'

const loadSettings = () => import('../features/scan/settings')
const settings = createRoute({
  ...inShell,
  path: 'settings',
  component: lazyRouteComponent(() => import('../features/settings/SettingsPage'), 'SettingsPage'),
})

function settingsPart<Path extends string>(path: Path, name: keyof Awaited<ReturnType<typeof loadSettings>>) {
  return createRoute({
    getParentRoute: () => settings,
    path,
    component: lazyRouteComponent(loadSettings, name),
  })
}

const loadUpkeep = () => import('../features/upkeep/pages')

function upkeepPart<Path extends string>(path: Path, name: keyof Awaited<ReturnType<typeof loadUpkeep>>) {
  return createRoute({
    getParentRoute: () => settings,
    path,
    component: lazyRouteComponent(loadUpkeep, name),
  })
}

const loadOrganise = () => import('../features/organize/pages')

function organisePart<Path extends string>(path: Path, name: keyof Awaited<ReturnType<typeof loadOrganise>>) {
  return createRoute({
    getParentRoute: () => settings,
    path,
    remountDeps: ({ params }) => params,
    component: lazyRouteComponent(loadOrganise, name),
  })
}

export const settingsRoutes = settings.addChildren([
  settingsPart('/', 'LibrarySettings'),
  createRoute({
    getParentRoute: () => settings,
    path: 'lookups',
    component: lazyRouteComponent(() => import('../features/identify/LookupSettings'), 'LookupSettings'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'local-ai',
    component: lazyRouteComponent(() => import('../features/ai/LocalAIPage'), 'LocalAIPage'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'write-back',
    component: lazyRouteComponent(
      () => import('../features/writeback/WriteBackSettings'),
      'WriteBackSettings',
    ),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'sign-in',
    component: lazyRouteComponent(
      () => import('../features/signin/settings/SignInSettings'),
      'SignInSettings',
    ),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'people',
    component: lazyRouteComponent(() => import('../features/profiles/PeoplePage'), 'PeoplePage'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'people/$profileId',
    remountDeps: ({ params }) => params,
    component: lazyRouteComponent(() => import('../features/profiles/MemberPage'), 'MemberPage'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'backups',
    component: lazyRouteComponent(() => import('../features/backups/BackupSettings'), 'BackupSettings'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'network',
    component: lazyRouteComponent(() => import('../features/network/NetworkSettings'), 'NetworkSettings'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'workers',
    component: lazyRouteComponent(() => import('../features/workers/WorkerSettings'), 'WorkerSettings'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'apps',
    component: lazyRouteComponent(() => import('../features/devices/AppsSettings'), 'AppsSettings'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'notifications',
    component: lazyRouteComponent(() => import('../features/notifications/pages'), 'InboxPage'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'notifications/channels',
    component: lazyRouteComponent(() => import('../features/notifications/pages'), 'ChannelsPage'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'webhooks',
    component: lazyRouteComponent(() => import('../features/webhooks/WebhooksPage'), 'WebhooksPage'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'plugins',
    component: lazyRouteComponent(() => import('../features/plugins/PluginsPage'), 'PluginsPage'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'plugins/$pluginId',
    remountDeps: ({ params }) => params,
    component: lazyRouteComponent(() => import('../features/plugins/PluginPage'), 'PluginPage'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'approvals',
    component: lazyRouteComponent(() => import('../features/approvals/ApprovalsPage'), 'ApprovalsPage'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'vault',
    component: lazyRouteComponent(() => import('../features/vault/VaultSettings'), 'VaultSettings'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'text-recognition',
    component: lazyRouteComponent(
      () => import('../features/documents/RecognitionSettings'),
      'RecognitionSettings',
    ),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'operations',
    component: lazyRouteComponent(() => import('../features/operations/OperationsPage'), 'OperationsPage'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'recycle-bin',
    component: lazyRouteComponent(() => import('../features/removal/RecycleBinPage'), 'RecycleBinPage'),
  }),
  organisePart('organise', 'OrganisePage'),
  organisePart('organise/$folderId', 'FolderPage'),
  organisePart('organise/$folderId/$runId', 'RunPage'),
  createRoute({
    getParentRoute: () => settings,
    path: 'import',
    component: lazyRouteComponent(() => import('../features/importfolder/ImportPage'), 'ImportPage'),
  }),
  settingsPart('problems', 'Problems'),
  settingsPart('missing', 'Missing'),
  settingsPart('duplicates', 'Duplicates'),
  settingsPart('tools', 'Tools'),
  upkeepPart('status', 'StatusPage'),
  upkeepPart('status/writes', 'WritesPage'),
  upkeepPart('activity', 'ActivityPage'),
  upkeepPart('tasks', 'TasksPage'),
  upkeepPart('tasks/$taskKey', 'TaskPage'),
])
