import { useQuery } from '@tanstack/react-query'
import { Link, useNavigate } from '@tanstack/react-router'
import { Puzzle, Upload } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { asBody } from '../../api/files'
import { useChange } from '../../api/useChange'
import { FormError } from '../../ui/Field'
import { FileButton } from '../../ui/FileButton'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Row, Rows } from '../devices/Rows'
import { describeOrigin, HeldBack, StateTag } from './PluginState'
import styles from './Plugins.module.css'
import { pluginFiles, pluginsQuery } from './queries'

export function PluginsPage() {
  useDocumentTitle('Plugins')
  const navigate = useNavigate()
  const install = useChange(
    (file: File) => unwrap(api.POST('/api/v1/plugins', asBody(file, 'application/zip'))),
    { inForm: true },
  )
  const open = ({ id }: { id: string }) =>
    navigate({ to: '/settings/plugins/$pluginId', params: { pluginId: id } })
  return (
    <Section
      title="Plugins"
      aside={
        <FileButton
          icon={Upload}
          accept={pluginFiles}
          isPending={install.isPending}
          onChoose={(file) => install.submit(file, open)}
        >
          Install from a file
        </FileButton>
      }
    >
      <Note>
        A plugin starts off, and can do only what you approve. One that misbehaves is stopped, and nothing
        waits for it.
      </Note>
      <FormError error={install.error} />
      <Rows
        query={useQuery(pluginsQuery)}
        empty={
          <EmptyState icon={Puzzle} title="No plugins yet">
            Install one from its file.
          </EmptyState>
        }
      >
        {(plugin) => (
          <Row
            key={plugin.id}
            picture={<Puzzle size={20} />}
            title={
              <>
                <Link
                  to="/settings/plugins/$pluginId"
                  params={{ pluginId: plugin.id }}
                  className={styles.whole}
                >
                  {plugin.name}
                </Link>{' '}
                <StateTag plugin={plugin} />
              </>
            }
            facts={describeOrigin(plugin)}
          >
            <p className={styles.description}>{plugin.description}</p>
            <HeldBack plugin={plugin} />
          </Row>
        )}
      </Rows>
    </Section>
  )
}
