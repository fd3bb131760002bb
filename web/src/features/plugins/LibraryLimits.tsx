import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { librariesQuery } from '../../api/queries'
import { Note } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { Ticks } from '../devices/Ticks'

interface Props {
  /** Empty is every library. */
  chosen: string[]
  onChange: (chosen: string[]) => void
}

/** Limits a plugin or a provider to some libraries. */
export function LibraryLimits({ chosen, onChange }: Props) {
  const { data: libraries } = useQuery(librariesQuery)
  // None ticked cannot be saved, since that would mean all.
  const [noneTicked, setNoneTicked] = useState(false)
  const limited = noneTicked || chosen.length > 0
  const ids = libraries?.map(({ id }) => id) ?? []
  const ticked = noneTicked ? [] : ids.filter((id) => chosen.includes(id))

  function choose(now: string[], limiting: boolean) {
    setNoneTicked(limiting && now.length === 0)
    if (now.length > 0 || (!limiting && chosen.length > 0)) onChange(now)
  }
  return (
    <>
      <Switch
        isSelected={!limited}
        onChange={(all) => choose([], !all)}
        hint="Also those that are added later."
      >
        Every library
      </Switch>
      {limited && libraries && (
        <Ticks
          label="Only these"
          options={ids}
          words={Object.fromEntries(libraries.map(({ id, name }) => [id, { name, hint: '' }]))}
          ticked={ticked}
          onChange={(now) => choose(now, true)}
        />
      )}
      {noneTicked && <Note>Nothing changes until you tick one.</Note>}
      {libraries && !noneTicked && limited && ticked.length === 0 && (
        <Note warning>The libraries that were chosen have been removed, so it works on none.</Note>
      )}
    </>
  )
}
