import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { librariesQuery } from '../../api/queries'
import type { Library } from '../../api/types'
import { useSession } from '../../api/useSession'
import { areas } from '../../catalog/areas'
import { Chips } from '../../ui/Chips'
import { ChoiceField, FormError } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { useReportError } from '../../ui/Toasts'
import styles from './People.module.css'
import { type Access, audienceQuery, byId, type Member, useRefreshPeople } from './queries'
import { Rows } from './Rows'
import { toggled } from './toggled'
import { ViewPolicy } from './ViewPolicy'
import { areaIds, kidsLimit, limitPresets, oldestLimit } from './words'

const presets = [
  ...[...limitPresets].map(([age, name]) => ({ id: String(age), name })),
  { id: 'none', name: 'No limit' },
]
const ages = [
  ...Array.from({ length: oldestLimit + 1 }, (_, age) => ({ id: String(age), name: `Up to age ${age}` })),
  { id: 'none', name: 'Any age' },
]

/** A change shows at once, and changes reach the server in order. One that is refused is taken back. */
function useAccess({ id, rights, hidden_library_ids }: Member): [Access, (change: Partial<Access>) => void] {
  const [unsaved, setUnsaved] = useState<Access>()
  const save = useMutation({
    scope: { id: `access of ${id}` },
    mutationFn: (body: Access) => unwrap(api.PUT('/api/v1/profiles/{id}/access', { ...byId(id), body })),
    onError: useReportError(),
    onSettled: useRefreshPeople(),
  })
  const access = unsaved ?? { ...rights, hidden_library_ids }
  return [
    access,
    (change) => {
      setUnsaved({ ...access, ...change })
      save.mutate({ ...access, ...change }, { onSettled: () => setUnsaved(undefined) })
    },
  ]
}

export function Limits({ member }: { member: Member }) {
  const [access, change] = useAccess(member)
  const libraries = useQuery(librariesQuery)
  const limit = String(access.content_limit ?? 'none')
  const setLimit = (age = limit) => change({ content_limit: age === 'none' ? null : Number(age) })
  const asKids = {
    content_limit: Math.min(access.content_limit ?? kidsLimit, kidsLimit),
    allow_unrated: false,
  }

  const titles = (
    <Section title={`What ${member.name} sees`}>
      <Note>Changes are saved as you make them, and reach screens that are already open.</Note>
      <Rows>
        {!access.server_admin && !access.household_admin && (
          <Switch
            isSelected={access.kids}
            onChange={(kids) => change({ kids, ...(kids && asKids) })}
            hint="Cannot administer, open the Vault or change its own PIN."
          >
            Kids profile
          </Switch>
        )}
        <div className={styles.limit}>
          <div className={styles.lines}>
            Content limit <small>Ratings from any country are compared by age.</small>
            <Chips
              label="Content limit"
              options={presets}
              selected={[limit]}
              onChange={([age]) => setLimit(age)}
            />
          </div>
          <ChoiceField label="Or by age" value={limit} options={ages} onChange={setLimit} />
        </div>
        {access.content_limit !== null && (
          <Switch
            isSelected={access.allow_unrated}
            onChange={(allow_unrated) => change({ allow_unrated })}
            hint="Most music, books and plain videos have no rating."
          >
            Show titles with no rating
          </Switch>
        )}
      </Rows>
      {access.server_admin ? (
        <Note>A server administrator has every area and library.</Note>
      ) : (
        <Rows>
          {areaIds.map((area) => {
            const isGiven = access.areas.includes(area)
            const own = libraries.data?.filter((library) => isGiven && library.area === area) ?? []
            return (
              <div key={area}>
                <Switch
                  isSelected={isGiven}
                  onChange={(isOn) => change({ areas: toggled(access.areas, area, isOn) })}
                  hint={`For ${areas[area].holds}`}
                >
                  {areas[area].name}
                </Switch>
                {own.map((library) => (
                  <LibrarySwitch
                    key={library.id}
                    library={library}
                    member={member}
                    isShown={!access.hidden_library_ids.includes(library.id)}
                    onChange={(isOn) =>
                      change({ hidden_library_ids: toggled(access.hidden_library_ids, library.id, !isOn) })
                    }
                  />
                ))}
              </div>
            )
          })}
          <FormError error={libraries.error} />
        </Rows>
      )}
    </Section>
  )
  return (
    <>
      {titles}
      <ViewPolicy
        member={member}
        hasView={access.areas.includes('view')}
        onHasView={(isOn) => change({ areas: toggled(access.areas, 'view', isOn) })}
      />
    </>
  )
}

interface LibraryProps {
  library: Library
  member: Member
  isShown: boolean
  onChange: (isShown: boolean) => void
}

function LibrarySwitch({ library, member, isShown, onChange }: LibraryProps) {
  const { data: audience } = useQuery({ ...audienceQuery(library.id), enabled: useSession().isAdministrator })
  const isLeftOut = audience?.selected && !audience.profile_ids.includes(member.id)
  return (
    <div className={styles.library}>
      <Switch
        isSelected={isShown && !isLeftOut}
        isDisabled={isLeftOut}
        onChange={onChange}
        hint={isLeftOut ? 'For selected people. Choose them under Libraries.' : undefined}
      >
        {library.name}
      </Switch>
    </div>
  )
}
