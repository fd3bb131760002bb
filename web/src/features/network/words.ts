import type { Schemas } from '../../api/types'
import { formatDate, joinFacts } from '../../ui/format'

export type Visit = Schemas['Visit']

export const places: Record<Visit['ingress'], { title: string; meaning: string }> = {
  this_computer: {
    title: 'You are on the computer that runs Alcove',
    meaning: 'A sign-in made here does not work from outside.',
  },
  home_network: {
    title: 'You are on the home network',
    meaning: 'A sign-in made at home does not work from outside.',
  },
  remote: {
    title: 'You count as outside the home',
    meaning: 'So does everyone who comes from the internet or through a proxy, even from the next room.',
  },
}

export function describeRoute({ route, address, peer }: Visit): string {
  switch (route) {
    case 'direct':
      return `You reach Alcove directly, from ${address}.`
    case 'proxy_port':
      return `You reach Alcove on the port for proxies, from ${address}.`
    case 'trusted_proxy':
      return address === peer
        ? `You reach Alcove through the trusted proxy at ${peer}. Unless you are at that computer, it is not passing on your address in X-Forwarded-For.`
        : `You reach Alcove from ${address}, through the trusted proxy at ${peer}.`
    case 'untrusted_proxy':
      return `You reach Alcove through a proxy at ${peer}, so it cannot tell your own address.`
  }
}

function describeListening(address: string): string {
  const [, host, port] = address.match(/^(.*):(\w+)$/) ?? []
  if (host === undefined) return address || 'None'
  if (['', '0.0.0.0', '[::]'].includes(host)) return `${port}, on every network`
  if (/^(localhost$|127\.|\[::1\]$)/.test(host)) return `${port}, on the server alone`
  return `${port}, at ${host}`
}

function describeCertificate({ names, expires_at: expiry }: Schemas['Certificate']): string {
  const tense = Date.parse(expiry) < Date.now() ? 'expired on' : 'valid until'
  return joinFacts(names.join(', '), `${tense} ${formatDate(expiry)}`)
}

export function describeSettings(settings: Schemas['Reachability']) {
  return [
    { name: 'Port', flag: '--listen', value: describeListening(settings.listen) },
    { name: 'Public address', flag: '--public-url', value: settings.public_url || 'None' },
    { name: 'Sub-path', flag: '--base-path', value: settings.base_path || 'None' },
    {
      name: 'Other names',
      flag: '--allowed-host',
      value: settings.allowed_hosts.join(', ') || 'None. Names on the home network always work',
    },
    { name: 'Port for proxies', flag: '--proxy-listen', value: describeListening(settings.proxy_listen) },
    {
      name: 'Trusted proxies',
      flag: '--trusted-proxy',
      value: settings.trusted_proxies.join(', ') || 'None',
    },
    {
      name: 'HTTPS certificate',
      flag: '--tls-cert',
      value: settings.certificate ? describeCertificate(settings.certificate) : 'None of its own',
    },
  ]
}
