import type { Schemas } from '../../api/types'

export type Segment = Schemas['Segment']

export const kinds = ['intro', 'recap', 'credits', 'advert'] as const

export const kindWords = {
  intro: { name: 'Intro', many: 'Intros', object: 'intro' },
  recap: { name: 'Recap', many: 'Recaps', object: 'recap' },
  credits: { name: 'Credits', many: 'Credits', object: 'credits' },
  advert: { name: 'Adverts', many: 'Adverts', object: 'adverts' },
}

export function originOf({ plugin_name, confidence, status, locked }: Segment): string {
  if (!plugin_name) return 'Marked by hand'
  if (locked) return `Found by “${plugin_name}”, and accepted`
  return `${status === 'suggested' ? 'Suggested' : 'Found'} by “${plugin_name}”, ${Math.floor(confidence * 100 + 1e-6)}% sure`
}
