import { formatCount } from '../../ui/format'
import { Note } from '../../ui/Panel'

const namesShown = 5

/** Items that something did not happen to, gathered by why. */
export function Reasons({
  label,
  reasons,
}: {
  label: string
  reasons: { file_name?: string; reason: string }[]
}) {
  return [...new Set(reasons.map(({ reason }) => reason))].map((reason) => {
    const names = reasons.filter((one) => one.reason === reason).map(({ file_name }) => file_name)
    const which =
      names.length <= namesShown && names.every(Boolean)
        ? names.join(', ')
        : formatCount(names.length, 'item')
    return (
      <Note key={reason} warning>
        {label}: {which}. {reason}
      </Note>
    )
  })
}
