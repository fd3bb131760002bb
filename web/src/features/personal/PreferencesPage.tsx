import { useQuery } from '@tanstack/react-query'
import { preferencesQuery, useChangePreferences } from '../../api/preferences'
import type { Preferences } from '../../api/types'
import { areas } from '../../catalog/areas'
import { ChoiceField } from '../../ui/Field'
import { Beside } from '../../ui/Form'
import { formatCount } from '../../ui/format'
import { languageOptions } from '../../ui/languages'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { usePreference } from '../../ui/preference'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Switch } from '../../ui/Switch'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { useListen } from '../listen'
import { gapless, levelling } from '../listen/sound'
import { HeroSwitches } from '../plugindisplay/HeroSwitches'
import { kinds, kindWords } from '../segments/words'
import { PlaybackConsents } from '../webhooks/PlaybackConsents'
import styles from './Personal.module.css'

export function PreferencesPage() {
  useDocumentTitle('Preferences')
  const { data, error, refetch } = useQuery(preferencesQuery)
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return (
    <div className={styles.column}>
      <HeroSettings hero={data.hero} />
      <LanguageSettings languages={data.languages} />
      <AutoSkipSettings chosen={data.auto_skip} />
      <MusicSettings />
      <PlaybackConsents />
    </div>
  )
}

const slideCounts = ['1', '2', '3', '4', '5'].map((id) => ({ id, name: formatCount(Number(id), 'title') }))

function HeroSettings({ hero }: Pick<Preferences, 'hero'>) {
  const { mutate } = useChangePreferences()
  const change = (part: Partial<typeof hero>) => mutate({ hero: { ...hero, ...part } })
  return (
    <Section title="The banner on Home">
      <div className={styles.settings}>
        <Switch isSelected={hero.enabled} onChange={(enabled) => change({ enabled })}>
          Show the banner
        </Switch>
        {hero.enabled && (
          <>
            {(['watch', 'listen', 'read'] as const).map((area) => (
              <Switch key={area} isSelected={hero[area]} onChange={(on) => change({ [area]: on })}>
                Include {areas[area].holds}
              </Switch>
            ))}
            <HeroSwitches />
            <Switch
              isSelected={hero.continued_only}
              onChange={(continued_only) => change({ continued_only })}
            >
              Only what I have started
            </Switch>
            <ChoiceField
              label="At most"
              value={String(hero.slide_count)}
              options={slideCounts}
              onChange={(count) => change({ slide_count: Number(count) })}
            />
          </>
        )}
      </div>
    </Section>
  )
}

function LanguageSettings({ languages }: Pick<Preferences, 'languages'>) {
  const { mutate } = useChangePreferences()
  const change = (part: Partial<typeof languages>) => mutate({ languages: { ...languages, ...part } })
  return (
    <Section title="Films and shows">
      <div className={styles.settings}>
        <Beside>
          <ChoiceField
            label="Sound"
            value={languages.audio}
            options={[{ id: '', name: 'Each film’s own' }, ...languageOptions(languages.audio)]}
            onChange={(audio) => change({ audio })}
          />
          <ChoiceField
            label="Subtitles"
            value={languages.subtitles}
            options={[
              { id: '', name: 'When needed' },
              { id: 'off', name: 'Never' },
              ...languageOptions(languages.subtitles === 'off' ? '' : languages.subtitles),
            ]}
            onChange={(subtitles) => change({ subtitles })}
          />
        </Beside>
        <Switch
          isSelected={languages.hearing_impaired}
          onChange={(hearing_impaired) => change({ hearing_impaired })}
        >
          Prefer subtitles that describe sounds
        </Switch>
      </div>
    </Section>
  )
}

function AutoSkipSettings({ chosen }: { chosen: Preferences['auto_skip'] }) {
  const { mutate } = useChangePreferences()
  return (
    <Section title="Skip without asking">
      <div className={styles.settings}>
        <Note>
          Otherwise the player offers a button, in the videos where these have been found or marked.
        </Note>
        {kinds.map((kind) => (
          <Switch
            key={kind}
            isSelected={chosen[kind]}
            onChange={(on) => mutate({ auto_skip: { ...chosen, [kind]: on } })}
          >
            {kindWords[kind].many}
          </Switch>
        ))}
      </div>
    </Section>
  )
}

const levellings = [
  { id: 'auto', name: 'By album when playing one, else by song' },
  { id: 'track', name: 'Always by song' },
  { id: 'off', name: 'Off' },
] as const

function MusicSettings() {
  const [joins, setJoins] = usePreference(gapless)
  const [levels, setLevels] = usePreference(levelling)
  const { retune } = useListen()
  return (
    <Section title="Music on this device">
      <div className={styles.settings}>
        <Switch
          isSelected={joins === 'on'}
          hint="Albums are then sent as FLAC, which takes more data than an MP3 does."
          onChange={(on) => {
            setJoins(on ? 'on' : 'off')
            retune()
          }}
        >
          No gaps between an album’s songs
        </Switch>
        <ChoiceField
          label="Even out loudness, where songs have ReplayGain tags"
          value={levels}
          options={levellings}
          onChange={(choice) => {
            setLevels(choice)
            retune()
          }}
        />
      </div>
    </Section>
  )
}
