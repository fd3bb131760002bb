// The screens for organising load as one piece, on demand.
export { FolderPage } from './FolderPage'
export { OrganisePage } from './OrganisePage'
export { RunPage } from './RunPage'
