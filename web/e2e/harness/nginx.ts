import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { findOnPath } from './programs'

/** Debian keeps it off an ordinary user's PATH. */
export const nginxPath = findOnPath('nginx') ?? ['/usr/sbin/nginx'].find(existsSync)

interface Placing {
  port: number
  upstreamPort: number
  basePath: string
}

/** The manual's own configuration, with only its ports, certificate and location changed. */
function serverBlock(folder: string, { port, upstreamPort, basePath }: Placing): string {
  const manual = readFileSync(new URL('../../../docs/proxies.md', import.meta.url), 'utf8')
  let block = manual.match(/```nginx\n(.*?)```/s)?.[1] ?? ''
  for (const [written, wanted] of Object.entries({
    'listen 443': `listen 127.0.0.1:${port}`,
    '127.0.0.1:7421': `127.0.0.1:${upstreamPort}`,
    '/etc/letsencrypt/live/media.example.com': folder,
    'location / ': `location ${basePath}/ `,
  })) {
    if (!block.includes(written)) throw new Error(`The manual's nginx block no longer has "${written}".`)
    block = block.replaceAll(written, wanted)
  }
  return block
}

/** Starts nginx on loopback, with a certificate made for the occasion, and gives the step that ends it. */
export async function startNginx(placing: Placing): Promise<() => Promise<void>> {
  const folder = mkdtempSync(join(tmpdir(), 'alcove-nginx-'))
  const certificate =
    'req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -out fullchain.pem -keyout privkey.pem'
  execFileSync('openssl', certificate.split(' '), { cwd: folder, stdio: 'pipe' })
  const spools = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`)
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http { access_log off; ${spools.join(' ')} ${serverBlock(folder, placing)} }`,
  )
  const nginx = spawn(`${nginxPath}`, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  })
  const exited = once(nginx, 'exit')
  // It writes this file once it holds its port.
  await expect.poll(() => nginx.exitCode !== null || existsSync(join(folder, 'nginx.pid'))).toBe(true)
  const stop = async () => {
    nginx.kill('SIGTERM')
    await exited
    rmSync(folder, { recursive: true })
  }
  if (nginx.exitCode === null) return stop
  await stop()
  throw new Error('nginx did not start. Its reason is above.')
}
