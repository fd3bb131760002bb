import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { api, unwrap } from '../../api/client'
import { serverUrl } from '../../api/urls'
import { type GroupDraft, newGroup, type Rule, ruleOf } from '../../rules/draft'
import { RuleBuilder } from '../../rules/RuleBuilder'
import { FormError } from '../../ui/Field'
import { formatCount } from '../../ui/format'
import { Loading } from '../../ui/Spinner'
import styles from './Galleries.module.css'
import { fieldsQuery, galleriesKey } from './queries'

const typingPauseMs = 200

interface Props {
  groups: GroupDraft[]
  onChange: (groups: GroupDraft[]) => void
  /** The rule looks in the Shared Library too. */
  withShared?: boolean
}

export function finishedRule(groups: GroupDraft[]): Rule {
  const rule = ruleOf(groups)
  if (!rule) throw new Error('Give each condition a value, or remove it.')
  return rule
}

/** The people, places, tags and cameras of one's own photos, by the field that tests them. */
function useSuggestions(): Record<string, string[]> {
  const { data } = useQuery({
    queryKey: [...galleriesKey, 'suggestions'],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/view/facets', { params: { query: { space: 'mine' } }, signal })),
  })
  if (!data) return {}
  const names = (...facets: { name: string }[][]) => [...new Set(facets.flat().map(({ name }) => name))]
  return {
    people: names(data.people),
    place: names(data.countries, data.towns),
    tags: names(data.tags),
    device: names(data.cameras),
  }
}

/** The builder for a rule about photos, above what it picks. */
export function RuleEditor({ groups, onChange, withShared = false }: Props) {
  const fields = useQuery(fieldsQuery)
  const suggestions = useSuggestions()
  const starter = groups.length === 0 ? fields.data?.[0] : undefined
  useEffect(() => {
    if (starter) onChange([newGroup(starter)])
  }, [starter, onChange])
  const rule = ruleOf(groups)
  const { data, error } = useQuery({
    queryKey: ['gallery-preview', rule, withShared],
    queryFn: rule
      ? async ({ signal }) => {
          await new Promise((resume) => setTimeout(resume, typingPauseMs)) // the next keystroke cancels it
          const params = { query: { with_shared: withShared } }
          return unwrap(api.POST('/api/v1/view/gallery-previews', { params, body: rule, signal }))
        }
      : skipToken,
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  if (!fields.data) return fields.error ? <FormError error={fields.error} /> : <Loading />
  const found = rule && data
  const waiting = rule ? 'Looking…' : 'Give each condition a value to see what it picks.'
  return (
    <>
      <RuleBuilder
        fields={fields.data.map((field) => ({ ...field, suggestions: suggestions[field.name] }))}
        groups={groups}
        onChange={onChange}
      />
      <FormError error={error} />
      {!error && (
        <p role="status">{found ? formatCount(found.count, 'item matches', 'items match') : waiting}</p>
      )}
      {found && found.count > 0 && (
        <div className={styles.preview}>
          {found.items.map(
            ({ id, version, file_name: name, problem }) =>
              !problem && (
                <img key={id} alt={name} src={serverUrl(`stream/view/items/${id}/picture?v=${version}`)} />
              ),
          )}
        </div>
      )}
    </>
  )
}
