import type { Schemas } from '../../api/types'
import { OutsideLink, SmallPrint } from '../../catalog/Attribution'

/** Whose words these are, and on what terms. */
export function LoreCredit({ lead, credit }: { lead: string; credit: Schemas['LoreCredit'] }) {
  return (
    <SmallPrint>
      {lead} <OutsideLink url={credit.url}>{credit.name}</OutsideLink>
      {credit.licence ? (
        <>
          , under <OutsideLink url={credit.licence_url}>{credit.licence}</OutsideLink>
        </>
      ) : (
        ', which states no licence'
      )}
      , by way of {credit.plugin_name}
    </SmallPrint>
  )
}
