import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { parseVaultSearch } from '../features/vault/address'
import { inShell } from './frames'
import { parsePart } from './library'

const loadVault = () => import('../features/vault/pages')
const vault = createRoute({
  ...inShell,
  path: 'vault',
  component: lazyRouteComponent(loadVault, 'VaultFrame'),
})
const inVault = (name: keyof Awaited<ReturnType<typeof loadVault>>) => ({
  getParentRoute: () => vault,
  component: lazyRouteComponent(loadVault, name),
})

export const vaultRoutes = vault.addChildren([
  createRoute({ ...inVault('GridPage'), path: '/', validateSearch: parseVaultSearch }),
  createRoute({
    ...inVault('VaultTitlePage'),
    path: 'titles/$workId',
    validateSearch: parsePart,
    remountDeps: ({ params }) => params,
  }),
  createRoute({ ...inVault('ActivityPage'), path: 'activity' }),
  createRoute({ ...inVault('ManagePage'), path: 'manage' }),
])
