import { Slider as AriaSlider, type SliderProps, SliderThumb, SliderTrack } from 'react-aria-components'
import { classes } from './classes'
import styles from './Slider.module.css'

interface Props extends Omit<SliderProps<number>, 'className' | 'children'> {
  label: string
  /** What a screen reader says in place of the bare number, such as "1:05 of 3:20". */
  valueText?: string
  className?: string
}

export function Slider({ label, valueText, className, ...props }: Props) {
  // React Aria can only format numbers, so the text is set on its input once each render has run.
  const describe = (thumb: HTMLElement | null) => {
    if (valueText) thumb?.querySelector('input')?.setAttribute('aria-valuetext', valueText)
  }
  return (
    <AriaSlider {...props} aria-label={label} className={classes(styles.slider, className)}>
      <SliderTrack className={styles.track}>
        {({ state }) => (
          <>
            <div className={styles.rail}>
              <div className={styles.fill} style={{ width: `${(state.getThumbPercent(0) || 0) * 100}%` }} />
            </div>
            <SliderThumb ref={(thumb) => describe(thumb)} className={styles.thumb} />
          </>
        )}
      </SliderTrack>
    </AriaSlider>
  )
}
