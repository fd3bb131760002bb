import { useQuery } from '@tanstack/react-query'
import { Globe, House, type LucideIcon, Monitor, Signpost, TriangleAlert } from 'lucide-react'
import { Fragment } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { formatAgo } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Note, Stack, Statement } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { PublicLinkSwitch } from '../galleries/PublicLinkSwitch'
import styles from './Network.module.css'
import { describeRoute, describeSettings, places, type Visit } from './words'

const icons: Record<Visit['ingress'], LucideIcon> = {
  this_computer: Monitor,
  home_network: House,
  remote: Globe,
}

export function NetworkSettings() {
  useDocumentTitle('Network')
  const { data, error, refetch } = useQuery({
    queryKey: ['network'],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/network', { signal })),
    staleTime: 0,
  })
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const { visit, settings, untrusted_proxies: proxies } = data
  return (
    <>
      <Stack>
        <Statement icon={icons[visit.ingress]} title={places[visit.ingress].title}>
          <p>{describeRoute(visit)}</p>
          <Note>{places[visit.ingress].meaning}</Note>
        </Statement>
        {proxies.map((proxy) => (
          <UntrustedProxy key={proxy.address} proxy={proxy} />
        ))}
        {visit.origin !== window.location.origin && <WrongAddress seen={visit.origin} />}
      </Stack>
      <PublicLinkSwitch />
      <Section title="How Alcove is reached">
        <Note>These are set when Alcove starts, each by the option under its name.</Note>
        <dl className={styles.settings}>
          {describeSettings(settings).map(({ name, flag, value }) => (
            <div key={flag}>
              <dt>
                {name} <small>{flag}</small>
              </dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </Section>
    </>
  )
}

function UntrustedProxy({ proxy }: { proxy: Schemas['UntrustedProxy'] }) {
  const { address, flags, port, last_seen_at: lastSeen } = proxy
  return (
    <Statement icon={TriangleAlert} title={`A proxy at ${address} is not set up`}>
      <p>
        Everyone who comes through it counts as one visitor from outside, so a stranger’s wrong passwords
        could lock you out there. If it is yours:
      </p>
      <ol className={styles.steps}>
        {flags && (
          <li>
            Start Alcove again, adding <Flags text={flags} />
          </li>
        )}
        {port && <li>Point the proxy at port {port}.</li>}
      </ol>
      <Note>Last seen {formatAgo(lastSeen)}. If you do not know it, change nothing.</Note>
    </Statement>
  )
}

function WrongAddress({ seen }: { seen: string }) {
  return (
    <Statement icon={Signpost} title="Alcove has the wrong address for this page">
      <p>
        It takes you to be at {seen}. Have a trusted proxy pass on the Host and X-Forwarded-Proto headers, or
        pass on Host and start Alcove with <Flags text={`--public-url ${document.baseURI}`} />
      </p>
    </Statement>
  )
}

/** A line breaks between words, and not at a flag's hyphens. */
function Flags({ text }: { text: string }) {
  return (
    <code className={styles.flags}>
      {text.split(' ').map((word) => (
        <Fragment key={word}>
          <span>{word}</span>{' '}
        </Fragment>
      ))}
    </code>
  )
}
