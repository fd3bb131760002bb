// The parts of Settings that are about folders load as one piece, on demand.
export { LibrarySettings } from './LibrarySettings'
export { Duplicates, Missing, Problems, Tools } from './Upkeep'
