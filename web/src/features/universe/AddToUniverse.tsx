export function AddToUniverse(_: { workIds: string[]; onClose: () => void }) {
  return null
}
