// How a book's text looks, as style sheets for the frame that shows it.

export const themes = ['auto', 'light', 'sepia', 'dark'] as const
export type Theme = (typeof themes)[number]

const serif = 'Charter, "Bitstream Charter", "Iowan Old Style", "Sitka Text", "Noto Serif", Georgia, serif'

/** The device's own typefaces. The book's choice has none to impose. */
export const fonts = { book: undefined, serif, sans: 'system-ui, "Noto Sans", sans-serif' }
export const spacings = { book: undefined, tight: 1.35, wide: 1.85 }

/** In percent. */
export const textSizes = [80, 90, 100, 110, 125, 140, 160, 180, 200, 240]

/** What the reader has chosen. */
export interface Look {
  theme: Theme
  textSize: number
  font: keyof typeof fonts
  spacing: keyof typeof spacings
}

export interface Appearance extends Look {
  colorScheme: string
  ink: string
  link: string
}

/** The app's tokens do not reach into a frame, so the theme's colours are read off the book's host. */
export function appearanceOf(host: Element, look: Look): Appearance {
  const { colorScheme, color, accentColor } = getComputedStyle(host)
  return { ...look, colorScheme, ink: color, link: accentColor }
}

const baseSizePixels = 18

/** One sheet goes beneath the book's own styles as defaults, and one above as the reader's wishes. */
export function bookStyles({
  textSize,
  font,
  spacing,
  colorScheme,
  ink,
  link,
}: Appearance): [beneath: string, above: string] {
  const beneath = `
    html {
      font-family: ${serif};
      line-height: 1.55;
      -webkit-text-size-adjust: none;
    }
    p, li, blockquote, dd { hyphens: auto; orphans: 2; widows: 2; }
    h1, h2, h3, h4 { line-height: 1.2; }
  `
  const above = `
    html {
      color-scheme: ${colorScheme} !important;
      font-size: ${(baseSizePixels * textSize) / 100}px !important;
    }
    html, body, body * { color: ${ink} !important; background-color: transparent !important; }
    body a[href], body a[href] * { color: ${link} !important; }
    ${fonts[font] ? `body, body :not(pre, pre *, code, kbd, samp, math, math *) { font-family: ${fonts[font]} !important; }` : ''}
    ${spacings[spacing] ? `p, li, blockquote, dd, div { line-height: ${spacings[spacing]} !important; }` : ''}
    ::selection { background-color: color-mix(in srgb, ${link} 35%, transparent); }
    pre { white-space: pre-wrap !important; }
    /* Drawings and formulae are often black on nothing. */
    body img { background-color: light-dark(transparent, #e8e4dc) !important; }
  `
  return [beneath, above]
}

const keywordSizes: Record<string, number> = {
  'xx-small': 0.6,
  'x-small': 0.75,
  small: 0.89,
  medium: 1,
  large: 1.2,
  'x-large': 1.5,
  'xx-large': 2,
}

/** Rewrites a book's fixed text sizes as relative ones, or they would ignore the reader's choice. */
export function relativeTextSizes(css: string): string {
  return css
    .replace(
      /(font-size\s*:\s*)(\d*\.?\d+)(px|pt)\b/gi,
      (_, property: string, size: string, unit: string) => {
        return `${property}${Number(size) / (unit.toLowerCase() === 'px' ? 16 : 12)}rem`
      },
    )
    .replace(/(font-size\s*:\s*)([a-z-]+)/gi, (whole, property: string, keyword: string) => {
      const size = keywordSizes[keyword.toLowerCase()]
      return size ? `${property}${size}rem` : whole
    })
}
