import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Note } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import styles from './Devices.module.css'
import type { Permission } from './queries'
import { permissionWords } from './words'

interface RowsProps<T> {
  query: UseQueryResult<T[]>
  empty: ReactNode
  children: (item: T) => ReactNode
}

/** A card of rows, with its loading, empty and error states. */
export function Rows<T>({ query: { data, error, refetch }, empty, children }: RowsProps<T>) {
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return data.length === 0 ? empty : <RowCard>{data.map(children)}</RowCard>
}

export function RowCard({ children }: { children: ReactNode }) {
  return <ul className={styles.rows}>{children}</ul>
}

interface RowProps {
  picture: ReactNode
  title: ReactNode
  facts: string
  actions?: ReactNode
  children?: ReactNode
}

export function Row({ picture, title, facts, actions, children }: RowProps) {
  return (
    <li className={styles.row}>
      <span className={styles.picture}>{picture}</span>
      <div className={styles.words}>
        <h3 dir="auto">{title}</h3>
        <Note>{facts}</Note>
        {children}
      </div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </li>
  )
}

export function PermissionTags({ permissions }: { permissions: Permission[] }) {
  return (
    <ul aria-label="What it may do" className={styles.tags}>
      {permissions.map((permission) => (
        <li key={permission}>{permissionWords[permission].name}</li>
      ))}
    </ul>
  )
}
