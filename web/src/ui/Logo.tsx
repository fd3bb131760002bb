import mark from './favicon.svg'
import styles from './Logo.module.css'

export function Logo() {
  return (
    <span className={styles.logo}>
      <img src={mark} alt="" />
      Alcove
    </span>
  )
}
