import { Settings2 } from 'lucide-react'
import { useSyncExternalStore } from 'react'
import type { WorkDetail } from '../../../api/types'
import { useSession } from '../../../api/useSession'
import { IconButton } from '../../../ui/Button'
import { Menu, MenuItem, MenuSection } from '../../../ui/Menu'
import { choicePreference, usePreference } from '../../../ui/preference'

const layouts = { auto: 'Two pages on a wide screen', single: 'One page', spread: 'Two pages' }
const fits = { page: 'Whole page', width: 'Full width' }
const directions = { ltr: 'Left to right', rtl: 'Right to left', down: 'Top to bottom (webtoon)' }
const landscape = '(min-aspect-ratio: 5 / 4)'

function useChoice<Choice extends string>(
  name: string,
  labels: Record<Choice, string>,
  fallback: NoInfer<Choice>,
) {
  const choices = Object.keys(labels) as Choice[]
  const [value, set] = usePreference(choicePreference(name, fallback, choices))
  return { value, set, choices, labels }
}

function subscribeToShape(listener: () => void) {
  const query = matchMedia(landscape)
  query.addEventListener('change', listener)
  return () => query.removeEventListener('change', listener)
}

/** How pages are laid out. Direction is kept for each profile and Series, since untagged manga is common. */
export function usePageOptions(work: WorkDetail) {
  const layout = useChoice('page-layout', layouts, 'auto')
  const fit = useChoice('page-fit', fits, 'page')
  const direction = useChoice(
    `page-direction.${useSession().session?.profile.id}.${work.series?.id ?? work.id}`,
    directions,
    work.right_to_left ? 'rtl' : 'ltr',
  )
  const isLandscape = useSyncExternalStore(subscribeToShape, () => matchMedia(landscape).matches)
  const isStrip = direction.value === 'down'
  const fullWidth = isStrip || fit.value === 'width'
  return {
    isStrip,
    paired: !isStrip && (layout.value === 'spread' || (layout.value === 'auto' && isLandscape && !fullWidth)),
    fullWidth,
    rightToLeft: direction.value === 'rtl',
    menu: (
      <Menu trigger={<IconButton icon={Settings2} label="Page layout" />}>
        {!isStrip && <Section title="Pages" {...layout} />}
        {!isStrip && <Section title="Fit" {...fit} />}
        <Section title="Direction" {...direction} />
      </Menu>
    ),
  }
}

function Section<Choice extends string>(props: { title: string } & ReturnType<typeof useChoice<Choice>>) {
  return (
    <MenuSection title={props.title} selectionMode="single" selectedKeys={[props.value]}>
      {props.choices.map((choice) => (
        <MenuItem key={choice} id={choice} onAction={() => props.set(choice)}>
          {props.labels[choice]}
        </MenuItem>
      ))}
    </MenuSection>
  )
}
