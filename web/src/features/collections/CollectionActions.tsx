import { useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { Images, ListPlus, Pencil, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages } from '../../api/queries'
import type { Collection } from '../../api/types'
import { SmallPrint } from '../../catalog/Attribution'
import { BannerActions } from '../../catalog/Banner'
import { TitleListDialog } from '../../catalog/TitleList'
import { describeRule } from '../../rules/words'
import { Button, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Remark } from '../../ui/Entries'
import { ViewSourcesDialog } from '../galleries/ViewSourcesDialog'
import { CollectionDialog } from './CollectionDialog'
import { changeCollection, fetchItems, fieldsQuery } from './queries'

/** A curator's part of the banner. */
export function CollectionActions({ collection }: { collection: Collection }) {
  const { id, title, smart, rule } = collection
  const navigate = useNavigate()
  const [task, setTask] = useState<'edit' | 'titles' | 'photos' | 'delete'>()
  const close = () => setTask(undefined)
  const fields = useQuery({ ...fieldsQuery, enabled: smart }).data
  const held = useQuery({
    queryKey: keys.collection(id, 'all'),
    queryFn: ({ signal }) => allPages((page) => fetchItems(id, page, signal)),
    enabled: task === 'titles',
  })
  async function remove() {
    await unwrap(api.DELETE('/api/v1/collections/{id}', { params: { path: { id } } }))
    await navigate({ to: '/collections', replace: true })
  }
  return (
    <>
      {rule && fields && <SmallPrint>{describeRule(rule, fields)}</SmallPrint>}
      <BannerActions>
        {!smart && (
          <Button icon={ListPlus} onPress={() => setTask('titles')}>
            Choose titles
          </Button>
        )}
        <Button icon={Images} onPress={() => setTask('photos')}>
          Choose photos
        </Button>
        <Button icon={Pencil} onPress={() => setTask('edit')}>
          Edit
        </Button>
        <IconButton icon={Trash2} variant="secondary" label="Delete" onPress={() => setTask('delete')} />
      </BannerActions>
      {task === 'edit' && <CollectionDialog collection={collection} onSaved={close} onClose={close} />}
      {task === 'photos' && (
        <ViewSourcesDialog
          collection={collection}
          change={(body) => changeCollection(id, body)}
          onClose={close}
        />
      )}
      {task === 'titles' && (
        <TitleListDialog
          title={`Titles in ${title}`}
          remark="A title that you take out stays in the library."
          held={held}
          save={(change) => changeCollection(id, change)}
          onClose={close}
        />
      )}
      {task === 'delete' && (
        <Confirm title={`Delete ${title}?`} action="Delete Collection" send={remove} onClose={close}>
          <Remark>The Collection goes for good, for everyone. Its titles stay in the library.</Remark>
        </Confirm>
      )}
    </>
  )
}
