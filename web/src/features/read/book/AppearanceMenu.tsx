import { AArrowDown, AArrowUp, ALargeSmall } from 'lucide-react'
import { Dialog, DialogTrigger, Popover, Radio, RadioGroup } from 'react-aria-components'
import { IconButton } from '../../../ui/Button'
import { classes } from '../../../ui/classes'
import { ChoiceField } from '../../../ui/Field'
import { Beside } from '../../../ui/Form'
import { choicePreference, numberPreference, usePreference } from '../../../ui/preference'
import styles from './AppearanceMenu.module.css'
import { type Theme, textSizes, themes } from './appearance'

const storedTheme = choicePreference<Theme>('book-theme', 'auto', themes)
const storedSize = numberPreference('book-text-size', 100, {
  min: Math.min(...textSizes),
  max: Math.max(...textSizes),
})
const fontOptions = [
  { id: 'book', name: 'The book’s' },
  { id: 'serif', name: 'Serif' },
  { id: 'sans', name: 'Sans serif' },
] as const
const spacingOptions = [
  { id: 'book', name: 'The book’s' },
  { id: 'tight', name: 'Tight' },
  { id: 'wide', name: 'Wide' },
] as const
const storedFont = choicePreference(
  'book-font',
  'book',
  fontOptions.map(({ id }) => id),
)
const storedSpacing = choicePreference(
  'book-spacing',
  'book',
  spacingOptions.map(({ id }) => id),
)
const themeNames = { auto: 'Auto', light: 'Paper', sepia: 'Sepia', dark: 'Night' }

export function useLook() {
  const [theme, setTheme] = usePreference(storedTheme)
  const [textSize, setTextSize] = usePreference(storedSize)
  const [font, setFont] = usePreference(storedFont)
  const [spacing, setSpacing] = usePreference(storedSpacing)
  return { theme, setTheme, textSize, setTextSize, font, setFont, spacing, setSpacing }
}

export function AppearanceMenu(props: ReturnType<typeof useLook> & { hasText: boolean }) {
  const { theme, setTheme, textSize, setTextSize } = props
  const sizeButton = (icon: typeof AArrowUp, label: string, size: number | undefined) => (
    <IconButton
      icon={icon}
      label={label}
      variant="secondary"
      isDisabled={!size}
      onPress={() => size && setTextSize(size)}
    />
  )
  const smaller = textSizes.findLast((size) => size < textSize)
  const larger = textSizes.find((size) => size > textSize)
  return (
    <DialogTrigger>
      <IconButton icon={ALargeSmall} label="Text and theme" />
      <Popover placement="bottom end" className={styles.popover}>
        <Dialog aria-label="Text and theme" className={styles.dialog}>
          {props.hasText && (
            <div className={styles.size}>
              {sizeButton(AArrowDown, 'Smaller text', smaller)}
              <output>Text size {textSize}%</output>
              {sizeButton(AArrowUp, 'Larger text', larger)}
            </div>
          )}
          {props.hasText && (
            <Beside>
              <ChoiceField
                label="Typeface"
                value={props.font}
                options={fontOptions}
                onChange={props.setFont}
              />
              <ChoiceField
                label="Line spacing"
                value={props.spacing}
                options={spacingOptions}
                onChange={props.setSpacing}
              />
            </Beside>
          )}
          <RadioGroup
            aria-label="Theme"
            orientation="horizontal"
            value={theme}
            onChange={(value) => setTheme(value as Theme)}
            className={styles.themes}
          >
            {themes.map((option) => (
              <Radio key={option} value={option} className={styles.theme}>
                <span className={classes(styles.swatch, styles[option])} />
                {themeNames[option]}
              </Radio>
            ))}
          </RadioGroup>
        </Dialog>
      </Popover>
    </DialogTrigger>
  )
}
