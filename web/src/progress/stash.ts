import type { Noted, Stash } from './outbox'

/** A browser may refuse its storage, or have it full. A place then lasts as long as its page. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}

/** One entry for each title, so that two tabs do not overwrite each other's. */
export function stashOf(profileId: string): Stash {
  const prefix = `alcove.unsent.${profileId}.`
  const read = () =>
    Object.entries<string>(localStorage)
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, text]): [string, Noted] => [key.slice(prefix.length), JSON.parse(text)])
      .sort(([, a], [, b]) => a.at - b.at)
  return {
    all: () => attempt(read) ?? [],
    keep: (workId, noted) => attempt(() => localStorage.setItem(prefix + workId, JSON.stringify(noted))),
    drop: (workId) => attempt(() => localStorage.removeItem(prefix + workId)),
  }
}
