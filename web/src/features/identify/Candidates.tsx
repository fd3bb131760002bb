import { ImageOff } from 'lucide-react'
import { Fragment, useState } from 'react'
import type { Schemas, Work } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { shapeOf } from '../../ui/Artwork'
import { Button } from '../../ui/Button'
import { formatCount, formatDuration } from '../../ui/format'
import { LinkOut } from '../../ui/Panel'
import styles from './Candidates.module.css'

type Candidate = Schemas['Candidate']

/** Two copies of one title may differ in length by this much. */
const lengthSlack = 0.05

function plain(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
}

/** What a candidate says. A fact differs only where the owned title says otherwise. */
function factsOf({ creators, year, duration_seconds: seconds, part_count, note }: Candidate, work?: Work) {
  const ownCreators = work?.creators.map(plain) ?? []
  const ownSeconds = work?.duration_seconds
  return [
    {
      text: creators.join(', '),
      differs: ownCreators.length > 0 && !creators.some((name) => ownCreators.includes(plain(name))),
    },
    { text: year ? String(year) : '', differs: Boolean(work?.year && work.year !== year) },
    {
      text: seconds ? formatDuration(seconds) : '',
      differs: Boolean(seconds && ownSeconds && Math.abs(seconds / ownSeconds - 1) > lengthSlack),
    },
    { text: part_count ? formatCount(part_count, work?.type === 'album' ? 'song' : 'part') : '' },
    { text: note ?? '' },
  ].filter(({ text }) => text)
}

function Fact({ text, differs }: { text: string; differs?: boolean }) {
  if (!differs) return text
  return (
    <mark title="Differs from yours">
      {text}
      <span className="visually-hidden"> (differs from yours)</span>
    </mark>
  )
}

interface Props {
  candidates: Candidate[]
  /** The title to compare them with, unless they are Series. */
  work?: Work
  /** The one that is being saved. */
  pending?: Candidate
  isDisabled?: boolean
  onPick: (candidate: Candidate) => void
}

/** Entries of the catalogues, likeliest first, with what differs from the owned title marked. */
export function Candidates({ candidates, work, pending, isDisabled, onPick }: Props) {
  const hasPictures = candidates.some(({ picture_path }) => picture_path)
  return (
    <ol aria-label="Candidates" className={styles.candidates}>
      {candidates.map((candidate, rank) => {
        const { provider, key, title, page_url, provider_name } = candidate
        const isPending = pending?.provider === provider && pending.key === key
        return (
          <li key={`${provider} ${key}`}>
            {work && hasPictures && <Picture path={candidate.picture_path} work={work} />}
            <div className={styles.words}>
              <strong>
                <Fact text={title} differs={work && plain(title) !== plain(work.title)} />
              </strong>
              <p>
                {factsOf(candidate, work).map((fact, i) => (
                  <Fragment key={fact.text}>
                    {i > 0 && ' · '}
                    <Fact {...fact} />
                  </Fragment>
                ))}
              </p>
              {candidate.description && <small className={styles.blurb}>{candidate.description}</small>}
              <small>
                {work && rank === 0 && candidates.length > 1 && 'Likeliest · '}
                {page_url ? <LinkOut href={page_url}>{provider_name}</LinkOut> : provider_name}
              </small>
            </div>
            <Button
              size="small"
              aria-label={`This one: ${[title, candidate.year].filter(Boolean).join(', ')}`}
              isPending={isPending}
              isDisabled={isDisabled || (pending && !isPending)}
              onPress={() => onPick(candidate)}
            >
              This one
            </Button>
          </li>
        )
      })}
    </ol>
  )
}

function Picture({ path, work }: { path: string | undefined; work: Work }) {
  const [failed, setFailed] = useState(false)
  return (
    <span className={styles.picture} data-shape={shapeOf(work.type)}>
      {path && !failed ? (
        <img alt="" loading="lazy" src={serverUrl(`.${path}`)} onError={() => setFailed(true)} />
      ) : (
        <ImageOff strokeWidth={1.25} />
      )}
    </span>
  )
}
