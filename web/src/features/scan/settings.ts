// Settings loads as one piece, on demand.
export { LibrarySettings } from './LibrarySettings'
export { SettingsPage } from './SettingsPage'
export { Duplicates, Missing, Problems, Tools } from './Upkeep'
