import { useQuery } from '@tanstack/react-query'
import type { Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { useAnnounce } from '../../ui/Toasts'
import { NumberField, numberOf } from './NumberField'
import { bulkEdit, seriesNamesQuery } from './queries'

/** Puts one title or many into a Series, or into none. */
export function SeriesDialog({ works, onClose }: { works: Work[]; onClose: () => void }) {
  const { data: names } = useQuery(seriesNamesQuery([...new Set(works.map(({ type }) => type))]))
  const announce = useAnnounce()
  const move = useChange(
    async (placement: { series: string; position?: number }) => {
      await bulkEdit(works, { placement })
      announce(placement.series ? `Moved into ${placement.series}.` : 'Now in no Series.')
    },
    { inForm: true },
  )
  const only = works.length === 1 ? works[0] : undefined
  return (
    <Dialog title="Move into a Series" onClose={onClose}>
      <Form
        action="Move"
        change={move}
        onCancel={onClose}
        onSubmit={(value) =>
          move.submit({ series: value('series'), position: numberOf(value('position')) }, onClose)
        }
        extra={
          works.some(({ series }) => series) && (
            <Button variant="ghost" onPress={() => move.submit({ series: '' }, onClose)}>
              In no Series
            </Button>
          )
        }
      >
        <Field
          label="Series"
          name="series"
          isRequired
          pattern=".*\S.*"
          autoFocus
          maxLength={300}
          defaultValue={only?.series?.title}
          suggestions={names}
          hint="Choose one that you have, or type a new name."
        />
        <NumberField
          label={only ? 'Number' : 'Number of the first'}
          name="position"
          defaultValue={only?.position}
          hint={
            only
              ? 'Leave it empty to put it at the end, unnumbered.'
              : 'The rest count on, in the order that you selected them. Left empty, they all lose their numbers and go at the end.'
          }
        />
      </Form>
    </Dialog>
  )
}
