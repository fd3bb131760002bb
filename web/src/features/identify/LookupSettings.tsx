export function LookupSettings() {
  return null
}
