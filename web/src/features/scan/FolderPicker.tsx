import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { ArrowUp, ChevronRight, Folder } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { Button, IconButton } from '../../ui/Button'
import { DialogActions } from '../../ui/Dialog'
import { ChoiceField, Field, FormError } from '../../ui/Field'
import { Spinner } from '../../ui/Spinner'
import styles from './FolderPicker.module.css'
import { serverFoldersQuery, useRefresh } from './queries'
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
  }
  /** More to ask before adding. */
  children?: ReactNode
}

/** Walks the server's folders, or takes a typed path, and adds the one chosen. */
export function FolderPicker<Kind extends FolderKind>({ onAdded, cancel, into, children }: Props<Kind>) {
  const [opened, setOpened] = useState<string>()
  const [typed, setTyped] = useState<string>()
  const [chosenKind, setChosenKind] = useState<Choice>()
  const [libraryName, setLibraryName] = useState('')
  const browser = useRef<HTMLDivElement>(null)
  const listing = useQuery({ ...serverFoldersQuery(opened), placeholderData: keepPreviousData })
  const here = listing.data
  const arrived = listing.isPlaceholderData ? undefined : here
  const path = typed ?? arrived?.path ?? opened ?? ''
  const choices = Object.entries<string>(into?.kinds ?? everyChoice).map(([id, name]) => ({
    id: id as Choice,
    name,
  }))
  const suggested = choices.find(({ id }) => typed === undefined && id === arrived?.kind)?.id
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

  // The way back from a folder that cannot be listed is to the last one that could.
  const [cameFrom, setCameFrom] = useState<string>()
  function open(folder: string | undefined) {
    if (here) setCameFrom(here.path)
    setOpened(folder)
    setTyped(undefined)
    add.reset()
  }

  return (
    <div className={styles.picker}>
      <form
        className={styles.address}
        onSubmit={(event) => {
          event.preventDefault()
          open(path.trim() || undefined)
        }}
      >
        <Field
          label="Folder on the server"
          value={path}
          onChange={setTyped}
          autoComplete="off"
          spellCheck="false"
        />
        <IconButton
          icon={ArrowUp}
          label="Up one folder"
          variant="secondary"
          isDisabled={here?.parent === null}
          onPress={() => open(here?.parent ?? cameFrom)}
        />
      </form>
      <div ref={browser} tabIndex={-1} className={styles.browser}>
        {listing.isPending && <Spinner />}
        <FormError error={listing.error} />
        {here?.items.length === 0 && <p className={styles.none}>There are no folders inside this one.</p>}
        {here && here.items.length > 0 && (
          <ul key={here.path} aria-label="Folders inside">
            {here.items.map((folder) => (
              <li key={folder.path}>
                <button
                  type="button"
                  className={styles.folder}
                  onClick={() => {
                    // This button is about to go, and the keyboard must not lose its place with it.
                    browser.current?.focus()
                    open(folder.path)
                  }}
                >
                  <Folder size={19} className={styles.icon} />
                  <span className={styles.name}>{folder.name}</span>{' '}
                  {folder.kind && <span className={styles.kind}>{folderKindNames[folder.kind]}</span>}
                  <ChevronRight size={16} />
                </button>
              </li>
            ))}
          </ul>
        )}
      </div>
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
        {personal && !into && 'It joins your own View, where nobody else sees it. '}
        Alcove only reads your files, and never changes them.
      </p>
      {children}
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
