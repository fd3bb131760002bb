import type { LucideIcon } from 'lucide-react'
import { FileTrigger } from 'react-aria-components'
import { Button } from './Button'

interface Props {
  icon: LucideIcon
  accept: string[]
  isPending: boolean
  onChoose: (file: File) => void
  children: string
}

export function FileButton({ accept, onChoose, ...button }: Props) {
  return (
    <FileTrigger acceptedFileTypes={accept} onSelect={(files) => files?.[0] && onChoose(files[0])}>
      <Button size="small" {...button} />
    </FileTrigger>
  )
}
