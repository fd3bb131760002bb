import { useQuery } from '@tanstack/react-query'
import { Search } from 'lucide-react'
import { useState } from 'react'
import type { Schemas, Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field, FormError } from '../../ui/Field'
import { Note } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { useAnnounce } from '../../ui/Toasts'
import { Candidates } from './Candidates'
import { chooseMatch, matchSearchQuery } from './matching'
import styles from './Review.module.css'

const makerNames: Partial<Record<Work['type'], string>> = {
  album: 'Artist',
  audiobook: 'Author',
  book: 'Author',
  comic: 'Author',
  movie: 'Director',
}

/** Searches the catalogues for a title, at first by what it says of itself. */
export function MatchSearch({ work, onClose }: { work: Work; onClose: () => void }) {
  const [terms, setTerms] = useState<Schemas['MatchSearch']>({})
  const [attempt, setAttempt] = useState(0)
  const { data, error, isPending } = useQuery(matchSearchQuery(work.id, terms, attempt))
  const choose = useChange((candidate: Schemas['Candidate']) => chooseMatch(work.id, candidate), {
    inForm: true,
  })
  const announce = useAnnounce()
  const isComic = work.type === 'comic'
  const maker = makerNames[work.type]

  return (
    <Dialog title="Find a match" wide onClose={onClose}>
      <form
        className={styles.search}
        onSubmit={(event) => {
          event.preventDefault()
          const values = new FormData(event.currentTarget)
          const value = (name: string) => String(values.get(name) ?? '')
          setTerms({ title: value('title'), creator: value('creator'), year: Number(value('year')) })
          setAttempt(attempt + 1)
        }}
      >
        <Field
          label={isComic ? 'Series' : 'Title'}
          name="title"
          isRequired
          maxLength={300}
          defaultValue={(isComic && work.series?.title) || work.title}
        />
        {maker && <Field label={maker} name="creator" maxLength={300} defaultValue={work.creators[0]} />}
        <Field
          label="Year"
          name="year"
          inputMode="numeric"
          pattern="\d{1,4}"
          defaultValue={String(work.year ?? '')}
        />
        <Button type="submit" icon={Search} variant="primary">
          Search
        </Button>
      </form>
      <FormError error={error ?? choose.error} />
      {isPending && <Loading label="Searching" />}
      {data?.failures.map((failure) => (
        <Note key={failure} warning>
          {failure}
        </Note>
      ))}
      {data?.items.length === 0 && <Note>Nothing was found. Try fewer words, or another spelling.</Note>}
      {data && data.items.length > 0 && (
        <Candidates
          candidates={data.items}
          work={work}
          pending={choose.isPending ? choose.variables : undefined}
          onPick={(candidate) =>
            choose.submit(candidate, () => {
              announce(`Matched with ${candidate.title}.`)
              onClose()
            })
          }
        />
      )}
    </Dialog>
  )
}
