import { BookOpen, Clapperboard, Headphones } from 'lucide-react'
import type { WorkType } from '../api/types'

export const areas = {
  watch: { name: 'Watch', icon: Clapperboard, holds: 'films, shows and videos' },
  listen: { name: 'Listen', icon: Headphones, holds: 'music and audiobooks' },
  read: { name: 'Read', icon: BookOpen, holds: 'books and comics' },
}

export function areaOf(type: WorkType): keyof typeof areas {
  if (type === 'book' || type === 'comic') return 'read'
  return type === 'album' || type === 'track' || type === 'audiobook' ? 'listen' : 'watch'
}
