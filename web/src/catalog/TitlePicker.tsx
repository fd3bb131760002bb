export function TitlePicker(_: {
  label: string
  types?: import('../api/types').WorkType[]
  accept?: (work: import('../api/types').Work) => boolean
  onPick: (work: import('../api/types').Work) => void
}) {
  return null
}
