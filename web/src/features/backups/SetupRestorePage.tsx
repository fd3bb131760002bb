import { useMutation, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Upload } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { asBody } from '../../api/files'
import { Button } from '../../ui/Button'
import { Field, FormError } from '../../ui/Field'
import { FileButton } from '../../ui/FileButton'
import { formatBytes, joinFacts } from '../../ui/format'
import { Actions, Note } from '../../ui/Panel'
import { Spinner } from '../../ui/Spinner'
import { Welcome } from '../../ui/Welcome'
import { OtherWays, PageForm } from '../signin/fields'
import { useSecretInAddress } from '../signin/useSecretInAddress'
import { Restore } from './Restore'
import { Row, Rows } from './Rows'
import { backupExtension, formatMoment } from './words'

export function SetupRestorePage() {
  const linkCode = useSecretInAddress('code') ?? ''
  const [typed, setTyped] = useState(linkCode)
  const [code, setCode] = useState(linkCode)
  const [chosen, setChosen] = useState<string>()
  const params = { query: { code } }
  const listing = useQuery({
    queryKey: ['backups-in-setup', code],
    queryFn: ({ signal }) => unwrap(api.POST('/api/v1/setup/backup-listings', { params, signal })),
    enabled: code !== '',
    // Each wrong code counts against the right one.
    staleTime: Number.POSITIVE_INFINITY,
    refetchOnWindowFocus: false,
    retry: false,
  })
  const upload = useMutation({
    mutationFn: (file: File) =>
      unwrap(
        api.POST('/api/v1/setup/backup-uploads', { params, ...asBody(file, 'application/octet-stream') }),
      ),
    onSuccess({ name }) {
      setChosen(name)
      void listing.refetch()
    },
  })

  function step() {
    if (chosen) return <Restore name={chosen} code={code} onCancel={() => setChosen(undefined)} />
    if (listing.isLoading && code === linkCode) return <Spinner />
    if (!listing.data || listing.error) {
      return (
        <PageForm
          action="Continue"
          change={{ isPending: listing.isFetching, error: listing.error }}
          onSubmit={() => (typed.trim() === code ? listing.refetch() : setCode(typed.trim()))}
        >
          <Field
            label="Setup code"
            hint="Alcove printed it when it started."
            autoComplete="off"
            isRequired
            autoFocus
            value={typed}
            onChange={setTyped}
          />
        </PageForm>
      )
    }
    const found = listing.data.items
    return (
      <>
        {found.length > 0 && (
          <Rows label="Backups on this server">
            {found.map(({ name, created_at: dated, size_bytes: size }) => (
              <Row
                key={name}
                name={name}
                actions={
                  <Button size="small" aria-label={`Choose ${name}`} onPress={() => setChosen(name)}>
                    Choose
                  </Button>
                }
              >
                <Note>{joinFacts(formatMoment(dated), formatBytes(size))}</Note>
              </Row>
            ))}
          </Rows>
        )}
        <Actions>
          <FileButton
            icon={Upload}
            accept={[backupExtension]}
            isPending={upload.isPending}
            onChoose={upload.mutate}
          >
            Upload a backup
          </FileButton>
        </Actions>
        <FormError error={upload.error} />
        <Note>
          Or put the file in <code>backups</code>, in this server’s data folder, and it will be listed here.
        </Note>
      </>
    )
  }

  return (
    <Welcome title="Restore a backup" lead="Bring back your people, settings and places from another Alcove.">
      {step()}
      {!chosen && (
        <OtherWays>
          <Link to="/setup" search={{ code: (listing.data && code) || undefined }}>
            Start afresh instead
          </Link>
        </OtherWays>
      )}
    </Welcome>
  )
}
