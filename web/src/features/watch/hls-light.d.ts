// The light build has no types of its own, and the same interface.
declare module 'hls.js/light' {
  export { default } from 'hls.js'
}
