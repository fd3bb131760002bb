import { useQuery } from '@tanstack/react-query'
import { useNavigate, useSearch } from '@tanstack/react-router'
import { useEffect, useRef } from 'react'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Chooser } from './Chooser'
import styles from './Companion.module.css'
import { deviceId } from './onAir'
import { choose, companionQuery, othersQuery, useChoose } from './queries'
import { Stage } from './Stage'
import { Story } from './Story'

/** The server has a device report often only while it hears that someone is looking. */
const renewEveryMs = 30_000

/** The second screen. */
export function CompanionPage() {
  useDocumentTitle('Companion')
  const { follow } = useSearch({ from: '/signed-in/shell/companion' })
  const navigate = useNavigate()
  const { data, error, refetch } = useQuery(companionQuery)
  const { mutate: setChoice } = useChoose()
  const others = useQuery({ ...othersQuery, enabled: !data?.scene }).data

  // It starts with the device in its address, or else follows the only one that is playing.
  const decided = useRef(false)
  const active = others?.filter(({ work }) => work)
  const obvious = data && !data.scene && active?.length === 1 ? active[0]?.id : undefined
  const hasScene = Boolean(data?.scene)
  const isLoaded = Boolean(data)
  useEffect(() => {
    // A choice made during the first fetch would not be fetched again.
    if (!isLoaded) return
    const id = follow ?? obvious
    if (id && !decided.current) setChoice({ player_id: id })
    decided.current ||= Boolean(id) || hasScene
    if (follow) void navigate({ to: '.', replace: true })
  }, [isLoaded, follow, obvious, hasScene, setChoice, navigate])

  const followed = data?.player?.id
  useQuery({
    queryKey: ['still-following', followed],
    queryFn: () => choose({ player_id: followed }).then(() => null),
    enabled: Boolean(followed),
    refetchInterval: renewEveryMs,
    refetchOnWindowFocus: true,
    staleTime: 0,
    gcTime: 0,
    retry: false,
  })

  if (!data) return error ? <ErrorState error={error} level={1} onRetry={refetch} /> : <Loading />
  const { choice, player, scene } = data
  if (!scene) {
    const lost =
      choice.player_id &&
      choice.player_id !== deviceId() &&
      (player ? `${player.name} has stopped playing.` : 'That device has gone quiet.')
    return (
      <Chooser
        active={active}
        notice={lost ? `${lost} The companion goes on when it plays again.` : undefined}
        onChoose={(next) => {
          decided.current = true
          setChoice(next)
        }}
      />
    )
  }
  return (
    <div className={styles.page}>
      <Stage scene={scene} player={player} choice={choice} isBehind={Boolean(error)} onChoose={setChoice} />
      <Story key={scene.work.id} scene={scene} />
    </div>
  )
}
