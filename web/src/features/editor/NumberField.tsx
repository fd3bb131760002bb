import { Field } from '../../ui/Field'

interface Props {
  label: string
  name: string
  hint?: string
  defaultValue?: number | null
  /** A season or a disc cannot be 1.5, as a book can. */
  isWhole?: boolean
  isRequired?: boolean
}

export function NumberField({ defaultValue, isWhole, ...props }: Props) {
  const form = isWhole ? /^\d{0,3}$/ : /^(\d{1,5}(\.\d{1,3})?)?$/
  return (
    <Field
      {...props}
      inputMode={isWhole ? 'numeric' : 'decimal'}
      autoComplete="off"
      defaultValue={String(defaultValue ?? '')}
      validate={(text) =>
        form.test(text.trim()) ? null : `Give a number such as 3${isWhole ? '' : ' or 1.5'}.`
      }
    />
  )
}

/** The number typed, if any was. */
export function numberOf(text: string): number | undefined {
  return text === '' ? undefined : Number(text)
}
