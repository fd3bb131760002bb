// The audio player: music and audiobooks that go on playing while one browses.
export { ListenProvider, useListen } from './ListenProvider'
export { PlayerBar } from './PlayerBar'
