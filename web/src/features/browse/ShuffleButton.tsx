import { Shuffle } from 'lucide-react'
import type { Work } from '../../api/types'
import { Button } from '../../ui/Button'
import { useListen } from '../listen'

export function ShuffleButton({ tracks }: { tracks: Work[] }) {
  const { playTracks } = useListen()
  if (tracks.length < 2) return null
  return (
    <Button
      size="large"
      icon={Shuffle}
      onPress={() => playTracks(tracks, Math.floor(Math.random() * tracks.length), { shuffle: true })}
    >
      Shuffle
    </Button>
  )
}
