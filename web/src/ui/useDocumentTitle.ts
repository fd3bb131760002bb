import { useEffect } from 'react'

/** Names the tab, the bookmark and the history entry after the page. */
export function useDocumentTitle(title: string | undefined) {
  useEffect(() => {
    document.title = title ? `${title} · Alcove` : 'Alcove'
  }, [title])
}
