import type { LucideIcon } from 'lucide-react'
import { EmptyState } from '../../ui/States'
import type { World } from './world'

/** An empty part, which says whether spoilers may be the reason. */
export function NothingYet({ world, icon, title }: { world: World; icon: LucideIcon; title: string }) {
  return (
    <EmptyState icon={icon} title={title}>
      {whyEmpty(world)}
    </EmptyState>
  )
}

export function whyEmpty({ hiddenCount, entities }: World): string {
  return hiddenCount > 0 || entities.some((entity) => entity.name_only)
    ? 'This fills in as you read, watch and listen. To see all that is known, switch off Hide spoilers.'
    : 'This comes from Wikidata, from a lore file beside your titles, or from what a curator adds in Who’s who.'
}
