import { useNavigate } from '@tanstack/react-router'
import { useEffect } from 'react'

export const searchInputId = 'search-input'

/** "/" goes to the search box from anywhere, unless it is being typed into something. */
export function useSearchShortcut() {
  const navigate = useNavigate()
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== '/' || event.ctrlKey || event.metaKey || event.altKey) return
      const typing = 'input:not([type=range]), textarea, select, [role$=dialog], [role=menu]'
      if (event.target instanceof Element && event.target.closest(typing)) return
      event.preventDefault()
      const input = document.getElementById(searchInputId)
      if (input instanceof HTMLInputElement) {
        input.focus()
        input.select()
      } else {
        void navigate({ to: '/search' })
      }
    }
    document.addEventListener('keydown', onKeyDown)
    return () => document.removeEventListener('keydown', onKeyDown)
  }, [navigate])
}
