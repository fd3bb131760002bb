import styles from './Spinner.module.css'

/** A turning ring as tall as the text around it. */
export function Spinner({ label = 'Loading' }: { label?: string }) {
  return <span role="progressbar" aria-label={label} className={styles.spinner} />
}

/** Holds the place of a page or section; it fades in late, so a quick answer shows no flash. */
export function Loading({ label }: { label?: string }) {
  return (
    <div className={styles.loading}>
      <Spinner label={label} />
    </div>
  )
}
