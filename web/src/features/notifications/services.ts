import type { Schemas } from '../../api/types'

export type Kind = Schemas['ChannelSettings']['kind']

interface Service {
  name: string
  /** What to put in as its address. */
  address: string
  /** The address, where the service has only one. */
  usual?: string
  token?: string
  tokenIsOptional?: true
  recipient?: string
}

export const services: Record<Kind, Service> = {
  ntfy: {
    name: 'ntfy',
    address: 'The topic’s, such as https://ntfy.sh/a-name-nobody-would-guess.',
    token: 'Access token, if the topic needs one',
    tokenIsOptional: true,
  },
  gotify: { name: 'Gotify', address: 'Your Gotify server’s.', token: 'Application token' },
  pushover: {
    name: 'Pushover',
    address: 'This one is Pushover’s own.',
    usual: 'https://api.pushover.net',
    token: 'Application token',
    recipient: 'User key',
  },
  discord: { name: 'Discord', address: 'That of a webhook, from the channel’s settings in Discord.' },
  slack: { name: 'Slack', address: 'That of an incoming webhook, from your Slack app.' },
  telegram: {
    name: 'Telegram',
    address: 'This one is Telegram’s own.',
    usual: 'https://api.telegram.org',
    token: 'Bot token',
    recipient: 'Chat id',
  },
  apprise: { name: 'Apprise', address: 'Your Apprise API’s, ending in /notify/ and a key.' },
  webhook: {
    name: 'Plain webhook',
    address: 'Anything that takes JSON.',
    token: 'Bearer token, if it needs one',
    tokenIsOptional: true,
  },
}
