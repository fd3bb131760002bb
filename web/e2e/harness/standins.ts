// An OpenID provider and a mail server, played on loopback by tools/standins.
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { findTool } from './programs'

export interface StandIns {
  /** It vouches at once, and always for the same invented person. */
  provider: { issuer: string; client_id: string; client_secret: string }
  mailPort: number
  nextMail(): Promise<{ to: string; subject: string; text: string }>
}

export async function withStandIns(use: (standIns: StandIns) => Promise<void>) {
  const program = spawn(findTool('standins'), { stdio: ['pipe', 'pipe', 'inherit'] })
  const lines = createInterface(program.stdout)[Symbol.asyncIterator]()
  const next = async () => JSON.parse((await lines.next()).value)
  try {
    await use({ ...(await next()), nextMail: next })
  } finally {
    program.stdin.end()
  }
}
