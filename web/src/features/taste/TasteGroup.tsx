import { Undo2, X } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Field } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { Actions, Note, Panel, Stack } from '../../ui/Panel'
import styles from './Taste.module.css'

type Override = Schemas['TasteOverride']
type Liking = Schemas['Liking']

const words = {
  genre: {
    title: 'Genres',
    add: 'Add a genre',
    example: 'Mystery',
    empty: 'None yet. Finish or like a few titles, or add a genre yourself.',
  },
  mood: {
    title: 'Moods',
    add: 'Add a mood',
    example: 'Cosy',
    empty: 'None yet. Titles get their moods from Local AI or a plugin, where one is switched on.',
  },
  era: {
    title: 'Eras',
    add: 'Add a decade',
    example: '1980s',
    empty: 'None yet. They follow from the years of the titles that you enjoy.',
  },
}

/** Genres, moods or eras: those that are liked, those that were removed, and a way to add one. */
export function TasteGroup({ group, likings }: { group: Override['group']; likings: Schemas['Likings'] }) {
  const { title, add, example, empty } = words[group]
  const [typed, setTyped] = useState('')
  const change = useChange((body: Omit<Override, 'group'>) =>
    unwrap(api.PATCH('/api/v1/taste', { body: { group, ...body } })),
  )
  return (
    <Section title={title}>
      <Panel>
        <Stack>
          {likings.liked.length === 0 ? (
            <Note>{empty}</Note>
          ) : (
            <LikingList
              liked={likings.liked}
              onRemove={({ name, added }) => change.mutate({ name, action: added ? 'none' : 'removed' })}
            />
          )}
          {likings.removed.length > 0 && (
            <Actions>
              <Note>Removed:</Note>
              {likings.removed.map((name) => (
                <Button
                  key={name}
                  size="small"
                  icon={Undo2}
                  aria-label={`Put back ${name}`}
                  onPress={() => change.mutate({ name, action: 'none' })}
                >
                  {name}
                </Button>
              ))}
            </Actions>
          )}
          <form
            className={styles.add}
            onSubmit={(event) => {
              event.preventDefault()
              change.submit({ name: typed, action: 'added' }, () => setTyped(''))
            }}
          >
            <Field
              label={add}
              placeholder={`Such as ${likings.offered[0] ?? example}`}
              suggestions={likings.offered}
              maxLength={200}
              autoComplete="off"
              value={typed}
              onChange={setTyped}
            />
            <Button type="submit" isDisabled={!typed.trim()}>
              Add
            </Button>
          </form>
        </Stack>
      </Panel>
    </Section>
  )
}

/** Each bar is drawn against the strongest that was learned. */
export function LikingList({ liked, onRemove }: { liked: Liking[]; onRemove?: (liking: Liking) => void }) {
  const strongest = liked.find(({ added }) => !added)?.weight ?? 1
  return (
    <ul className={styles.likings}>
      {liked.map((liking) => (
        <li key={liking.name}>
          <span className={styles.name}>{liking.name}</span>
          {liking.added ? (
            <small>Added by you</small>
          ) : (
            <span className={styles.bar} style={{ width: `${(100 * liking.weight) / strongest}%` }} />
          )}
          {onRemove && (
            <IconButton
              icon={X}
              size="small"
              label={`Remove ${liking.name}`}
              onPress={() => onRemove(liking)}
            />
          )}
        </li>
      ))}
    </ul>
  )
}
