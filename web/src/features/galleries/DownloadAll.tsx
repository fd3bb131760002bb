import { Download } from 'lucide-react'
import { serverUrl } from '../../api/urls'
import { iconButtonClass } from '../../ui/Button'
import type { Door } from './feeds'

export function DownloadAll({ door, id }: { door: Door; id: string }) {
  return (
    <a
      href={serverUrl(`stream/${door}/${id}/zip`)}
      download
      aria-label="Download all"
      title="Download all"
      className={iconButtonClass({ variant: 'secondary' })}
    >
      <Download />
    </a>
  )
}
