import { oneOf } from '../address'

export const themes = ['system', 'light', 'dark'] as const
export type Theme = (typeof themes)[number]

const storageKey = 'alcove.theme'

export function savedTheme(): Theme {
  try {
    return oneOf(localStorage.getItem(storageKey), themes) ?? 'system'
  } catch {
    return 'system'
  }
}

export function applyTheme(theme: Theme) {
  document.documentElement.dataset.theme = theme
  // These colour a phone's status bar.
  for (const colour of document.querySelectorAll<HTMLMetaElement>('meta[name=theme-color]')) {
    const { scheme } = colour.dataset
    if (theme === 'system') colour.media = `(prefers-color-scheme: ${scheme})`
    else colour.media = theme === scheme ? 'all' : 'not all'
  }
}

export function chooseTheme(theme: Theme) {
  applyTheme(theme)
  try {
    localStorage.setItem(storageKey, theme)
  } catch {
    // With storage blocked, the choice lasts until the page is closed.
  }
}
