export function UniversePage() {
  return null
}
