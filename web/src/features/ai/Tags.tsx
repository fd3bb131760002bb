import styles from './LocalAI.module.css'
import { capitalised } from './words'

export function Tags({ label, tags }: { label: string; tags: string[] }) {
  return (
    <ul aria-label={label} className={styles.tags}>
      {tags.map((tag) => (
        <li key={tag} dir="auto">
          {capitalised(tag)}
        </li>
      ))}
    </ul>
  )
}
