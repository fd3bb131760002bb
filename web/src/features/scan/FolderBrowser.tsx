import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ArrowUp, ChevronRight, Folder } from 'lucide-react'
import { useRef, useState } from 'react'
import { IconButton } from '../../ui/Button'
import { Field, FormError } from '../../ui/Field'
import { Spinner } from '../../ui/Spinner'
import styles from './FolderPicker.module.css'
import { serverFoldersQuery } from './queries'
import { folderKindNames } from './words'

/** Where someone has come to among the server's folders, by walking or by typing. */
export function useFolderBrowser(onOpen: () => void) {
  const [opened, setOpened] = useState<string>()
  const [typed, setTyped] = useState<string>()
  // The way back from a folder that cannot be listed is to the last one that could.
  const [cameFrom, setCameFrom] = useState<string>()
  const listing = useQuery({ ...serverFoldersQuery(opened), placeholderData: keepPreviousData })
  const arrived = listing.isPlaceholderData ? undefined : listing.data
  return {
    listing,
    cameFrom,
    setTyped,
    path: typed ?? arrived?.path ?? opened ?? '',
    suggestedKind: typed === undefined ? arrived?.kind : undefined,
    open(folder: string | undefined) {
      if (listing.data) setCameFrom(listing.data.path)
      setOpened(folder)
      setTyped(undefined)
      onOpen()
    },
  }
}

export function FolderBrowser({
  listing,
  cameFrom,
  setTyped,
  path,
  open,
}: ReturnType<typeof useFolderBrowser>) {
  const browser = useRef<HTMLDivElement>(null)
  const here = listing.data
  return (
    <>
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
    </>
  )
}
