// Credit to the outside sources whose words and pictures are shown.
import { Fragment, type ReactNode } from 'react'
import type { Schemas } from '../api/types'
import styles from './Attribution.module.css'

type Source = Schemas['Source']

/** The address is a provider's word, so only one on the web becomes a link. */
export function OutsideLink({ url, children }: { url: string | undefined; children: ReactNode }) {
  if (!url || !/^https?:\/\//i.test(url)) return children
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  )
}

/** `new URL` throws on some addresses that the server lets through, such as one with too high a port. */
export const hostOf = (url: string) => url.split(/[/?#]/)[2]

export function SmallPrint({ children }: { children: ReactNode }) {
  return <p className={styles.smallPrint}>{children}</p>
}

const sharedAlike = ['wikipedia', 'tvmaze']

export function TextCredit({ source }: { source: Source }) {
  return (
    <SmallPrint>
      From <OutsideLink url={source.url}>{source.name}</OutsideLink>
      {sharedAlike.includes(source.id) && (
        <>
          , under <OutsideLink url="https://creativecommons.org/licenses/by-sa/4.0/">CC BY-SA</OutsideLink>
        </>
      )}
    </SmallPrint>
  )
}

export function SourceCredits({ lead, sources }: { lead: string; sources: Source[] }) {
  if (sources.length === 0) return null
  return (
    <SmallPrint>
      {lead}{' '}
      {sources.map(({ id, name, url }, index) => (
        <Fragment key={id}>
          {index > 0 && (index === sources.length - 1 ? ' and ' : ', ')}
          <OutsideLink url={url}>{name}</OutsideLink>
        </Fragment>
      ))}
      .
      {sources.some(({ id }) => id === 'tmdb') &&
        ' This product uses the TMDB API but is not endorsed or certified by TMDB.'}
    </SmallPrint>
  )
}
