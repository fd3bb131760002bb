import { createLink } from '@tanstack/react-router'
import { ChevronRight } from 'lucide-react'
import type { ComponentProps } from 'react'
import { buttonClass } from './Button'

/** Stands beside a section's title, and leads to the whole of what the section samples. */
export const MoreLink = createLink(({ children, ...props }: ComponentProps<'a'>) => (
  <a {...props} className={buttonClass({ variant: 'ghost', size: 'small' })}>
    {children}
    <ChevronRight />
  </a>
))
