import { splitPath } from '../scan/words'
import styles from './Removal.module.css'

/** Files by name, under the folder that each is in. */
export function FileList({ label, paths }: { label: string; paths: string[] }) {
  const byFolder = new Map<string, string[]>()
  for (const { folder, name } of paths.map(splitPath)) {
    const names = byFolder.get(folder) ?? []
    names.push(name)
    byFolder.set(folder, names)
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <section aria-label={label} tabIndex={0} className={styles.files}>
      {[...byFolder].map(([folder, names]) => (
        <div key={folder}>
          <small>{folder}</small>
          {names.map((name) => (
            <p key={name}>{name}</p>
          ))}
        </div>
      ))}
    </section>
  )
}
