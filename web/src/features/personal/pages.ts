// A person's own pages load as one piece, on demand.
export { TastePage } from '../taste/TastePage'
export { ActivityPage } from './ActivityPage'
export { MarkedPage } from './MarkedPage'
export { PreferencesPage } from './PreferencesPage'
export { YouPage } from './YouPage'
