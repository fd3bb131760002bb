import { useQuery } from '@tanstack/react-query'
import { ChevronDown, X } from 'lucide-react'
import { useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { Caption, tileListClass } from '../../catalog/Cards'
import { Avatar } from '../../ui/Avatar'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { formatCount } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { type NameSort, namesQuery } from './queries'
import styles from './Vault.module.css'

const headings = { performers: 'Performers', studios: 'Studios', tags: 'Tags' }
const shownAtOnce = 120

interface Props {
  of: NameSort
  chosen: string | undefined
  onChange: (id: string | undefined) => void
}

/** Narrows the grid to one performer, studio or tag. It is absent while the Vault has none. */
export function NameFilter({ of, chosen, onChange }: Props) {
  const all = useQuery(namesQuery(of)).data ?? []
  const [typed, setTyped] = useState<string>()
  if (chosen) {
    const name = all.find(({ id }) => id === chosen)?.name ?? headings[of]
    return (
      <Button
        size="small"
        variant="primary"
        aria-label={`Stop filtering by ${name}`}
        onPress={() => onChange(undefined)}
      >
        {name} <X />
      </Button>
    )
  }
  if (all.length === 0) return null
  const fitting = all.filter(({ name }) => name.toLowerCase().includes(typed?.trim().toLowerCase() ?? ''))
  return (
    <>
      <Button size="small" onPress={() => setTyped('')}>
        {headings[of]} <ChevronDown />
      </Button>
      {typed !== undefined && (
        <Dialog title={headings[of]} wide onClose={() => setTyped(undefined)}>
          <Field label="Find a name" autoComplete="off" value={typed} onChange={setTyped} />
          <ul className={tileListClass}>
            {fitting.slice(0, shownAtOnce).map(({ id, name, artwork_id, title_count }) => (
              <li key={id}>
                <AriaButton
                  className={styles.name}
                  onPress={() => {
                    setTyped(undefined)
                    onChange(id)
                  }}
                >
                  {of !== 'tags' && <Avatar name={name} size="medium" portraitId={artwork_id} />}
                  <Caption title={name} note={formatCount(title_count, 'title')} />
                </AriaButton>
              </li>
            ))}
          </ul>
          {fitting.length === 0 && <Note>No name has that in it.</Note>}
          {fitting.length > shownAtOnce && (
            <Note>Type to find the other {fitting.length - shownAtOnce}.</Note>
          )}
        </Dialog>
      )}
    </>
  )
}
