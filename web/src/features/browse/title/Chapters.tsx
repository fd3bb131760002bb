import { Pencil } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import type { Chapter, WorkDetail } from '../../../api/types'
import { useSession } from '../../../api/useSession'
import { isUnderway } from '../../../catalog/words'
import { IconButton } from '../../../ui/Button'
import { Section } from '../../../ui/Page'
import { useListen } from '../../listen'
import { Folded } from './Folded'
import { filesOf, isOffline } from './facts'
import { PlayRow, PlayRows } from './PlayRow'

const RenameChapter = lazy(async () => ({ default: (await import('./RenameChapter')).RenameChapter }))

export function Chapters({ work }: { work: WorkDetail }) {
  const { playAudiobook } = useListen()
  const { mayCurate } = useSession()
  const [renaming, setRenaming] = useState<Chapter>()
  const { chapters, progress } = work
  if (work.type !== 'audiobook' || chapters.length < 2) return null

  const position = isUnderway(progress) ? progress.position_seconds : null
  const reached =
    position === null ? -1 : chapters.findLastIndex((chapter) => chapter.start_seconds <= position)
  const offline = isOffline(filesOf(work))
  const rows = chapters.map((chapter, index) => ({
    ...chapter,
    number: index + 1,
    end: chapters[index + 1]?.start_seconds ?? work.duration_seconds,
  }))
  return (
    <Section title="Chapters">
      <Folded items={rows} shown={Math.max(12, reached + 3)} noun="chapters">
        {(shown) => (
          <PlayRows>
            {shown.map(({ number, title, start_seconds, end }) => (
              <PlayRow
                key={number}
                number={number}
                title={title || `Chapter ${number}`}
                seconds={end === null ? null : end - start_seconds}
                current={number === reached + 1}
                disabled={offline}
                onPress={() => playAudiobook(work, start_seconds, work.editions[0]?.id)}
                action={
                  mayCurate && (
                    <IconButton
                      icon={Pencil}
                      size="small"
                      label={`Rename ${title}`}
                      onPress={() => setRenaming(chapters[number - 1])}
                    />
                  )
                }
              />
            ))}
          </PlayRows>
        )}
      </Folded>
      <Suspense>
        {renaming && <RenameChapter chapter={renaming} onClose={() => setRenaming(undefined)} />}
      </Suspense>
    </Section>
  )
}
