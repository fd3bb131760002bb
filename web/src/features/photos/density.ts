import { choicePreference } from '../../ui/preference'

export const rowHeights = { small: 130, medium: 210, large: 320 }
export const densities = ['small', 'medium', 'large'] as const
export const densityPreference = choicePreference('photo-size', 'medium', densities)
