import type { ComponentProps } from 'react'
import styles from './BannerFan.module.css'
import { Fan } from './Cards'

/** The picture on the banner of something that holds several titles. */
export function BannerFan(props: ComponentProps<typeof Fan>) {
  return (
    <div className={styles.fan}>
      <Fan {...props} />
    </div>
  )
}
