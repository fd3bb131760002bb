import { useNavigate, useSearch } from '@tanstack/react-router'
import { useEffect, useState } from 'react'
import type { RawSearch } from '../../address'

/** The secret that a link carried. It is taken out of the address, and so out of the tab's history. */
export function useSecretInAddress(name: 'code' | 'token'): string | undefined {
  const inAddress = useSearch({ strict: false, select: (search) => search[name] })
  const [secret] = useState(inAddress)
  const navigate = useNavigate()
  useEffect(() => {
    if (inAddress)
      void navigate({ to: '.', search: (old: RawSearch) => ({ ...old, [name]: undefined }), replace: true })
  }, [inAddress, name, navigate])
  return secret
}
