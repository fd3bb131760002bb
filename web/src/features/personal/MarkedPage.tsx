import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { useMatch } from '@tanstack/react-router'
import { Heart, ListPlus, Play } from 'lucide-react'
import { allWorksQuery, worksQuery } from '../../api/queries'
import { WorkCard } from '../../catalog/Cards'
import { frameFor } from '../../catalog/Cover'
import { countOf } from '../../catalog/words'
import { Button } from '../../ui/Button'
import { Chips } from '../../ui/Chips'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { VirtualGrid } from '../../ui/VirtualGrid'
import { sorts } from '../browse/areaSearch'
import { useGridSort } from '../browse/useGridSort'
import { useListen } from '../listen'
import styles from './Personal.module.css'

const lists = {
  'my-list': {
    marked: 'listed',
    name: 'My list',
    icon: ListPlus,
    advice: 'Add a title from its page, to keep it for later.',
  },
  liked: {
    marked: 'liked',
    name: 'Liked',
    icon: Heart,
    advice: 'Press the heart on a title or a song that you like.',
  },
} as const

/** My list, or the likes. */
export function MarkedPage() {
  const grid = useMatch({ from: '/signed-in/shell/you/liked', shouldThrow: false }) ? 'liked' : 'my-list'
  const { marked, name, icon, advice } = lists[grid]
  const { sort = 'added', isKnown, remember } = useGridSort(grid)
  const works = useInfiniteQuery({
    ...worksQuery({ marked, sort }),
    enabled: isKnown,
    placeholderData: keepPreviousData,
  })
  const songs = useQuery({ ...allWorksQuery({ marked, sort, type: ['track'] }), enabled: isKnown }).data ?? []
  const { playTracks } = useListen()
  const first = works.data?.pages[0]?.items ?? []
  const frame = frameFor(first.map(({ type }) => type))
  useDocumentTitle(name)

  return (
    <>
      {first.length > 0 && (
        <div className={styles.toolbar}>
          <Chips
            label="Sort by"
            options={sorts}
            selected={[sort]}
            onChange={([next]) => next && remember(next)}
          />
          {songs.length > 0 && (
            <Button size="small" icon={Play} filled onPress={() => playTracks(songs, 0)}>
              Play {countOf(songs.length, 'track')}
            </Button>
          )}
        </div>
      )}
      <VirtualGrid
        label={name}
        query={works}
        shape={frame}
        empty={
          <EmptyState icon={icon} title="Nothing here yet">
            {advice}
          </EmptyState>
        }
      >
        {(work) => <WorkCard work={work} frame={frame} />}
      </VirtualGrid>
    </>
  )
}
