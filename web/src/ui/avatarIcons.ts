import { Bot, Cat, Crown, createLucideIcon, Ghost, type LucideIcon, Moon, Panda, Rocket } from 'lucide-react'
import type { Profile } from '../api/types'

export type AvatarIcon = NonNullable<Profile['avatar_icon']>

/** An icon that Lucide lacks, on its grid of 24. */
function drawn(name: string, outline: string): LucideIcon {
  return createLucideIcon(name, [['path', { d: outline, key: name }]])
}

export const avatarIcons: Record<AvatarIcon, LucideIcon> = {
  cat: Cat,
  fox: drawn(
    'fox',
    'M4 3l5 4h6l5-4 .5 7L22 13l-10 8-10-8 1.5-3zM2 13c5 0 8 2.5 10 8 2-5.5 5-8 10-8M9 11.5v.5M15 11.5v.5',
  ),
  owl: drawn(
    'owl',
    'M4 3c2 1.5 4 1.5 8 1.5S18 4.5 20 3v11a8 8 0 0 1-16 0zM12 11a3 3 0 1 0-6 0 3 3 0 0 0 6 0 3 3 0 1 0 6 0 3 3 0 0 0-6 0M9 11h.01M15 11h.01M11 16l1 1.5 1-1.5',
  ),
  bear: drawn(
    'bear',
    'M9 5.5a3.2 3.2 0 1 0-4.6 3.8C3.5 10.5 3 12 3 13.5 3 18 7 21 12 21s9-3 9-7.5c0-1.5-.5-3-1.4-4.2A3.2 3.2 0 1 0 15 5.5a10 10 0 0 0-6 0M8.5 11.5v.5M15.5 11.5v.5M11 14.5h2l-1 1.2zM9.5 17.3c1 .9 2.5.4 2.5-1.6 0 2 1.5 2.5 2.5 1.6',
  ),
  panda: Panda,
  penguin: drawn(
    'penguin',
    'M6 8a6 6 0 0 1 12 0c0 3 3 5 3.5 8L18 14.5c0 4-2 6.5-6 6.5s-6-2.5-6-6.5L2.5 16C3 13 6 11 6 8M9.5 7.5V8M14.5 7.5V8M10.8 10.5h2.4L12 12zM6.5 21.5H10M14 21.5h3.5',
  ),
  robot: Bot,
  rocket: Rocket,
  planet: drawn(
    'planet',
    'M19 12a7 7 0 1 0-14 0 7 7 0 0 0 14 0M5.2 13.5C2.7 15.8 1.5 17.8 2.3 18.8c1 1.4 6.2-.6 11.5-4.3s8.9-7.9 7.9-9.3c-.7-1-2.9-.4-5.7 1',
  ),
  moon: Moon,
  crown: Crown,
  ghost: Ghost,
}
