import { useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { BookOpen } from 'lucide-react'
import { workQuery } from '../../api/queries'
import type { WorkDetail } from '../../api/types'
import { placeInSeries } from '../../catalog/words'
import { useLeave } from '../../progress/OpenTitle'
import { Artwork } from '../../ui/Artwork'
import { Button } from '../../ui/Button'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { joinFacts } from '../../ui/format'
import styles from './EndDialog.module.css'

/** What turning past the last page shows: the next in the Series, if there is one. */
export function EndDialog({ work, onClose }: { work: WorkDetail; onClose: () => void }) {
  const navigate = useNavigate()
  const leave = useLeave(work.id)
  // The next one may have been hidden since this one opened.
  const { isSuccess } = useQuery({
    ...workQuery(work.next?.id ?? ''),
    enabled: Boolean(work.next),
    staleTime: 0,
  })
  const next = isSuccess ? work.next : undefined
  return (
    <Dialog title="The end" onClose={onClose}>
      <p className={styles.muted}>You have finished {work.title}.</p>
      {next && (
        <div className={styles.next}>
          <Artwork id={next.artwork_id} shape="poster" eager className={styles.cover} />
          <div>
            <p className={styles.muted}>{joinFacts('Up next', placeInSeries(next))}</p>
            <h3>{next.title}</h3>
          </div>
        </div>
      )}
      <DialogActions>
        <Button variant={next ? 'secondary' : 'primary'} onPress={leave}>
          Done
        </Button>
        {next && (
          <Button
            variant="primary"
            icon={BookOpen}
            onPress={() => navigate({ to: '/open/$workId', params: { workId: next.id }, replace: true })}
          >
            {next.type === 'comic' ? 'Next issue' : 'Next book'}
          </Button>
        )}
      </DialogActions>
    </Dialog>
  )
}
