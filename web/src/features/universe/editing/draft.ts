// An entity's appearances and relationships while they are being typed, when every value is text.
import type { Schemas } from '../../../api/types'

let lastKey = 0

export function appearanceDraft(words: Schemas['AppearanceWords']) {
  return {
    key: ++lastKey,
    workId: words.work_id,
    role: words.role ?? '',
    percent: String(words.percent ?? ''),
    season: String(words.season ?? ''),
    episode: String(words.episode ?? ''),
    playedBy: words.played_by?.join(', ') ?? '',
  }
}

export type AppearanceDraft = ReturnType<typeof appearanceDraft>

export function numberIn(text: string): number | undefined {
  return text === '' ? undefined : Number(text)
}

export function appearanceWords(draft: AppearanceDraft): Schemas['AppearanceWords'] {
  return {
    work_id: draft.workId,
    role: draft.role,
    percent: numberIn(draft.percent),
    season: numberIn(draft.season),
    episode: numberIn(draft.episode),
    played_by: draft.playedBy.split(',').filter((name) => name.trim()),
  }
}

export function relationDraft(words: Schemas['RelationWords']) {
  return { key: ++lastKey, words }
}

export type RelationDraft = ReturnType<typeof relationDraft>
