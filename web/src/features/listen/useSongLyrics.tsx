import { Flag, Search } from 'lucide-react'
import { useState } from 'react'
import type { Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { findText, useTextTracks, useToggleRejected } from '../../playback/textTracks'
import type { Part } from '../../playback/timeline'
import { WrongTextDialog } from '../../playback/WrongTextDialog'
import { Button, IconButton } from '../../ui/Button'
import { FormError } from '../../ui/Field'
import { useLookupsOff } from '../identify/useLookupsOff'
import { Lyrics } from './Lyrics'
import styles from './Lyrics.module.css'

/** The lyrics view of what is playing and its flag, if it has words or a curator could find some. */
export function useSongLyrics(work: Work, part: Part | undefined) {
  const mayCurate = useSession().mayCurate && !work.in_vault
  const isOff = useLookupsOff()
  const textTracksOf = useTextTracks(work.id)
  const toggleRejected = useToggleRejected()
  const [doubtedId, setDoubtedId] = useState<string>()
  const find = useChange((id: string) => findText(id), { inForm: true })
  if (work.type === 'audiobook' || !part) return undefined

  const all = textTracksOf(part.file).filter(({ kind }) => kind === 'lyrics')
  const words = all.find(({ rejected }) => !rejected) ?? all[0]
  if (!words && !mayCurate) return undefined

  const isThisSong = find.variables === work.id
  const view =
    words && !words.rejected ? (
      <Lyrics key={words.id} trackId={words.id} part={part} />
    ) : (
      <section aria-label="Lyrics" className={`${styles.lyrics} ${styles.none}`}>
        <p className={styles.line}>
          {words ? 'These lyrics are marked as wrong.' : 'This song has no lyrics yet.'}
        </p>
        {isOff && <p>Lookups are off, so none can be found.</p>}
        {mayCurate && !isOff && (
          <Button icon={Search} isPending={isThisSong && find.isPending} onPress={() => find.mutate(work.id)}>
            {words ? 'Find other lyrics' : 'Find lyrics'}
          </Button>
        )}
        <FormError error={isThisSong && find.error} />
      </section>
    )
  const flag = mayCurate && words && (
    <IconButton
      icon={Flag}
      size="small"
      filled={words.rejected}
      label={words.rejected ? 'These lyrics are right after all' : 'These lyrics are wrong'}
      onPress={() => (words.provider ? setDoubtedId(words.id) : toggleRejected(words))}
    />
  )
  const dialog = doubtedId && doubtedId === words?.id && (
    <WrongTextDialog
      trackId={doubtedId}
      kind="lyrics"
      onFindOthers={isOff ? undefined : () => find.mutate(work.id)}
      onClose={() => setDoubtedId(undefined)}
    />
  )
  return { view, flag, dialog }
}
