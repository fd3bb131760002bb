import { Captions, CaptionsOff, Flag, Minus, Plus, RotateCcw, Search, Settings2 } from 'lucide-react'
import type { MediaFile, PlaybackPlan } from '../../api/types'
import { useSession } from '../../api/useSession'
import { useToggleRejected } from '../../playback/textTracks'
import { IconButton } from '../../ui/Button'
import { Menu, MenuItem, MenuSection } from '../../ui/Menu'
import { useLookupsOff } from '../identify/useLookupsOff'
import { off, soundLabel, soundsOf, subtitleLabel } from './tracks'
import { describeOffset, type Subtitles } from './useSubtitles'
import { qualities, type Tracks } from './useTracks'

interface Props {
  file: MediaFile
  tracks: Tracks
  onMenu: (isOpen: boolean) => void
}

interface SubtitleProps extends Props {
  subtitles: Subtitles
  /** Absent unless subtitles can be found for this title, by this person. */
  onFind: (() => void) | undefined
  /** Asks before deleting subtitles that a provider gave. */
  onDoubt: () => void
}

export function SubtitleMenu({ file, tracks, subtitles, onMenu, onFind, onDoubt }: SubtitleProps) {
  const { mayCurate } = useSession()
  const lookupsOff = useLookupsOff()
  const toggleRejected = useToggleRejected()
  const all = tracks.allSubtitles(file)
  const { current } = subtitles
  if (all.length === 0 && !onFind) return null
  return (
    <Menu
      placement="top end"
      onOpenChange={onMenu}
      trigger={<IconButton icon={current ? Captions : CaptionsOff} label="Subtitles" />}
    >
      <MenuSection title="Subtitles" selectionMode="single" selectedKeys={[current?.id ?? off]}>
        <MenuItem id={off} onAction={() => tracks.pickSubtitles(undefined)}>
          Off
        </MenuItem>
        {all.map((track) => (
          <MenuItem key={track.id} id={track.id} onAction={() => tracks.pickSubtitles(track)}>
            {subtitleLabel(track)}
          </MenuItem>
        ))}
      </MenuSection>
      {current && !current.isBurned && (
        <MenuSection title={`Timing: ${describeOffset(subtitles.offset)}`}>
          <MenuItem icon={Minus} shouldCloseOnSelect={false} onAction={() => subtitles.nudge(-1)}>
            Earlier
          </MenuItem>
          <MenuItem icon={Plus} shouldCloseOnSelect={false} onAction={() => subtitles.nudge(1)}>
            Later
          </MenuItem>
          <MenuItem icon={RotateCcw} isDisabled={subtitles.offset === 0} onAction={subtitles.resetOffset}>
            As written
          </MenuItem>
          {mayCurate && current.provider && (
            <MenuItem icon={Flag} onAction={onDoubt}>
              These are wrong…
            </MenuItem>
          )}
          {mayCurate && !current.provider && current.stream === undefined && (
            <MenuItem icon={Flag} onAction={() => toggleRejected(current)}>
              {current.rejected ? 'These are right after all' : 'These are wrong: never start with them'}
            </MenuItem>
          )}
        </MenuSection>
      )}
      {onFind && (
        <MenuSection aria-label="More subtitles">
          <MenuItem icon={Search} isDisabled={lookupsOff} onAction={onFind}>
            {lookupsOff ? 'Find subtitles: lookups are off' : 'Find subtitles…'}
          </MenuItem>
        </MenuSection>
      )}
    </Menu>
  )
}

const methodNames = { direct: 'the file as it is', remux: 'the original picture', transcode: 'converted' }

export function SoundAndQualityMenu({
  file,
  tracks,
  plan,
  onMenu,
}: Props & { plan: PlaybackPlan | undefined }) {
  const sounds = soundsOf(file)
  return (
    <Menu
      placement="top end"
      onOpenChange={onMenu}
      trigger={<IconButton icon={Settings2} label="Sound and quality" />}
    >
      {sounds.length > 1 && (
        <MenuSection
          title="Sound"
          selectionMode="single"
          selectedKeys={[`sound ${tracks.soundOf(file)?.index}`]}
        >
          {sounds.map((sound, i) => (
            <MenuItem key={sound.index} id={`sound ${sound.index}`} onAction={() => tracks.pickSound(sound)}>
              {soundLabel(sound, i + 1)}
            </MenuItem>
          ))}
        </MenuSection>
      )}
      <MenuSection
        title={plan ? `Quality: now ${methodNames[plan.method]}` : 'Quality'}
        selectionMode="single"
        selectedKeys={[tracks.quality]}
      >
        {qualities.map((quality) => (
          <MenuItem key={quality} id={quality} onAction={() => tracks.setQuality(quality)}>
            {quality === 'original' ? 'Best possible' : `Up to ${quality}p`}
          </MenuItem>
        ))}
      </MenuSection>
    </Menu>
  )
}
