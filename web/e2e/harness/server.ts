import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cp, mkdir, mkdtemp, rm } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { findAlcove } from './programs'

const startTimeoutMs = 120_000
const stopTimeoutMs = 15_000

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1')
  await once(listener, 'listening')
  const { port } = listener.address() as AddressInfo
  await once(listener.close(), 'close')
  return port
}

export const copyDemo = (to: string) => cp(`${process.env.ALCOVE_TEST_DEMO}`, to, { recursive: true })

/** The real binary on a free loopback port, with its home and data in a temporary folder. */
export class Alcove {
  readonly url: string
  /** The home folder of the server's user, where the folder picker starts. */
  readonly home: string
  /** Where the server looks for ffmpeg. */
  searchPath = process.env.PATH
  readonly #root: string
  #args: string[] = []
  #process: ChildProcess | undefined
  #stdout = ''
  #stderr = ''

  private constructor(root: string, port: number) {
    this.#root = root
    this.home = join(root, 'home')
    this.url = `http://127.0.0.1:${port}`
  }

  static async create(): Promise<Alcove> {
    const server = new Alcove(await mkdtemp(join(tmpdir(), 'alcove-e2e-')), await freePort())
    await mkdir(server.home)
    return server
  }

  /** Runs a command that ends by itself, and gives its standard output. */
  async run(...args: string[]): Promise<string> {
    return (await promisify(execFile)(findAlcove(), args, { env: this.#environment() })).stdout
  }

  /** Starts `serve` or `demo`, and waits until it answers. Given nothing, it repeats the last command. */
  async start(...args: string[]) {
    if (args.length > 0) this.#args = [...args, '--listen', new URL(this.url).host]
    this.#stdout = ''
    this.#process = spawn(findAlcove(), this.#args, { env: this.#environment() })
    this.#process.stdout?.on('data', (text) => {
      this.#stdout += text
    })
    this.#process.stderr?.on('data', (text) => {
      this.#stderr += text
    })
    await this.#waitFor('answer', async () => (await fetch(`${this.url}/healthz`).catch(() => undefined))?.ok)
  }

  /** Starts the demo on a copy of the files that were written for the whole run. */
  async startDemo() {
    await copyDemo(join(this.dataFolder, 'demo-library'))
    await this.start('demo', '--data', this.dataFolder)
  }

  /** The setup or sign-in link that the server printed. */
  link(): Promise<string> {
    return this.#waitFor(
      'print a link',
      () => this.#stdout.match(/http:\/\/\S+\?(?:code|token)=\S+(?=\s)/)?.[0],
    )
  }

  async stop() {
    const running = this.#process
    if (!running || !this.#isRunning()) return
    const exited = once(running, 'exit')
    running.kill('SIGTERM')
    const force = setTimeout(() => running.kill('SIGKILL'), stopTimeoutMs)
    const [, signal] = await exited
    clearTimeout(force)
    if (signal === 'SIGKILL') throw new Error(`alcove did not stop when asked.\n${this.#stderr}`)
  }

  /** How many programs the server is running. */
  async children(): Promise<number> {
    const listed = await promisify(execFile)('pgrep', ['-P', String(this.#process?.pid)]).catch((error) => {
      if (error.code !== 1) throw error // 1 means that there are none
    })
    return listed?.stdout.trim().split('\n').length ?? 0
  }

  get dataFolder(): string {
    return join(this.#root, 'data')
  }

  /** Comes back on the same port with the same data. */
  async restart() {
    await this.stop()
    await this.start()
  }

  async dispose() {
    await this.stop().finally(() => rm(this.#root, { recursive: true, force: true }))
  }

  #environment(): NodeJS.ProcessEnv {
    return {
      PATH: this.searchPath,
      HOME: this.home,
      TMPDIR: this.#root,
      ALCOVE_DATA: this.dataFolder,
    }
  }

  #isRunning(): boolean {
    return this.#process?.exitCode === null && this.#process.signalCode === null
  }

  async #waitFor<T>(what: string, find: () => T | undefined | Promise<T | undefined>): Promise<T> {
    const deadline = Date.now() + startTimeoutMs
    while (this.#isRunning() && Date.now() < deadline) {
      const found = await find()
      if (found) return found
      await sleep(50)
    }
    throw new Error(`alcove ${this.#args.join(' ')} did not ${what}.\n${this.#stdout}\n${this.#stderr}`)
  }
}
