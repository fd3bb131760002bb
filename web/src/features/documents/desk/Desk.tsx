import {
  ArrowLeft,
  Download,
  Ellipsis,
  ExternalLink,
  Inbox,
  RotateCcw,
  ScanText,
  Trash2,
  WandSparkles,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { api, unwrap } from '../../../api/client'
import { useChange } from '../../../api/useChange'
import { IconButton, iconButtonClass } from '../../../ui/Button'
import { formatCount, joinFacts } from '../../../ui/format'
import { Menu, MenuItem } from '../../../ui/Menu'
import { useAnnounce } from '../../../ui/Toasts'
import { useShortcuts } from '../../../ui/useShortcuts'
import { SendToShared } from '../../family/SendToShared'
import { useSpace } from '../../photos/useSpace'
import { RuleDialog, ruleLike } from '../organise/RuleDialog'
import { byId, changeDocuments, type Doc, originalUrl, setTrashed, spaceOf, touches } from '../queries'
import { formatDay, formatValue, textStatus } from '../words'
import styles from './Desk.module.css'
import { DetailsForm } from './DetailsForm'
import type { Edits } from './edits'
import { Stage } from './Stage'

interface Props {
  doc: Doc
  q?: string
  page?: number
  edits: Edits
  onEdit: (edits: Edits) => void
  onSaved: () => void
  onTrashed: () => void
  onClose: () => void
  /** Stands in the head, before the actions. */
  stepper?: ReactNode
  keys?: ReactNode
}

/** A document's pages, with its details beside them. */
export function Desk({ doc, q, page, edits, onEdit, onSaved, onTrashed, onClose, stepper, keys }: Props) {
  const changeable = useSpace().spaces.find(({ name }) => name === spaceOf(doc))?.changeable
  const announce = useAnnounce()
  const [isMakingRule, setMakingRule] = useState(false)
  const inTrash = doc.state === 'trashed'
  const trash = useChange(() => setTrashed([doc.id], !inTrash), { touches })
  const unfile = useChange(() => changeDocuments({ item_ids: [doc.id], filing_state: 'inbox' }), { touches })
  const readAgain = useChange(() => unwrap(api.POST('/api/v1/view/documents/{id}/readings', byId(doc.id))), {
    touches,
  })
  const toggleTrash = () =>
    trash.submit(undefined, () => {
      announce(`${doc.title} ${inTrash ? 'is restored' : 'is in the Trash'}.`)
      if (!inTrash) onTrashed()
    })
  useShortcuts({
    Escape: Object.keys(edits).length === 0 ? onClose : undefined,
    Delete: changeable && !inTrash && !trash.isPending ? ({ repeat }) => repeat || toggleTrash() : undefined,
  })
  return (
    <>
      <header className={styles.head}>
        <IconButton icon={ArrowLeft} label="Back" onPress={onClose} />
        <div className={styles.heading}>
          <h1 dir="auto">{doc.title}</h1>
          <p>{joinFacts(inTrash && 'In the Trash', doc.shared && 'Shared Library', doc.file_name)}</p>
        </div>
        {stepper}
        {!stepper && <SendToShared items={[doc]} onDone={onClose} />}
        <a
          href={`${originalUrl(doc)}?download=true`}
          download
          aria-label="Download"
          title="Download"
          className={iconButtonClass()}
        >
          <Download />
        </a>
        <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
          <MenuItem icon={ExternalLink} href={originalUrl(doc)} target="_blank">
            Open the original
          </MenuItem>
          {changeable && (
            <>
              <MenuItem icon={WandSparkles} onAction={() => setMakingRule(true)}>
                Make a rule from this
              </MenuItem>
              {doc.filing_state === 'filed' && (
                <MenuItem icon={Inbox} onAction={() => unfile.mutate()}>
                  Back to the Inbox
                </MenuItem>
              )}
              <MenuItem icon={ScanText} onAction={() => readAgain.mutate()}>
                Read again
              </MenuItem>
              <MenuItem icon={inTrash ? RotateCcw : Trash2} onAction={toggleTrash}>
                {inTrash ? 'Restore' : 'Move to Trash'}
              </MenuItem>
            </>
          )}
        </Menu>
      </header>
      <Stage key={`stage ${doc.id}`} doc={doc} q={q} page={page} />
      {changeable ? (
        <DetailsForm key={doc.id} doc={doc} edits={edits} onChange={onEdit} onSaved={onSaved} keys={keys}>
          <TextNote doc={doc} />
        </DetailsForm>
      ) : (
        <Details doc={doc} />
      )}
      {isMakingRule && (
        <RuleDialog space={spaceOf(doc)} draft={ruleLike(doc, edits)} onClose={() => setMakingRule(false)} />
      )}
    </>
  )
}

const doubtfulConfidence = 60

/** Why a document cannot be found by its words, or not by all of them. */
function TextNote({ doc }: { doc: Doc }) {
  const isDoubtful = (doc.ocr_average_confidence ?? 100) < doubtfulConfidence
  const status = textStatus(doc)
  const sentence = [
    doc.text_problem,
    doc.text_state === 'recognising' && `${formatCount(doc.pages_waiting, 'scanned page')} to go.`,
    doc.text_truncated && !doc.text_problem && 'It is so long that only its first part can be searched.',
    isDoubtful && 'This scan was hard to read, so a search may miss some of its words.',
  ].find(Boolean)
  if (!status && !sentence) return null
  return (
    <p role="status" className={styles.note}>
      {status && <strong>{status}</strong>} {sentence}
    </p>
  )
}

/** For whoever may look but not change. */
function Details({ doc }: { doc: Doc }) {
  const details = [
    ['Date', doc.document_date && formatDay(doc.document_date)],
    ['Correspondent', doc.correspondent],
    ['Type', doc.document_type],
    ['Tags', doc.tags.map(({ name }) => name).join(', ')],
    ...doc.fields.map(({ name, kind, value, currency }) => [name, formatValue(kind, value, currency)]),
    ['Archive number', doc.archive_number],
    ['Notes', doc.notes],
    ['Added', formatDay(doc.added_at.slice(0, 10))],
  ]
  return (
    <div className={styles.form}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section aria-label="Details" tabIndex={0} className={styles.fields}>
        <TextNote doc={doc} />
        <dl className={styles.list}>
          {[...details.entries()].map(
            ([place, [name, value]]) =>
              value && (
                <div key={place}>
                  <dt>{name}</dt>
                  <dd dir="auto">{value}</dd>
                </div>
              ),
          )}
        </dl>
      </section>
    </div>
  )
}
