import { createContext } from 'react'
import type { Schemas } from '../../api/types'

export type Density = NonNullable<Schemas['ViewPreferences']['density']>

export const densities: Record<Density, { name: string; rowHeight: number }> = {
  compact: { name: 'Small', rowHeight: 130 },
  comfortable: { name: 'Medium', rowHeight: 210 },
  relaxed: { name: 'Large', rowHeight: 320 },
}

export const usualDensity: Density = 'comfortable'

/** View provides the profile's. Elsewhere, as behind a public link, there may be no profile to ask. */
export const DensityContext = createContext<Density>(usualDensity)
