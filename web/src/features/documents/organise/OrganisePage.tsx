import { Link, useNavigate, useSearch } from '@tanstack/react-router'
import { ArrowLeft, Lock } from 'lucide-react'
import { iconButtonClass } from '../../../ui/Button'
import { Chips } from '../../../ui/Chips'
import { EmptyState } from '../../../ui/States'
import { useDocumentTitle } from '../../../ui/useDocumentTitle'
import { useSpace } from '../../photos/useSpace'
import { optionsOf } from '../words'
import { Fields } from './Fields'
import { Names } from './Names'
import styles from './Organise.module.css'
import { Region } from './Region'
import { Rules } from './Rules'

const parts = optionsOf({
  rules: 'Rules',
  tags: 'Tags',
  correspondents: 'Correspondents',
  types: 'Types',
  fields: 'Custom fields',
  region: 'Dates and money',
})

export function OrganisePage() {
  const { space, changeable } = useSpace()
  const { part = 'rules' } = useSearch({ from: '/signed-in/shell/view/documents/organise' })
  const navigate = useNavigate()
  useDocumentTitle('Rules and names')
  if (!changeable) {
    return (
      <EmptyState icon={Lock} title="For administrators">
        Only an administrator of your household keeps the Shared Library in order.
      </EmptyState>
    )
  }
  return (
    <div className={styles.organise}>
      <div className={styles.head}>
        <Link to="/view/documents" aria-label="Back to documents" className={iconButtonClass()}>
          <ArrowLeft />
        </Link>
        <h2>Rules and names</h2>
      </div>
      <Chips
        label="Part"
        options={parts}
        selected={[part]}
        onChange={([part]) => navigate({ to: '/view/documents/organise', search: { part }, replace: true })}
      />
      {part === 'rules' && <Rules space={space} />}
      {part === 'tags' && <Names space={space} list="tags" />}
      {part === 'correspondents' && <Names space={space} list="correspondents" />}
      {part === 'types' && <Names space={space} list="document-types" />}
      {part === 'fields' && <Fields space={space} />}
      {part === 'region' && <Region space={space} />}
    </div>
  )
}
