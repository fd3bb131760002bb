import { useQuery } from '@tanstack/react-query'
import { useNavigate, useSearch } from '@tanstack/react-router'
import { Chips } from '../../ui/Chips'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Rows } from '../devices/Rows'
import { AppPasswordRow } from './AppPasswordRow'
import styles from './Apps.module.css'
import { GuidePanel } from './GuidePanel'
import { guides } from './guides'
import { appPasswordsQuery } from './queries'

export function ConnectPage() {
  useDocumentTitle('Connect an app')
  const { kind } = useSearch({ from: '/signed-in/shell/you/apps' })
  const navigate = useNavigate()
  const passwords = useQuery(appPasswordsQuery)
  const guide = guides.find(({ id }) => id === kind) ?? guides[0]
  if (!guide) return null

  return (
    <div className={styles.column}>
      <Section title="Connect an app">
        <Chips
          label="What the app is for"
          selected={[guide.id]}
          options={guides}
          onChange={([kind]) => navigate({ to: '/you/apps', search: { kind }, replace: true })}
        />
        <GuidePanel guide={guide} />
      </Section>
      <Section title="Your app passwords">
        <Rows
          query={passwords}
          empty={<Note>None yet. Make one for each device, so that each can be revoked alone.</Note>}
        >
          {(listed) => <AppPasswordRow key={listed.id} listed={listed} />}
        </Rows>
      </Section>
    </div>
  )
}
