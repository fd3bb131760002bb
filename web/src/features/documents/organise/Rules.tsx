import { useQuery } from '@tanstack/react-query'
import { ArrowDown, ArrowUp, Ellipsis, Pencil, Play, Trash2, WandSparkles } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import type { Schemas } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import { IconButton } from '../../../ui/Button'
import { Confirm } from '../../../ui/Confirm'
import { joinFacts } from '../../../ui/format'
import { Menu, MenuItem } from '../../../ui/Menu'
import { Switch } from '../../../ui/Switch'
import { byId, fieldsQuery, inSpace, keyOf, type Space, touches } from '../queries'
import { Listing } from './Listing'
import styles from './Organise.module.css'
import { blankRule, RuleDialog, useSources } from './RuleDialog'
import { describeAction, describeCondition } from './ruleWords'

type Rule = Schemas['FilingRule']

const withoutId = ({ id: _, ...draft }: Rule) => draft

export function Rules({ space }: { space: Space }) {
  const [open, setOpen] = useState<{ rule?: Rule; to?: 'delete' | 'apply' }>()
  const close = () => setOpen(undefined)
  const fields = useQuery(fieldsQuery(space)).data ?? []
  const sources = useSources(space)
  const rules = useQuery({
    queryKey: keyOf('rules', space),
    queryFn: async ({ signal }) =>
      (await unwrap(api.GET('/api/v1/view/filing-rules', { ...inSpace(space), signal }))).items,
  })
  const replace = useChange(
    (rule: Rule) =>
      unwrap(api.PUT('/api/v1/view/filing-rules/{id}', { ...byId(rule.id), body: withoutId(rule) })),
    { touches },
  )
  const order = useChange(
    (rule_ids: string[]) => unwrap(api.PUT('/api/v1/view/filing-rule-order', { body: { rule_ids } })),
    {
      touches,
    },
  )
  const chosen = open?.rule
  return (
    <>
      <Listing
        query={rules}
        icon={WandSparkles}
        word="rule"
        about="Rules fill in each new document as soon as it has been read. They run from the top: tags add up, the first to set anything else wins, and none replaces what you set yourself."
        onNew={() => setOpen({})}
      >
        {(rule, place, all) => {
          const [above, below] = [all[place - 1], all[place + 1]]
          const conditions = rule.conditions.map((one) => describeCondition(one, sources))
          const actions = rule.actions.map((one) => describeAction(one, fields))
          return (
            <li key={rule.id} className={styles.card}>
              <div>
                <h3 dir="auto">{rule.name}</h3>
                <p>When {conditions.join(rule.match_mode === 'all' ? ' and ' : ' or ')}</p>
                <small>
                  {joinFacts(...actions, rule.files_automatically && 'Skips the Inbox') || 'It sets nothing.'}
                </small>
              </div>
              <Switch isSelected={rule.enabled} onChange={(enabled) => replace.mutate({ ...rule, enabled })}>
                <span className="visually-hidden">{rule.name} is on</span>
              </Switch>
              <Menu trigger={<IconButton icon={Ellipsis} label={`More for ${rule.name}`} />}>
                <MenuItem icon={Pencil} onAction={() => setOpen({ rule })}>
                  Edit
                </MenuItem>
                <MenuItem icon={Play} onAction={() => setOpen({ rule, to: 'apply' })}>
                  Apply to my documents…
                </MenuItem>
                <MenuItem
                  icon={ArrowUp}
                  isDisabled={!above}
                  onAction={() => above && order.mutate([rule.id, above.id])}
                >
                  Run earlier
                </MenuItem>
                <MenuItem
                  icon={ArrowDown}
                  isDisabled={!below}
                  onAction={() => below && order.mutate([below.id, rule.id])}
                >
                  Run later
                </MenuItem>
                <MenuItem icon={Trash2} onAction={() => setOpen({ rule, to: 'delete' })}>
                  Delete…
                </MenuItem>
              </Menu>
            </li>
          )
        }}
      </Listing>
      {open && open.to !== 'delete' && (
        <RuleDialog
          space={space}
          id={chosen?.id}
          draft={chosen ? withoutId(chosen) : blankRule}
          applying={open.to === 'apply'}
          onClose={close}
        />
      )}
      {chosen && open.to === 'delete' && (
        <Confirm
          title={`Delete ${chosen.name}?`}
          action="Delete"
          touches={touches}
          send={() => unwrap(api.DELETE('/api/v1/view/filing-rules/{id}', byId(chosen.id)))}
          onClose={close}
        >
          <p>Only the rule goes. What it has already set stays.</p>
        </Confirm>
      )}
    </>
  )
}
