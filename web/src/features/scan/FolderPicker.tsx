import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { Button } from '../../ui/Button'
import { DialogActions } from '../../ui/Dialog'
import { ChoiceField, Field, FormError } from '../../ui/Field'
import { FolderBrowser, useFolderBrowser } from './FolderBrowser'
import styles from './FolderPicker.module.css'
import { useRefresh } from './queries'
import { type FolderKind, folderKindNames, personalKindNames } from './words'

type Choice = FolderKind | 'mixed'

const everyChoice = { mixed: 'A mix: sort it for me', ...folderKindNames }

interface Props<Kind extends FolderKind> {
  onAdded: () => void
  /** The way out without adding anything. */
  cancel: ReactNode
  /** Somewhere other than the ordinary libraries, which takes no mixed folder, with its kinds and the usual one. */
  into?: {
    kind: Kind
    kinds: Record<Kind, string>
    send: (folder: { path: string; kind: Kind; library_name?: string }) => Promise<unknown>
    /** More to ask, which depends on the kind. */
    ask?: (kind: Kind) => ReactNode
  }
  /** More to ask before adding. */
  children?: ReactNode
}

/** Walks the server's folders, or takes a typed path, and adds the one chosen. */
export function FolderPicker<Kind extends FolderKind>({ onAdded, cancel, into, children }: Props<Kind>) {
  const [chosenKind, setChosenKind] = useState<Choice>()
  const [libraryName, setLibraryName] = useState('')
  const browser = useFolderBrowser((): void => add.reset())
  const { path, suggestedKind } = browser
  const choices = Object.entries<string>(into?.kinds ?? everyChoice).map(([id, name]) => ({
    id: id as Choice,
    name,
  }))
  const suggested = choices.find(({ id }) => id === suggestedKind)?.id
  const kind: Choice = chosenKind ?? suggested ?? into?.kind ?? 'mixed'
  const personal = kind in personalKindNames

  const refresh = useRefresh()
  const add = useMutation({
    mutationFn: () => {
      const library = kind === 'mixed' ? undefined : { kind, library_name: libraryName.trim() || undefined }
      if (into && library) return into.send({ path: path.trim(), ...library, kind: library.kind as Kind })
      return unwrap(api.POST('/api/v1/folders', { body: { path: path.trim(), ...library } }))
    },
    onSuccess: () => refresh().then(onAdded),
  })

  return (
    <div className={styles.picker}>
      <FolderBrowser {...browser} />
      <div className={styles.options}>
        <ChoiceField label="What it holds" value={kind} options={choices} onChange={setChosenKind} />
        {kind !== 'mixed' && (
          <Field
            label={personal ? 'Name (optional)' : 'Library name (optional)'}
            value={libraryName}
            onChange={setLibraryName}
            maxLength={personal ? 60 : 100}
          />
        )}
      </div>
      <p className={styles.note}>
        {kind === 'mixed' &&
          'Folders inside with names such as Movies, Music or Books each become a library. '}
        {personal && !into && 'It joins your own View, where nobody else sees it. '}A folder starts read-only:
        Alcove changes nothing in it.
      </p>
      {children}
      {into?.ask?.(kind as Kind)}
      <FormError error={add.error} />
      <DialogActions>
        {cancel}
        <Button
          variant="primary"
          isDisabled={!path.trim()}
          isPending={add.isPending}
          onPress={() => add.mutate()}
        >
          Add this folder
        </Button>
      </DialogActions>
    </div>
  )
}
