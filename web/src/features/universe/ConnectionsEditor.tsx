export function ConnectionsEditor(_: { work: import('../../api/types').WorkDetail; universeLocked: boolean }) {
  return null
}
