import { type QueryKey, useMutation, useQueryClient } from '@tanstack/react-query'
import { useReportError } from '../ui/Toasts'
import { hasStatus } from './errors'
import { keys } from './keys'

/**
 * A change that refreshes what it touches before it counts as done. A failure is shown as a
 * toast, unless a form shows it.
 */
export function useChange<Input = void, Result = unknown>(
  send: (input: Input) => Promise<Result>,
  { touches = keys.catalog, inForm = false }: { touches?: QueryKey; inForm?: boolean } = {},
) {
  const client = useQueryClient()
  const reportError = useReportError()
  const change = useMutation({
    mutationFn: send,
    onSuccess: () => client.invalidateQueries({ queryKey: touches }),
    onError(error) {
      if (!inForm) reportError(error)
      // A conflict means that the page was out of date.
      if (hasStatus(error, 409)) void client.invalidateQueries({ queryKey: touches })
    },
  })
  /** Unlike `mutate`, it calls `onDone` even if the refresh has taken the caller off the screen. */
  const submit = (input: Input, onDone: (result: Result) => void) =>
    void change.mutateAsync(input).then(onDone, () => undefined)
  return { ...change, submit }
}
