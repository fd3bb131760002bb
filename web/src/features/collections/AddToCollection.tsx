export function AddToCollection(_: { workIds: string[]; onClose: () => void }) {
  return null
}
